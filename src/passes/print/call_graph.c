// Prints the direct calls in Graphviz's language. Nodes are indices, since names may be equal.
#include <inttypes.h>

#include "analysis/call_graph.h"
#include "analysis/exposure.h"
#include "passes/print/roster.h"
#include "passes/registry.h"
#include "wasm/mentions.h"

static void print_quoted(Buffer *output, Bytes text) {
    buffer_append_byte(output, '"');
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\') {
            buffer_append_byte(output, '\\');
        }
        buffer_append_byte(output, text.data[i]);
    }
    buffer_append_byte(output, '"');
}

static BitSet find_table_entries(const Module *module, Arena *arena) {
    BitSet entries = bit_set_make(arena, module->functions.count);
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (!segment->entity.removed && segment->mode != SEGMENT_DECLARATIVE) {
            entity_visit_references(module, SPACE_ELEMENT, id, collect_function, &entries);
        }
    }
    return entries;
}

static void print_nodes(Buffer *output, const Module *module, const Roster *roster, Arena *arena) {
    const BitSet exported = exported_entities(module, SPACE_FUNCTION, arena);
    const BitSet entries = find_table_entries(module, arena);
    for (uint32_t index = 0; index < roster->functions.count; index++) {
        const FunctionId id = roster->functions.items[index];
        const char *const colour = bit_set_has(exported, id) ? "gray" : "white";
        buffer_printf(output, "  %" PRIu32 " [label=", index);
        print_quoted(output, roster->labels[id]);
        buffer_printf(output, ", fillcolor=%s%s];\n",
                      module->functions.items[id].entity.imported ? "turquoise" : colour,
                      bit_set_has(entries, id) ? ", style=\"filled, rounded\"" : "");
    }
}

static void print_edges(Buffer *output, const Module *module, const Roster *roster, Arena *arena) {
    uint32_t *const indices = ARENA_ARRAY(arena, uint32_t, module->functions.count);
    for (uint32_t index = 0; index < roster->functions.count; index++) {
        indices[roster->functions.items[index]] = index;
    }
    for (uint32_t index = 0; index < roster->functions.count; index++) {
        const Callees callees = call_graph_of(module)->callees[roster->functions.items[index]];
        for (uint32_t i = 0; i < callees.count; i++) {
            buffer_printf(output, "  %" PRIu32 " -> %" PRIu32 ";\n", index,
                          indices[callees.items[i]]);
        }
    }
}

static void print_call_graph(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    const Roster roster = roster_make(module, arena);
    buffer_printf(run->printed,
                  "digraph call {\n"
                  "  label=\"Turquoise: imported. Gray: exported. Rounded: in a table.\";\n"
                  "  rankdir=LR;\n"
                  "  node [shape=box, style=filled];\n");
    print_nodes(run->printed, module, &roster, arena);
    print_edges(run->printed, module, &roster, arena);
    buffer_printf(run->printed, "}\n");
}

const Pass print_call_graph_pass = {
    .name = "print-call-graph",
    .summary = "Print the direct calls as a Graphviz graph",
    .run_module = print_call_graph,
};
