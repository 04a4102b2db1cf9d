// Threads that share a counter under a lock, and each keep one of their own.
#include <emscripten.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 2, ROUNDS = 10000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long shared = 7;
static _Thread_local long own = 1;

EM_JS(int, triple, (int x), { return 3 * x; })

static void *work(void *result) {
    for (int i = 0; i < ROUNDS; i++) {
        pthread_mutex_lock(&lock);
        shared += own++ % 3;
        pthread_mutex_unlock(&lock);
    }
    *(long *)result = own;
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    long results[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, work, &results[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    printf("%ld %ld %ld %d\n", shared, results[0], results[1], triple((int)own));
}
