#include "analysis/heat.h"

#include <math.h>

#include "analysis/call_graph.h"
#include "analysis/exposure.h"

// Each sweep follows all direct calls, and one more indirect call in a row.
enum { SWEEPS = 6 };

static void weigh(const Graph *graph, ValueId value, float frequency, WeighedCalls *calls,
                  Arena *arena) {
    const Node *const node = graph_node(graph, value);
    if (node_is_call(node)) {
        const bool is_indirect = !instruction_names(node->opcode, SPACE_FUNCTION);
        const uint32_t target =
            is_indirect ? graph->module->types.items[node->index].canonical : node->index;
        VECTOR_PUSH(arena, *calls, (WeighedCall){target, is_indirect, frequency});
    }
}

WeighedCalls heat_weigh_calls(const Graph *graph, Frequencies frequencies, Arena *arena) {
    WeighedCalls calls = {0};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const Block *const block = graph_block(graph, id);
        if (block_is_cold(frequencies, id)) {
            continue;
        }
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            weigh(graph, block->nodes.items[i], frequencies.of_blocks[id], &calls, arena);
        }
        weigh(graph, block->terminator, frequencies.of_blocks[id], &calls, arena);
    }
    return calls;
}

// The power 3/4, from square roots, which every host rounds alike.
static float damp(float flow) {
    const float root = sqrtf(flow);
    return root * sqrtf(root);
}

static TypeId signature_of(const Module *module, FunctionId id) {
    return module->types.items[module->functions.items[id].type].canonical;
}

// By type: what each function of it gets of a call through that type. A few targets usually take
// most of the calls, so this is more than an even share.
static const float *find_shares(const Module *module, BitSet targets, Arena *arena) {
    float *const shares = ARENA_ZEROS(arena, float, module->types.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id]) && bit_set_has(targets, id)) {
            shares[signature_of(module, id)]++;
        }
    }
    for (TypeId id = 0; id < module->types.count; id++) {
        shares[id] = shares[id] != 0 ? 1 / damp(shares[id]) : 0;
    }
    return shares;
}

const float *heat_estimate(const Module *module, const WeighedCalls *calls, Arena *arena) {
    const IndexVector bottom_up = call_graph_of(module)->bottom_up;
    const BitSet exported = exported_entities(module, SPACE_FUNCTION, arena);
    const BitSet targets = referenced_functions(module, arena);
    const float *const shares = find_shares(module, targets, arena);
    float *const heat = ARENA_ZEROS(arena, float, module->functions.count);
    float *const flows = ARENA_ZEROS(arena, float, module->functions.count);
    const float *earlier = ARENA_ZEROS(arena, float, module->types.count);
    for (uint32_t sweep = 0; sweep < SWEEPS; sweep++) {
        float *const indirect_flows = ARENA_ZEROS(arena, float, module->types.count);
        for (uint32_t i = bottom_up.count; i-- > 0;) {
            const FunctionId id = bottom_up.items[i];
            const TypeId type = signature_of(module, id);
            float flow = flows[id] + (bit_set_has(exported, id) || id == module->start ? 1.0F : 0);
            if (bit_set_has(targets, id)) {
                flow += (earlier[type] + 1) * shares[type];
            }
            heat[id] = damp(flow);
            flows[id] = 0;
            for (uint32_t c = 0; c < calls[id].count; c++) {
                const WeighedCall call = calls[id].items[c];
                (call.is_indirect ? indirect_flows : flows)[call.target] +=
                    heat[id] * call.frequency;
            }
        }
        earlier = indirect_flows;
    }
    return heat;
}
