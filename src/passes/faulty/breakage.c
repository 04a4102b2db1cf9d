// Passes that damage a function on purpose, so that the checks between passes can be tested. The
// victim is named by the pass's argument, or else by `--pass-arg break-function@NAME`.
#include "binary/encode.h"
#include "ir/graph.h"
#include "passes/registry.h"

static bool is_victim(const PassRun *run, const Module *module, FunctionId id) {
    const char *const name = run->argument != NULL
                                 ? run->argument
                                 : pass_shared_argument(run->options, "break-function");
    return name != NULL && bytes_is(module->functions.items[id].entity.name, name);
}

// NULL if the graph is not the victim's, or has no such node.
static Node *find_victim_node(const PassRun *run, const Graph *graph, Opcode opcode) {
    for (ValueId value = 0; value < graph->nodes.count; value++) {
        if (graph_node(graph, value)->opcode == opcode &&
            is_victim(run, graph->module, graph->function)) {
            return graph_node(graph, value);
        }
    }
    return NULL;
}

static bool break_graph(const PassRun *run, Graph *graph) {
    Node *const node = find_victim_node(run, graph, OP_I32_ADD);
    if (node != NULL) {
        node->opcode = OP_I64_ADD;
    }
    return node != NULL;
}

// The graph stays well formed, but its code will claim an alignment that one byte cannot have.
static bool break_lowering(const PassRun *run, Graph *graph) {
    Node *const node = find_victim_node(run, graph, OP_I32_LOAD);
    if (node != NULL) {
        node->opcode = OP_I32_LOAD8_U;
    }
    return node != NULL;
}

// The code stays valid.
static bool break_meaning(const PassRun *run, Graph *graph) {
    Node *const node = find_victim_node(run, graph, OP_I32_XOR);
    if (node != NULL) {
        node->opcode = OP_I32_OR;
    }
    return node != NULL;
}

static void break_module(const PassRun *run, Module *module) {
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id]) && is_victim(run, module, id)) {
            CodeWriter writer = code_writer_make(&run->worker->temporary);
            write_unsigned(&writer.buffer, 0);
            encode_instruction(&writer, &(Instruction){.opcode = OP_DROP});
            encode_instruction(&writer, &(Instruction){.opcode = OP_END});
            module_replace_body(module, id, code_writer_finish(&writer, module->arena));
        }
    }
}

const Pass break_graph_pass = {
    .name = "test-break-graph",
    .summary = "Give an i32.add the wrong type",
    .run_function = break_graph,
    .takes_argument = true,
    .hidden = true,
};

const Pass break_lowering_pass = {
    .name = "test-break-lowering",
    .summary = "Make the back end write an i32.load with too large an alignment",
    .run_function = break_lowering,
    .takes_argument = true,
    .hidden = true,
};

const Pass break_meaning_pass = {
    .name = "test-break-meaning",
    .summary = "Make an i32.xor an i32.or",
    .run_function = break_meaning,
    .takes_argument = true,
    .hidden = true,
};

const Pass break_module_pass = {
    .name = "test-break-module",
    .summary = "Replace a body with one that is invalid",
    .run_module = break_module,
    .takes_argument = true,
    .hidden = true,
};
