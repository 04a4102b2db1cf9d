#include "ir/verify.h"

#include <inttypes.h>

#include "ir/cfg.h"
#include "ir/verifier.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

void verifier_require(const Verifier *verifier, bool holds, ValueId value, const char *complaint) {
    if (!holds) {
        fail(verifier->graph->arena->failure,
             "a bug in wasm-opt-c broke the IR after %s: v%" PRIu32 " in b%" PRIu32 " %s",
             verifier->culprit, value, verifier->block, complaint);
    }
}

static void check_use(const Verifier *verifier, ValueId value, ValueType needed) {
    const Graph *const graph = verifier->graph;
    verifier_require(verifier, value < graph->nodes.count, value, "does not exist");
    const Node *const node = graph_node(graph, value);
    verifier_require(verifier,
                     node_is_constant(node) || (verifier->is_defined[value] &&
                                                cfg_dominates(graph, node->block, verifier->block)),
                     value, "is used where its definition does not dominate");
    verifier_require(verifier,
                     needed == TYPE_DERIVED || type_is_subtype(graph->module, node->type, needed),
                     value, "has the wrong type for its user");
    verifier->use_counts[value]++;
}

// For the instructions that wasm/signature.h does not describe. TYPE_NONE for the others.
static ValueType control_operand_type(const Graph *graph, const Node *node, uint32_t index) {
    switch (node->opcode) {
    case OP_BR_IF:
    case OP_BR_TABLE:
        return TYPE_I32;
    case OP_SELECT:
        return index < 2 ? node->type : TYPE_I32;
    case OP_LOCAL_SET:
        return graph->variables.items[node->index];
    case OP_PROJECTION:
        return TYPE_TUPLE;
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        return index == 0 ? node_instruction(node).cast.source
                          : descriptor_operand(graph->module, node_instruction(node).cast.target);
    case OP_BR:
    case OP_RETURN:
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
    case OP_TRY:
    case OP_TRY_TABLE:
    case OP_RETHROW:
    case OP_LOCAL_GET:
        return TYPE_DERIVED;
    default:
        return TYPE_NONE;
    }
}

static void check_operands(const Verifier *verifier, ValueId value) {
    const Graph *const graph = verifier->graph;
    const Node *const node = graph_node(graph, value);
    if (control_operand_type(graph, node, 0) != TYPE_NONE) {
        for (uint32_t i = 0; i < node->operand_count; i++) {
            check_use(verifier, node->operands[i], control_operand_type(graph, node, i));
        }
        return;
    }
    const Instruction instruction = node_instruction(node);
    const uint32_t count = node->operand_count;
    Signature signature;
    instruction_signature(graph->module, &instruction,
                          count != 0 ? graph_node(graph, node->operands[count - 1])->type : 0,
                          &signature);
    verifier_require(verifier, count == signature_operand_count(&signature), value,
                     "has the wrong number of operands");
    for (uint32_t i = 0; i < count; i++) {
        check_use(verifier, node->operands[i], signature_operand(&signature, i));
    }
    verifier_require(verifier,
                     signature.results.count != 1 ||
                         value == graph_block(graph, node->block)->terminator ||
                         type_is_subtype(graph->module, signature.results.items[0], node->type),
                     value, "claims a type that its instruction does not give");
}

static void define(const Verifier *verifier, ValueId value) {
    const Node *const node = graph_node(verifier->graph, value);
    verifier_require(verifier, node->opcode != OP_FORWARD, value, "is forwarded but still listed");
    verifier_require(verifier, node->block == verifier->block, value, "names another block");
    verifier_require(verifier, !verifier->is_defined[value], value, "is listed twice");
    if (node->opcode != OP_PARAMETER) {
        check_operands(verifier, value);
    }
    verifier->is_defined[value] = true;
}

static bool has_right_edge_count(const Node *terminator, uint32_t count) {
    switch (terminator->opcode) {
    case OP_BR:
        return count == 1;
    case OP_BR_IF:
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        return count == 2;
    case OP_RESUME:
    case OP_RESUME_THROW:
    case OP_RESUME_THROW_REF:
        return count >= 2;
    case OP_BR_TABLE:
    case OP_TRY:
    case OP_TRY_TABLE:
        return count != 0;
    default:
        return count == 0 && (node_traits(terminator) & ENDS_FLOW) != 0;
    }
}

static bool scope_encloses(const Graph *graph, ScopeId outer, ScopeId inner) {
    return outer == ROOT_SCOPE || outer == inner ||
           cfg_dominates(graph, graph->scopes.items[outer].owner, graph->scopes.items[inner].owner);
}

static void check_edge(const Verifier *verifier, const Block *block, const Edge *edge) {
    const Graph *const graph = verifier->graph;
    const Block *const target = graph_block(graph, edge->to);
    const ValueId terminator = block->terminator;
    verifier_require(verifier, edge->from == verifier->block, terminator,
                     "has an edge from elsewhere");
    verifier_require(verifier,
                     !cfg_is_back_edge(graph, edge) || cfg_dominates(graph, edge->to, edge->from),
                     terminator, "goes back to a block that does not dominate it");
    if (target->kind == BLOCK_LANDING) {
        verifier_require(verifier, target->incoming_count == 1 && edge->arguments == NULL,
                         terminator, "shares a landing block or gives it arguments");
        return;
    }
    verifier_require(verifier, target->kind != BLOCK_ENTRY && edge->arguments != NULL, terminator,
                     "goes to the entry or lacks arguments");
    verifier_require(verifier, scope_encloses(graph, target->scope, block->scope), terminator,
                     "enters a scope");
    for (uint32_t i = 0; i < target->parameters.count; i++) {
        check_use(verifier, edge->arguments[i],
                  graph_node(graph, target->parameters.items[i])->type);
    }
}

static void check_block(const Verifier *verifier, const Block *block) {
    const Graph *const graph = verifier->graph;
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        const Node *const node = graph_node(graph, block->parameters.items[i]);
        verifier_require(verifier, node->opcode == OP_PARAMETER && node->index == i,
                         block->parameters.items[i], "is out of place among the parameters");
        define(verifier, block->parameters.items[i]);
    }
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        define(verifier, block->nodes.items[i]);
    }
    define(verifier, block->terminator);
    verifier_require(verifier,
                     has_right_edge_count(graph_node(graph, block->terminator), block->edge_count),
                     block->terminator, "has the wrong number of edges");
    for (uint32_t e = 0; e < block->edge_count; e++) {
        check_edge(verifier, block, &block->edges[e]);
    }
}

void graph_verify(const Graph *graph, const char *culprit) {
    const ArenaMark mark = arena_mark(graph->temporary);
    Verifier verifier = {graph, culprit, ENTRY_BLOCK,
                         ARENA_ZEROS(graph->temporary, bool, graph->nodes.count),
                         ARENA_ZEROS(graph->temporary, uint32_t, graph->nodes.count)};
    verify_cfg(&verifier);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        verifier.block = graph->order.items[i];
        check_block(&verifier, graph_block(graph, verifier.block));
    }
    for (ValueId value = 0; value < graph->nodes.count; value++) {
        verifier.block = graph_node(graph, value)->block;
        verifier_require(&verifier, verifier.use_counts[value] == graph_use_count(graph, value),
                         value, "has the wrong use count");
    }
    arena_release(graph->temporary, mark);
}
