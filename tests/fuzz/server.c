// Runs jobs for the fuzzer, which could not afford a process for each. A crash or a hang of the
// optimizer takes only this process down.
//
// A request on standard input is two strings: the arguments, each with a terminator, and the
// module. The reply is four: the error, the log, the output and the first other file. Each string
// follows its size, in four bytes, lowest first. With `--list-passes`, the program prints the
// registry's passes instead.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/heap.h"
#include "passes/registry.h"
#include "wasm_opt_c.h"

enum { MAX_ARGUMENTS = 256, SIZE_BYTES = 4 };

// Returns NULL at the end of the input. The block is exact, so a sanitizer sees a read past it.
static char *read_string(size_t *size) {
    uint8_t prefix[SIZE_BYTES];
    if (fread(prefix, 1, SIZE_BYTES, stdin) != SIZE_BYTES) {
        return NULL;
    }
    *size = 0;
    for (int i = 0; i < SIZE_BYTES; i++) {
        *size |= (size_t)prefix[i] << (8 * i);
    }
    char *const string = malloc(*size == 0 ? 1 : *size);
    if (string != NULL && fread(string, 1, *size, stdin) != *size) {
        free(string);
        return NULL;
    }
    return string;
}

static void write_string(WasmOptCBytes string) {
    for (int i = 0; i < SIZE_BYTES; i++) {
        putchar((uint8_t)(string.size >> (8 * i)));
    }
    if (string.size != 0) {
        fwrite(string.data, 1, string.size, stdout);
    }
}

static void answer(const char *words, size_t words_size, const char *input, size_t input_size) {
    const char *arguments[MAX_ARGUMENTS];
    size_t count = 0;
    for (size_t at = 0; at < words_size && count < MAX_ARGUMENTS; at += strlen(words + at) + 1) {
        arguments[count++] = words + at;
    }
    WasmOptCJob *const job = wasm_opt_c_create(arguments, count);
    const char *const error = wasm_opt_c_run(job, input, input_size) ? "" : wasm_opt_c_error(job);
    write_string((WasmOptCBytes){(const uint8_t *)error, strlen(error)});
    write_string(wasm_opt_c_log(job));
    write_string(wasm_opt_c_output(job));
    write_string(wasm_opt_c_side_output(job, 0).contents);
    wasm_opt_c_destroy(job);
    fflush(stdout);
}

static bool serve_request(void) {
    size_t words_size = 0;
    size_t input_size = 0;
    char *const words = read_string(&words_size);
    char *const input = words == NULL ? NULL : read_string(&input_size);
    const bool is_whole = input != NULL;
    if (is_whole) {
        answer(words, words_size, input, input_size);
    }
    free(words);
    free(input);
    return is_whole;
}

static void list_passes(void) {
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        const PassName entry = registry_name(i);
        if (entry.meaning == NAME_OWN && !entry.pass->changes_behaviour) {
            printf("%s%s\n", entry.name, entry.pass->takes_argument ? "=" : "");
        }
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--list-passes") == 0) {
        list_passes();
        return EXIT_SUCCESS;
    }
    keep_heap_mapped();
    while (serve_request()) {
    }
    return EXIT_SUCCESS;
}
