// Dead store elimination (DSE): removes a store that a later one in its block overwrites before
// anything could see it.
//
//     p[0] = 1; p[0] = 2;  =>  p[0] = 2;
//
// The host can read memory after a trap, so nothing between the two may trap, and the first may go
// only if its own trap would not have kept a write in between from happening. Memories never
// shrink, so an access cannot trap once one from the same base has reached as far.
#include "ir/alias.h"
#include "ir/effects.h"
#include "passes/registry.h"

enum { LONGEST_SEARCH = 16 };

static bool is_plain_access(const Graph *graph, const Node *node) {
    return opcode_is(node->opcode, FAMILY_LOAD | FAMILY_STORE) && node->offset <= UINT32_MAX &&
           !graph->module->memories.items[node->access.memory].is_shared;
}

static bool is_store(const Node *access) {
    return access->operand_count == 2;
}

static uint64_t end_of(const Node *access) {
    return access->offset + access_size(access);
}

static bool share_base(const Node *a, const Node *b) {
    return a->operands[0] == b->operands[0] && a->access.memory == b->access.memory;
}

// How many bytes from the store's base are known to be in bounds, from the accesses before it.
static uint64_t proven_reach(const Graph *graph, const ValueId *nodes, uint32_t count,
                             const Node *store) {
    uint64_t reach = 0;
    for (uint32_t i = count > LONGEST_SEARCH ? count - LONGEST_SEARCH : 0; i < count; i++) {
        const Node *const node = graph_node(graph, nodes[i]);
        if (is_plain_access(graph, node) && share_base(node, store) && end_of(node) > reach) {
            reach = end_of(node);
        }
    }
    return graph->may_drop_traps ? UINT64_MAX : reach;
}

// The index of a later store that covers this one, or 0. Only pure nodes, and disjoint accesses
// from the same base, may lie between. `*reach` gets how many bytes from the base must be in bounds
// for the removal to be invisible.
static uint32_t find_overwriter(const Graph *graph, ValueVector nodes, uint32_t index,
                                uint64_t *reach) {
    const Node *const store = graph_node(graph, nodes.items[index]);
    uint64_t farthest = 0;
    bool writes = false;
    for (uint32_t i = index + 1; i < nodes.count && i <= index + LONGEST_SEARCH; i++) {
        const Node *const node = graph_node(graph, nodes.items[i]);
        if ((node_traits(node) & EFFECTS & ~(Traits)(READS_LOCAL | READS_GLOBAL)) == 0) {
            continue;
        }
        if (!is_plain_access(graph, node) || !share_base(node, store)) {
            return 0;
        }
        farthest = end_of(node) > farthest ? end_of(node) : farthest;
        if (is_store(node) && node->offset <= store->offset && end_of(node) >= end_of(store)) {
            // If none reaches past the first store, they all trap just when it would have.
            *reach = writes || farthest > end_of(store) ? farthest : 0;
            return i;
        }
        if (alias_in_memory(graph, node, store) != OVERLAP_NONE) {
            return 0;
        }
        writes |= is_store(node);
    }
    return 0;
}

// Whether a write to a global is followed by another, with only pure nodes between.
static bool is_global_overwritten(const Graph *graph, ValueVector nodes, uint32_t index) {
    for (uint32_t i = index + 1; i < nodes.count && i <= index + LONGEST_SEARCH; i++) {
        const Node *const node = graph_node(graph, nodes.items[i]);
        if ((node_traits(node) & EFFECTS) != 0) {
            return node->opcode == OP_GLOBAL_SET &&
                   node->index == graph_node(graph, nodes.items[index])->index;
        }
    }
    return false;
}

// Whether a write to a field is followed by another, with no read of an object, call or other trap
// between. Writes to the same object would have trapped too.
static bool is_field_overwritten(const Graph *graph, ValueVector nodes, uint32_t index) {
    const Node *const store = graph_node(graph, nodes.items[index]);
    for (uint32_t i = index + 1; i < nodes.count && i <= index + LONGEST_SEARCH; i++) {
        const Node *const node = graph_node(graph, nodes.items[i]);
        if (node->opcode == OP_STRUCT_SET && node->operands[0] == store->operands[0]) {
            if (node->second == store->second) {
                return true;
            }
        } else if (!nodes_may_swap(graph, store, node)) {
            break;
        }
    }
    return false;
}

// The nodes before `kept` are those that stay, and those from `index` on are yet to be looked at.
static bool is_dead(const Graph *graph, ValueVector nodes, uint32_t kept, uint32_t index) {
    const Node *const node = graph_node(graph, nodes.items[index]);
    if (node->opcode == OP_GLOBAL_SET) {
        return is_global_overwritten(graph, nodes, index);
    }
    if (node->opcode == OP_STRUCT_SET) {
        return is_field_overwritten(graph, nodes, index);
    }
    uint64_t reach = 0;
    return is_store(node) && is_plain_access(graph, node) &&
           find_overwriter(graph, nodes, index, &reach) != 0 &&
           reach <= proven_reach(graph, nodes.items, kept, node);
}

static bool remove_dead_stores(const PassRun *run, Graph *graph) {
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        ValueVector *const nodes = &graph_block_at(graph, position)->nodes;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < nodes->count; i++) {
            if (is_dead(graph, *nodes, kept, i) && pass_may_rewrite(run)) {
                changed = true;
            } else {
                nodes->items[kept++] = nodes->items[i];
            }
        }
        nodes->count = kept;
    }
    return changed;
}

const Pass dead_stores_pass = {
    .name = "remove-dead-stores",
    .summary = "Remove stores that are overwritten before anything can see them",
    .run_function = remove_dead_stores,
    .breaks_dwarf = true,
};
