// How a run stops early: bad input, a broken invariant or a failed allocation.
//
// Failing records one diagnostic and jumps to the innermost `failure_guard` of the same thread.
// Nothing needs unwinding on the way, because arenas own all the memory of a run.
#ifndef SUPPORT_FAILURE_H
#define SUPPORT_FAILURE_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

#define NO_OFFSET SIZE_MAX
#define NO_INDEX UINT32_MAX

typedef struct Diagnostic {
    size_t offset;     // The byte of the input at fault, or NO_OFFSET.
    uint32_t function; // The function at fault, or NO_INDEX.
    // Its name, from a reader that fails and so leaves no module to look it up in.
    const uint8_t *function_name;
    size_t function_name_size;
    bool out_of_memory;
    char message[512];
} Diagnostic;

// One for each thread.
typedef struct Failure {
    jmp_buf *handler;
    uint32_t function; // The function being worked on, or NO_INDEX; goes into the diagnostic.
    Diagnostic diagnostic;
} Failure;

// Runs `body(state)`. Returns false if it failed, with the cause in `failure->diagnostic`.
bool failure_guard(Failure *failure, void (*body)(void *state), void *state);

PRINTF_LIKE(2) _Noreturn void fail(Failure *failure, const char *format, ...);
PRINTF_LIKE(3) _Noreturn void fail_at(Failure *failure, size_t offset, const char *format, ...);
_Noreturn void fail_out_of_memory(Failure *failure);

// Passes on a diagnostic that a guard caught, on this thread or another.
_Noreturn void fail_with(Failure *failure, const Diagnostic *diagnostic);

#endif
