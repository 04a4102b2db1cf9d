// Passes 64-bit integers through JavaScript: with a setjmp in scope, each call goes by an invoke.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf landing;

static long long twice(long long value) {
    return 2 * value;
}

static void leap(long long value) {
    longjmp(landing, (int)(value >> 32));
}

static long long (*volatile compute)(long long) = twice;
static void (*volatile leave)(long long) = leap;

int main(void) {
    switch (setjmp(landing)) {
    case 0:
        printf("%llx ", compute(0x150000002A));
        leave(0x150000002A);
        return 1;
    case 21:
        puts("21 caught");
        return 0;
    default:
        return 1;
    }
}
