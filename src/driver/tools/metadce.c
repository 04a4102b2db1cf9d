// wasm-metadce: removes the exports that the host's live code does not reach, and then all that is
// unused, and lists the host's dead code for the caller to remove.
#include "analysis/host_graph.h"
#include "code/entities.h"
#include "driver/tool.h"
#include "passes/registry.h"
#include "text/characters.h"

typedef struct Settings {
    const char *graph_path;
    bool rebuilds_bodies;
} Settings;

static const Option OPTIONS[] = {
    {"--graph-file", "-f", "FILE", "Read what the host refers to from this JSON",
     OWN(OPTION_TEXT, Settings, graph_path)},
    {"--optimize-stack-ir", NULL, NULL, "Then rebuild bodies whose stack use can improve",
     OWN(OPTION_FLAG, Settings, rebuilds_bodies)},
    {"--generate-stack-ir", .kind = OPTION_IDLE},
    {"--no-stack-ir", .kind = OPTION_IDLE},
    {"--dump", "-d", .kind = OPTION_MISSING},
};

static void settle(Arena *arena, Options *options) {
    const Settings *const settings = options->settings;
    if (settings->graph_path == NULL) {
        fail(arena->failure, "there is no graph: name one with --graph-file");
    }
    side_files_request(options->pass.files, settings->graph_path);
    options_add_step(arena, options, &remove_unused_module_elements_pass, NULL);
    if (settings->rebuilds_bodies) {
        options_add_step(arena, options, &optimize_loose_bodies_pass, NULL);
    }
    options_add_step(arena, options, &reorder_functions_pass, NULL);
}

static HostGraph read_graph(Run *run) {
    const Settings *const settings = run->options->settings;
    const char *const path = settings->graph_path;
    run->blamed = (SideFile){path, side_files_input(run->options->pass.files, path)};
    const HostGraph graph = host_graph_read(run->blamed.contents, run->module->arena);
    run->blamed = (SideFile){0};
    return graph;
}

static void keep_exports(Module *module, BitSet live) {
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (!bit_set_has(live, i)) {
            module->exports.items[i].id = NO_INDEX;
        }
    }
    module_sweep_exports(module);
}

// The list must not run into a binary module on standard output.
static void list_unused(const Run *run, Names names) {
    const Options *const options = run->options;
    Buffer *const output =
        options->pass.omits_progress && !options->emit_text ? run->log : run->printed;
    for (uint32_t i = 0; i < names.count; i++) {
        buffer_printf(output, "unused: ");
        buffer_append_shown(output, names.items[i]);
        buffer_append_byte(output, '\n');
    }
}

static void run_metadce(Run *run) {
    run->module = run_read_input(run);
    const JoinedGraph *const graph =
        joined_graph_mark(read_graph(run), run->module, run->module->arena);
    keep_exports(run->module, joined_graph_live_exports(graph));
    optimize_module(run);
    list_unused(run, joined_graph_dead_nodes(graph));
}

const Tool metadce_tool = {
    .name = "wasm-metadce",
    .purpose = "remove dead code across a WebAssembly module and its host",
    .synopsis = "[INPUT] --graph-file GRAPH [OPTION...] -o OUTPUT",
    .description = "Removes each export that no root of the graph reaches, and all that is then "
                   "unused. Prints 'unused: NAME' for each dead node. The graph is a JSON array of "
                   "objects with a name, and perhaps reaches (an array of names), root (true), "
                   "export (a name) and import (a module and a name).",
    .example = "app.wasm --graph-file graph.json -o app.wasm",
    .options = OPTIONS,
    .option_count = COUNT_OF(OPTIONS),
    .borrowed = MODULE_OPTIONS
    " --optimize-level --shrink-level --optimize-for --traps-never-happen --closed-world",
    .settings_size = sizeof(Settings),
    .settle = settle,
    .run = run_metadce,
};
