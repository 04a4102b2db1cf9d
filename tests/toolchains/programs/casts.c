// Calls functions through pointers of the wrong type, which traps unless casts are emulated.
#include <stdio.h>

static int first(int a) {
    return a + 1;
}

static double scale(double a, long long b) {
    return a * (double)b;
}

static void (*volatile functions[])(void) = {(void (*)(void))first, (void (*)(void))scale};

int main(void) {
    const int sum = ((int (*)(int, int, float))functions[0])(41, 0, 1.5F);
    printf("%d %.1f\n", sum, ((double (*)(double, long long, int))functions[1])(1.5, 3, 9));
}
