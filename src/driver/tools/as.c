// wasm-as: a run with no passes, whose output is binary.
#include "driver/tool.h"
#include "passes/registry.h"

static void write_symbol_map(Arena *arena, Options *options, const char *path) {
    options_add_step(arena, options, &print_function_map_pass, path);
}

static void choose_validation(Arena *arena, Options *options, const char *mode) {
    options->no_validation = strcmp(mode, "none") == 0;
    if (!options->no_validation && strcmp(mode, "wasm") != 0 && strcmp(mode, "web") != 0) {
        fail(arena->failure, "--validate takes wasm, web or none, not '%s'", mode);
    }
}

static const Option OPTIONS[] = {
    {"--output", "-o", "FILE",
     "Write the module here (default: INPUT, with .wasm for .wat); - is standard output",
     OWN_COMMON(OPTION_TEXT, output_path)},
    {"--source-map", "-sm", "FILE", "Write a source map of the ;;@ comments",
     OWN_COMMON(OPTION_TEXT, output_source_map)},
    {"--source-map-url", "-su", "URL", "Name that map in the output",
     OWN_COMMON(OPTION_TEXT, source_map_url)},
    {"--symbolmap", "-s", "FILE", "Write index:name for each function", OWN_CALL(write_symbol_map)},
    {"--validate", "-v", "wasm|web|none", "With none, validate only the input",
     OWN_CALL(choose_validation)},
};

static void settle(Arena *arena, Options *options) {
    static const char extension[] = ".wat";
    const char *const input = options->input_path;
    if (options->output_path != NULL || input == NULL || strcmp(input, "-") == 0) {
        return;
    }
    const char *const dot = strrchr(input, '.');
    const size_t length =
        dot != NULL && strcmp(dot, extension) == 0 ? (size_t)(dot - input) : strlen(input);
    Buffer path = {.arena = arena};
    buffer_printf(&path, "%.*s.wasm", (int)length, input);
    options->output_path = (const char *)path.data;
}

const Tool as_tool = {
    .name = "wasm-as",
    .purpose = "assemble WebAssembly text",
    .synopsis = "[INPUT] [OPTION...] [-o OUTPUT]",
    .description =
        "Turns the text format into the binary one. With no INPUT, or -, reads standard input.",
    .example = "app.wat -o app.wasm",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .borrowed = "--debuginfo --emit-module-names --no-validation",
    .settle = settle,
};
