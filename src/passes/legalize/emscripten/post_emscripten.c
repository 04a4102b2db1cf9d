// Cleans up after Emscripten's link: see embedded_scripts.h and invokes.h for the two jobs.
#include "passes/legalize/emscripten/embedded_scripts.h"
#include "passes/legalize/emscripten/invokes.h"
#include "passes/registry.h"

static Preparation prepare(const PassRun *run, Module *module) {
    const bool is_side_module =
        pass_shared_argument(run->options, "post-emscripten-side-module") != NULL;
    embedded_scripts_remove(module, is_side_module, &run->worker->temporary);
    return invokes_prepare(module, &run->worker->scratch);
}

const Pass post_emscripten_pass = {
    .name = "post-emscripten",
    .summary = "Drop the JavaScript that Emscripten kept in the data, and call directly what "
               "cannot throw",
    .prepare = prepare,
    .run_function = invokes_make_direct,
    .spares_unchanged = true,
    .changes_behaviour = true,
};
