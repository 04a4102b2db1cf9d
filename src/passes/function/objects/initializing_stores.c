// Initializing stores: folds a store into the allocation that it follows. The allocation moves down
// to the store, so that must be its first use, precede all others, and run once for each object.
//
//     p = new Point(0, 0); p.x = f();  =>  p = new Point(f(), 0);
#include "ir/cfg.h"
#include "ir/effects.h"
#include "passes/registry.h"

// In bytes: what a store takes beyond its value, and what spelling out a field's zero does.
enum { STORE_SIZE = 7, ZERO_SIZE = 2 };

typedef struct Folder {
    Graph *graph;
    // By value, as are the next two: where its latest use is, in the preorder, or NO_BLOCK.
    BlockId *latest_users;
    BlockId *last_users; // The same, once all are seen.
    uint32_t *store_counts;
} Folder;

static void note_uses(const Folder *folder, const ValueId *values, uint32_t count, BlockId block) {
    for (uint32_t i = 0; i < count; i++) {
        folder->latest_users[graph_resolve(folder->graph, values[i])] = block;
    }
}

static void note_exit_uses(const Folder *folder, BlockId id) {
    const Graph *const graph = folder->graph;
    const Block *const block = graph_block(graph, id);
    const Node *const terminator = graph_node(graph, block->terminator);
    note_uses(folder, terminator->operands, terminator->operand_count, id);
    for (uint32_t e = 0; e < block->edge_count; e++) {
        note_uses(folder, block->edges[e].arguments, edge_argument_count(graph, &block->edges[e]),
                  id);
    }
}

// One whose descriptor may be null must trap where it is.
static bool is_movable_allocation(const Graph *graph, const Node *node) {
    return opcode_makes_struct(node->opcode) && node_is_removable(graph, node);
}

// Returns whether any store is to a new object.
static bool survey(const Folder *folder) {
    const Graph *const graph = folder->graph;
    bool has_any = false;
    for (uint32_t rank = 0; rank < graph->order.count; rank++) {
        const BlockId id = graph->preorder.items[rank];
        const ValueVector nodes = graph_block(graph, id)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            note_uses(folder, node->operands, node->operand_count, id);
            if (node->opcode == OP_STRUCT_SET &&
                is_movable_allocation(graph, graph_node(graph, node->operands[0]))) {
                folder->store_counts[node->operands[0]]++;
                has_any = true;
            }
        }
        note_exit_uses(folder, id);
    }
    return has_any;
}

// The store must dominate the object's other uses. A dominator's subtree is one run of the
// preorder, so it is enough to check the last of them.
static bool can_fold(const Folder *folder, const Node *store) {
    const Graph *const graph = folder->graph;
    const Node *const allocation = graph_node(graph, store->operands[0]);
    if (!is_movable_allocation(graph, allocation) || store->operands[0] == store->operands[1]) {
        return false;
    }
    const ValueId object = store->operands[0];
    const uint32_t field_count = graph->module->types.items[allocation->index].fields.count;
    return folder->latest_users[object] == NO_BLOCK &&
           cfg_dominates(graph, store->block, folder->last_users[object]) &&
           graph_block(graph, store->block)->loop == graph_block(graph, allocation->block)->loop &&
           (opcode_lists_fields(allocation->opcode) ||
            ZERO_SIZE * field_count <= (STORE_SIZE + ZERO_SIZE) * folder->store_counts[object]);
}

static void spell_out_zeros(Graph *graph, ValueId allocation) {
    const TypeList fields = graph->module->types.items[graph_node(graph, allocation)->index].fields;
    ValueId *const zeros = ARENA_ARRAY(graph->arena, ValueId, fields.count + 1);
    for (uint32_t i = 0; i < fields.count; i++) {
        zeros[i] = graph_default_value(graph, type_unpacked(fields.items[i]));
    }
    Node *const node = graph_node(graph, allocation);
    const bool has_descriptor = opcode_takes_descriptor(node->opcode);
    zeros[fields.count] = has_descriptor ? node->operands[0] : NO_VALUE;
    node->opcode = has_descriptor ? OP_STRUCT_NEW_DESC : OP_STRUCT_NEW;
    node->operands = zeros;
    node->operand_count = (uint16_t)(fields.count + has_descriptor);
}

// The store's node becomes the allocation.
static void fold(const Folder *folder, ValueId merged) {
    Graph *const graph = folder->graph;
    const Node store = *graph_node(graph, merged);
    const ValueId allocation = store.operands[0];
    if (opcode_clears_fields(graph_node(graph, allocation)->opcode)) {
        spell_out_zeros(graph, allocation);
    }
    Node *const node = graph_node(graph, merged);
    *node = *graph_node(graph, allocation);
    node->block = store.block;
    node->operands[store.second] = store.operands[1];
    note_uses(folder, &store.operands[1], 1, store.block);
    folder->last_users[merged] = folder->last_users[allocation];
    graph_set_origin(graph, merged, graph_origin(graph, allocation));
    graph_forward(graph, allocation, merged);
}

static bool fold_stores(const PassRun *run, Graph *graph) {
    const uint32_t count = graph->nodes.count;
    BlockId *const last_users = ARENA_ONES(graph->temporary, BlockId, count);
    Folder folder = {graph, last_users, last_users, ARENA_ZEROS(graph->temporary, uint32_t, count)};
    if (!survey(&folder)) {
        return false;
    }
    folder.latest_users = ARENA_ONES(graph->temporary, BlockId, count);
    bool changed = false;
    for (uint32_t rank = 0; rank < graph->order.count; rank++) {
        const BlockId id = graph->preorder.items[rank];
        const ValueVector nodes = graph_block(graph, id)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            graph_resolve_operands(graph, node);
            if (node->opcode == OP_STRUCT_SET && can_fold(&folder, node) && pass_may_rewrite(run)) {
                fold(&folder, nodes.items[i]);
                changed = true;
            } else {
                note_uses(&folder, node->operands, node->operand_count, id);
            }
        }
        note_exit_uses(&folder, id);
    }
    return changed;
}

const Pass heap_store_optimization_pass = {
    .name = "heap-store-optimization",
    .summary = "Fold the first stores to a new struct into its allocation",
    .run_function = fold_stores,
    .breaks_dwarf = true,
};
