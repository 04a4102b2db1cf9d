// wasm-dis: a run with no passes, whose output is text.
#include "driver/tool.h"

static const Option OPTIONS[] = {
    {"--output", "-o", "FILE", "Write the text here (default: standard output)",
     OWN_COMMON(OPTION_TEXT, output_path)},
    {"--source-map", "-sm", "FILE", "Show this map's locations as ;;@ comments",
     OWN_COMMON(OPTION_TEXT, input_source_map)},
};

static void settle(Arena *arena, Options *options) {
    (void)arena;
    options->emit_text = true;
    if (options->output_path == NULL) {
        options->output_path = "-";
    }
}

const Tool dis_tool = {
    .name = "wasm-dis",
    .purpose = "print a WebAssembly module as text",
    .synopsis = "[INPUT] [OPTION...] [-o OUTPUT]",
    .description =
        "Turns the binary format into the text one. With no INPUT, or -, reads standard input.",
    .example = "app.wasm -o app.wat",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .borrowed = "--no-validation",
    .settle = settle,
};
