// Each reference has a stack of findings, each narrower than the one below. The walk never returns
// to a subtree that it has left, so those that no longer dominate it can be dropped.
#include "passes/function/rewrite/refinement.h"

#include "ir/cfg.h"
#include "ir/demands.h"
#include "passes/function/rewrite/match.h"
#include "wasm/subtyping.h"

enum { LONGEST_CHAIN = 4 };

static Refinement find(const Rewriter *rewriter, ValueId root) {
    uint32_t *const top = &rewriter->facts.items[root].last_refinement;
    for (; *top != 0; *top = rewriter->refinements.items[*top - 1].previous) {
        const Refinement found = rewriter->refinements.items[*top - 1];
        if (cfg_dominates(rewriter->graph, found.block, rewriter->block)) {
            return found;
        }
    }
    return (Refinement){.type = node_of(rewriter, root)->type, .witness = root};
}

// `witness` is a value that has the type, or NO_VALUE.
static void refine(Rewriter *rewriter, ValueId reference, ValueType type, ValueId witness) {
    const Module *const module = rewriter->graph->module;
    const ValueId root = uncast(rewriter->graph, reference);
    const Refinement old = find(rewriter, root);
    const bool is_better_witness =
        witness != NO_VALUE && !type_is_subtype(module, node_of(rewriter, old.witness)->type, type);
    type = demands_combine(module, old.type, type_canonical(module, type));
    if ((type != old.type || is_better_witness) && !node_is_constant(node_of(rewriter, root))) {
        uint32_t *const top = &rewriter->facts.items[root].last_refinement;
        VECTOR_PUSH(
            rewriter->graph->temporary, rewriter->refinements,
            (Refinement){type, is_better_witness ? witness : old.witness, rewriter->block, *top});
        *top = rewriter->refinements.count;
    }
}

static void refine_as_non_null(Rewriter *rewriter, ValueId reference) {
    const ValueType type = node_of(rewriter, reference)->type;
    if (type_is_nullable(type)) {
        refine(rewriter, reference, type_as_non_null(type), NO_VALUE);
    }
}

void refine_on_entry(Rewriter *rewriter) {
    const Graph *const graph = rewriter->graph;
    const Block *const block = graph_block(graph, rewriter->block);
    const Block *const source = graph_block(graph, block->incoming[0]->from);
    const Node *const branch = graph_node(graph, source->terminator);
    if (branch->opcode == OP_BR_IF) {
        const Node *const test = graph_node(graph, branch->operands[0]);
        const bool holds = source->edges[0].to == rewriter->block;
        if (holds && (test->opcode == OP_REF_TEST || test->opcode == OP_REF_TEST_NULL)) {
            refine(rewriter, test->operands[0], test->named_type, NO_VALUE);
        } else if (!holds && test->opcode == OP_REF_IS_NULL) {
            refine_as_non_null(rewriter, test->operands[0]);
        }
    } else if (block->parameters.count == 1) {
        const ValueId result = block->parameters.items[0];
        if (branched_on(graph, graph_node(graph, result)) != NO_VALUE) {
            refine(rewriter, result, graph_node(graph, result)->type, result);
        }
    }
}

// A node that may be dropped, trap and all, still shows what it checks: it would not have trapped.
void refine_after_node(Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    if (node_is_cast(node)) {
        refine(rewriter, value, node->type, value);
    } else if (node->operand_count != 0 && operand_is_dereferenced(node, 0)) {
        refine_as_non_null(rewriter, node->operands[0]);
    }
}

ValueType refined_type(const Rewriter *rewriter, ValueId reference) {
    return demands_combine(rewriter->graph->module, node_of(rewriter, reference)->type,
                           find(rewriter, uncast(rewriter->graph, reference)).type);
}

ValueId refined_value(const Rewriter *rewriter, ValueId reference, ValueType type) {
    const ValueId witness = find(rewriter, uncast(rewriter->graph, reference)).witness;
    return type_is_subtype(rewriter->graph->module, node_of(rewriter, witness)->type, type)
               ? witness
               : NO_VALUE;
}
