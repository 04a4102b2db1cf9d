// Optimizes a small module from standard input to standard output.
#include <stdio.h>
#include <stdlib.h>

#include <wasm_opt_c.h>

// The library has functions of these names too, which must not clash with them.
int fail(const char *message);
int optimize(const void *input, size_t size);

int fail(const char *message) {
    fputs(message, stderr);
    return EXIT_FAILURE;
}

int optimize(const void *input, size_t size) {
    const char *const arguments[] = {"-O2"};
    WasmOptCJob *const job = wasm_opt_c_create(arguments, 1);
    int status = EXIT_SUCCESS;
    if (wasm_opt_c_run(job, input, size)) {
        const WasmOptCBytes output = wasm_opt_c_output(job);
        fwrite(output.data, 1, output.size, stdout);
    } else {
        status = fail(wasm_opt_c_error(job));
    }
    wasm_opt_c_destroy(job);
    return status;
}

int main(void) {
    static char input[1 << 16];
    return optimize(input, fread(input, 1, sizeof input, stdin));
}
