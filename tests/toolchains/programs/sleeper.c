// Sleeps inside a loop, a recursion and an indirect call, with values live across each. A timer
// can only fire if the stack really unwinds.
#include <emscripten.h>
#include <stdio.h>

__attribute__((noinline)) static double nap(double x) {
    emscripten_sleep(2);
    return x / 2;
}

static double (*volatile rest)(double) = nap;

// NOLINTNEXTLINE(misc-no-recursion): many frames are to be unwound
__attribute__((noinline)) static long long descend(int depth, long long seed) {
    long long sum = seed;
    for (int i = 0; i < depth; i++) {
        sum = sum * 3 + descend(depth - 1, seed + i) + (long long)rest((double)sum);
    }
    return sum;
}

int main(void) {
    EM_ASM({ setTimeout(function() { globalThis.hasFired = 1; }); });
    const long long sum = descend(3, 5000000000);
    printf("%lld %d\n", sum, EM_ASM_INT({ return globalThis.hasFired | 0; }));
}
