// Constant hoisting: keeps a long constant in a local, where that takes fewer bytes than spelling
// it at each use.
//
//     f(0.1); g(0.1); h(0.1);  =>  t = 0.1; f(t); g(t); h(t);
//
// A compressor stores a repeated constant cheaply too, and a local that differs between functions
// hides that they are alike. So the saving in the file must be a clear one.
#include "backend/constants.h"
#include "code/prices.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "support/sort.h"

enum { LEAST_SAVING = 8, MOST_HOISTED = 24 };

typedef struct Hoister {
    Graph *graph;
    ValueId *copies; // By constant: the node that holds it, or NO_VALUE.
} Hoister;

// Makes the node use the hoisted copies. Each copy moves up to the block that dominates all its
// uses so far.
static void use_copies(const Hoister *hoister, const Node *node) {
    Graph *const graph = hoister->graph;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const ValueId copy = hoister->copies[node->operands[i]];
        if (copy != NO_VALUE) {
            BlockId *const home = &graph_node(graph, copy)->block;
            *home =
                *home == NO_BLOCK ? node->block : cfg_common_dominator(graph, *home, node->block);
            node->operands[i] = copy;
        }
    }
}

// The constants that save most, since each takes a local for a long stretch.
static uint32_t choose_constants(const Graph *graph, SortKey **keys) {
    VECTOR(SortKey) chosen = {0};
    for (ValueId value = 0; value < graph->nodes.count; value++) {
        const int64_t uses = graph_use_count(graph, value);
        if (uses < 2 || !node_is_constant(graph_node(graph, value))) {
            continue;
        }
        const int64_t size = constant_spelling(graph_node(graph, value)).size;
        const int64_t saving =
            (uses - 1) * (size - PRICE_LOCAL_ACCESS) - 2 * (int64_t)PRICE_LOCAL_ACCESS;
        if (saving >= LEAST_SAVING && size > PRICE_LOCAL_ACCESS + 1) {
            VECTOR_PUSH(graph->temporary, chosen, sort_key(~(uint32_t)saving, value));
        }
    }
    sort_keys(chosen.items, chosen.count);
    *keys = chosen.items;
    return min_u32(chosen.count, MOST_HOISTED);
}

static bool hoist_constants(const PassRun *run, Graph *graph) {
    if (graph_spares_locals(graph)) {
        return false;
    }
    SortKey *keys;
    const uint32_t count = choose_constants(graph, &keys);
    if (count == 0 || !pass_may_rewrite(run)) {
        return false;
    }
    const ValueId first_copy = graph->nodes.count;
    const Hoister hoister = {graph, ARENA_ONES(graph->temporary, ValueId, first_copy)};
    for (uint32_t i = 0; i < count; i++) {
        const Node *const node = graph_node(graph, sort_key_id(keys[i]));
        hoister.copies[sort_key_id(keys[i])] =
            graph_add_node(graph, NO_BLOCK, node_instruction(node), node->type, NULL, 0);
    }
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            use_copies(&hoister, graph_node(graph, block->nodes.items[i]));
        }
        use_copies(&hoister, graph_node(graph, block->terminator));
    }
    for (ValueId copy = first_copy; copy < first_copy + count; copy++) {
        if (!node_is_constant(graph_node(graph, copy))) {
            graph_prepend(graph, copy);
        }
    }
    return true;
}

const Pass const_hoisting_pass = {
    .name = "const-hoisting",
    .summary = "Keep long constants that are used often in locals",
    .run_function = hoist_constants,
    .spares_unchanged = true,
};
