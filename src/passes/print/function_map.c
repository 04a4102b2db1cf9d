// Lists `index:name` for each function, so that the traces of a module without names can be read.
#include <inttypes.h>

#include "passes/print/roster.h"
#include "passes/registry.h"

static void print_function_map(const PassRun *run, Module *module) {
    const Roster roster = roster_make(module, &run->worker->temporary);
    Buffer file = {.arena = module->arena};
    Buffer *const output = run->argument != NULL ? &file : run->printed;
    for (uint32_t index = 0; index < roster.functions.count; index++) {
        buffer_printf(output, "%" PRIu32 ":", index);
        buffer_append(output, roster.labels[roster.functions.items[index]]);
        buffer_append_byte(output, '\n');
    }
    if (run->argument != NULL) {
        side_files_write(run->options->files, run->argument, buffer_bytes(&file));
    }
}

const Pass print_function_map_pass = {
    .name = "print-function-map",
    .summary = "Print index:name for each function, or write that to the file in the argument",
    .run_module = print_function_map,
    .takes_argument = true,
};
