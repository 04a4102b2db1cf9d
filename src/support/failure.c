#include "support/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool failure_guard(Failure *failure, void (*body)(void *state), void *state) {
    jmp_buf *const outer = failure->handler;
    const uint32_t function = failure->function;
    jmp_buf handler;
    if (setjmp(handler) != 0) {
        failure->handler = outer;
        failure->function = function;
        return false;
    }
    failure->handler = &handler;
    body(state);
    failure->handler = outer;
    failure->function = function;
    return true;
}

void fail_with(Failure *failure, const Diagnostic *diagnostic) {
    failure->diagnostic = *diagnostic;
    longjmp(*failure->handler, 1);
}

void fail(Failure *failure, const char *format, ...) {
    Diagnostic diagnostic = {.offset = NO_OFFSET, .function = failure->function};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diagnostic.message, sizeof diagnostic.message, format, arguments);
    va_end(arguments);
    fail_with(failure, &diagnostic);
}

void fail_at(Failure *failure, size_t offset, const char *format, ...) {
    Diagnostic diagnostic = {.offset = offset, .function = failure->function};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diagnostic.message, sizeof diagnostic.message, format, arguments);
    va_end(arguments);
    fail_with(failure, &diagnostic);
}

void fail_out_of_memory(Failure *failure) {
    static const Diagnostic diagnostic = {.offset = NO_OFFSET,
                                          .function = NO_INDEX,
                                          .out_of_memory = true,
                                          .message = "out of memory"};
    fail_with(failure, &diagnostic);
}
