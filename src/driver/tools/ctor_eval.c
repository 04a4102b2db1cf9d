// wasm-ctor-eval: `--eval-ctors`, before any other pass.
#include "driver/tool.h"
#include "passes/registry.h"

typedef struct Settings {
    const char *constructors;
} Settings;

static const Option OPTIONS[] = {
    {"--ctors", "-c", "A,B", "Run these exports, after the start function",
     OWN(OPTION_LIST, Settings, constructors)},
};

static void prepare(Arena *arena, Options *options) {
    options_add_step(arena, options, &eval_ctors_pass, NULL);
}

static void settle(Arena *arena, Options *options) {
    (void)arena;
    const Settings *const settings = options->settings;
    options->steps.items[0].argument = settings->constructors;
    options->pass.omits_progress = options->quiet;
}

const Tool ctor_eval_tool = {
    .name = "wasm-ctor-eval",
    .purpose = "run a WebAssembly module's start-up code at build time",
    .synopsis = "[INPUT] --ctors=A,B [OPTION...] -o OUTPUT",
    .description = "Runs a module's start-up code now, and writes the module as that leaves it.",
    .example = "app.wasm --ctors=__wasm_call_ctors -o app.wasm",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .borrowed = MODULE_OPTIONS " --kept-exports --ignore-external-input --ctor-steps --report",
    .takes_everything = true,
    .settings_size = sizeof(Settings),
    .prepare = prepare,
    .settle = settle,
};
