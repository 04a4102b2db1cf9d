// Counts the steps of a program that has one thread, and prints them when it ends. A step is a
// basic block, or as many bytes as a processor copies or fills in the time of one. Compile the rest
// with -fsanitize-coverage=trace-pc, and link with --wrap for memcpy, memmove and memset.
#include <stdint.h>
#include <stdio.h>

enum { BYTES_PER_STEP = 32 };

static uint64_t steps;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the toolchain's names.
void __sanitizer_cov_trace_pc(void);
void __sanitizer_cov_trace_pc(void) {
    steps++;
}

#define COUNT_BYTES_OF(name, Source)                                                               \
    void *__real_##name(void *destination, Source source, size_t size);                            \
    void *__wrap_##name(void *destination, Source source, size_t size);                            \
    void *__wrap_##name(void *destination, Source source, size_t size) {                           \
        steps += size / BYTES_PER_STEP;                                                            \
        return __real_##name(destination, source, size);                                           \
    }
COUNT_BYTES_OF(memcpy, const void *)
COUNT_BYTES_OF(memmove, const void *)
COUNT_BYTES_OF(memset, int)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

__attribute__((destructor)) static void report_steps(void) {
    (void)fprintf(stderr, "steps: %llu\n", (unsigned long long)steps);
}
