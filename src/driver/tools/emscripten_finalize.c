// wasm-emscripten-finalize: the passes that fit a linked module to Emscripten's JavaScript.
#include "driver/tool.h"
#include "passes/registry.h"

typedef struct Settings {
    bool checks_stack;
    bool is_standalone;
    bool omits_dyncalls;
    bool has_only_i64_dyncalls;
    bool omits_legalization;
    bool keeps_dwarf;
} Settings;

static const Option OPTIONS[] = {
    {"--check-stack-overflow", NULL, NULL,
     "Call __handle_stack_overflow if the stack pointer passes its limits",
     OWN(OPTION_FLAG, Settings, checks_stack)},
    {"--standalone-wasm", NULL, NULL, "Add no dynCalls, and trap if the stack overflows",
     OWN(OPTION_FLAG, Settings, is_standalone)},
    {"--no-dyncalls", NULL, NULL, "Add no dynCalls", OWN(OPTION_FLAG, Settings, omits_dyncalls)},
    {"--dyncalls-i64", NULL, NULL, "Add dynCalls only for signatures with an i64",
     OWN(OPTION_FLAG, Settings, has_only_i64_dyncalls)},
    {"--bigint", "-bi", NULL, "Do not split each i64 of an import or an export",
     OWN(OPTION_FLAG, Settings, omits_legalization)},
    {"--no-legalize-javascript-ffi", "-nj", NULL, "The same as --bigint",
     OWN(OPTION_FLAG, Settings, omits_legalization)},
    {"--dwarf", NULL, NULL, "Update DWARF rather than drop it, and keep names",
     OWN(OPTION_FLAG, Settings, keeps_dwarf)},
    {"--debuginfo", "-g", NULL, "Keep names", OWN_COMMON(OPTION_FLAG, pass.keep_names)},
    {"--side-module", .kind = OPTION_IDLE},
    {"--minimize-wasm-changes", .kind = OPTION_IDLE},
};

static void add_stack_check(Arena *arena, Options *options, bool traps) {
    VECTOR_PUSH(arena, options->pass.shared_arguments,
                (SharedArgument){"stack-check-known-pointer", "1"});
    if (!traps) {
        VECTOR_PUSH(arena, options->pass.shared_arguments,
                    (SharedArgument){"stack-check-handler", "__handle_stack_overflow"});
    }
    options_add_step(arena, options, &stack_check_pass, NULL);
}

static void settle(Arena *arena, Options *options) {
    const Settings *const settings = options->settings;
    if (settings->checks_stack) {
        add_stack_check(arena, options, settings->is_standalone);
    }
    if (!settings->omits_dyncalls && !settings->is_standalone) {
        options_add_step(arena, options,
                         settings->has_only_i64_dyncalls ? &generate_i64_dyncalls_pass
                                                         : &generate_dyncalls_pass,
                         NULL);
    }
    if (!settings->omits_legalization) {
        options_add_step(arena, options, &legalize_js_interface_pass, NULL);
    }
    if (!settings->keeps_dwarf) {
        options_add_step(arena, options, &strip_dwarf_pass, NULL);
    }
    options->pass.keep_names |= settings->keeps_dwarf;
    if (options->emit_text && options->output_path == NULL) {
        options->output_path = "-";
    }
}

const Tool emscripten_finalize_tool = {
    .name = "wasm-emscripten-finalize",
    .purpose = "fit a linked WebAssembly module to Emscripten's JavaScript",
    .synopsis = "[INPUT] [OPTION...] -o OUTPUT",
    .description =
        "Adds stack checks if asked, exports a dynCall function for each signature in the table, "
        "and passes each i64 of an import or an export as two i32. It does not optimize.",
    .example = "app.wasm --dyncalls-i64 -o app.wasm",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .borrowed = MODULE_OPTIONS " --pass-arg",
    .settings_size = sizeof(Settings),
    .settle = settle,
};
