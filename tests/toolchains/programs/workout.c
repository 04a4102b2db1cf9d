// A little of everything: a constructor, sorting, tables of functions, 64-bit and floating-point
// arithmetic, the heap, and under Emscripten embedded JavaScript and longjmp.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 500 };

static uint32_t crc_table[256];

__attribute__((constructor)) static void fill_crc_table(void) {
    for (uint32_t i = 0; i < 256; i++) {
        uint32_t crc = i;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        }
        crc_table[i] = crc;
    }
}

static uint32_t crc_of(const char *text) {
    uint32_t crc = UINT32_MAX;
    for (; *text != '\0'; text++) {
        crc = crc >> 8 ^ crc_table[(crc ^ (uint8_t)*text) & 255];
    }
    return ~crc;
}

static int compare(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#include <setjmp.h>

EM_JS(int, triple, (int x), { return 3 * x; })

__attribute__((noinline)) static void give_up(jmp_buf place, int value) {
    longjmp(place, value);
}

__attribute__((noinline)) static int plus_one(int x) {
    return EM_ASM_INT({ return $0 + 1; }, x);
}

static int detour(int x) {
    jmp_buf place;
    if (setjmp(place) == 0) {
        give_up(place, (int)crc_of("out") | 1);
        return 0;
    }
    return triple(plus_one(x));
}
#else
static int detour(int x) {
    return 3 * (x + 1);
}
#endif

int main(void) {
    static double (*const curves[])(double) = {sin, exp, log1p, sqrt};
    static char *words[COUNT];
    uint64_t state = 1;
    for (int i = 0; i < COUNT; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        words[i] = malloc(64);
        snprintf(words[i], 64, "%.6f:%" PRIx64, curves[state >> 62](i / 100.0), state % 1000003);
    }
    qsort(words, COUNT, sizeof *words, compare);
    uint32_t crc = 0;
    double sum = 0;
    for (int i = 0; i < COUNT; i++) {
        crc = crc * 31 + crc_of(words[i]);
        sum += strtod(words[i], NULL);
        free(words[i]);
    }
    printf("%08" PRIx32 " %.3f %d\n", crc, sum, detour(13));
}
