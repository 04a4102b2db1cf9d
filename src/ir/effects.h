// What a node may do besides yielding its value.
#ifndef IR_EFFECTS_H
#define IR_EFFECTS_H

#include "ir/graph.h"

typedef Traits Effects;

// The `listed` effects, less those that the immediates rule out. A read of a shared memory also
// counts as a write.
Effects instruction_effects(const Module *module, const Instruction *instruction, Effects listed);

Effects refine_effects(const Graph *graph, const Node *node, Effects effects);

// The effects in the instruction table, less those that its operands and immediates rule out.
static inline Effects node_effects(const Graph *graph, const Node *node) {
    const Effects effects = node_traits(node) & EFFECTS;
    return effects == 0 ? 0 : refine_effects(graph, node, effects);
}

// Whether the node may go if nothing uses its value.
static inline bool node_is_removable(const Graph *graph, const Node *node) {
    const Effects visible = WRITES_STORE | WRITES_LOCAL | THROWS;
    const Effects kept = graph->may_drop_traps ? visible : visible | TRAPS;
    // Refining may take an effect away, and adds one only to a read of memory.
    return (node_traits(node) & (kept | READS_MEMORY)) == 0 ||
           (node_effects(graph, node) & kept) == 0;
}

// Whether two neighbours, of which neither uses the other, may run in either order.
bool nodes_may_swap(const Graph *graph, const Node *a, const Node *b);

#endif
