// Rules for references. What their own types decide is in ir/fold.c.
#include "ir/edit.h"
#include "ir/fold.h"
#include "ir/static_value.h"
#include "passes/function/rewrite/match.h"
#include "passes/function/rewrite/refinement.h"
#include "wasm/subtyping.h"

// A copy of its node, with the type that it is known to have here.
static Node with_refined_type(const Rewriter *rewriter, ValueId reference) {
    Node node = *node_of(rewriter, reference);
    node.type = refined_type(rewriter, reference);
    return node;
}

static ValueId rewrite_test(Rewriter *rewriter, const Node *test) {
    const Node operand = with_refined_type(rewriter, test->operands[0]);
    const Verdict verdict = test->opcode == OP_REF_IS_NULL
                                ? test_null(&operand)
                                : test_type(rewriter->graph, &operand, test->named_type);
    return verdict == VERDICT_UNKNOWN ? NO_VALUE : number(rewriter, TYPE_I32, verdict);
}

static ValueId rewrite_cast(Rewriter *rewriter, ValueId root) {
    const Module *const module = rewriter->graph->module;
    Node *const node = node_of(rewriter, root);
    const ValueId earlier = refined_value(rewriter, node->operands[0], node->type);
    if (earlier != NO_VALUE) {
        return earlier;
    }
    // A cast that only rules out null has a one-byte form.
    const ValueType own = type_as_non_null(node_of(rewriter, node->operands[0])->type);
    if (type_is_subtype(module, own, node->type) &&
        (node->opcode == OP_REF_CAST ||
         (node->opcode == OP_REF_AS_NON_NULL && own != node->type))) {
        node->type = own;
        return become(rewriter, root, OP_REF_AS_NON_NULL, node->operands[0], NO_VALUE);
    }
    // Not being null costs nothing to say, and may spare a later check.
    if (node->opcode == OP_REF_CAST_NULL &&
        !type_is_nullable(refined_type(rewriter, node->operands[0]))) {
        node->opcode = OP_REF_CAST;
        node->type = type_as_non_null(node->type);
        node->named_type = type_as_non_null(node->named_type);
        return root;
    }
    return NO_VALUE;
}

// call_ref(ref.func f)  =>  call f
static ValueId rewrite_call_ref(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    const Node *const callee = node_of(rewriter, node->operands[node->operand_count - 1]);
    if (callee->opcode != OP_REF_FUNC) {
        return NO_VALUE;
    }
    call_make_direct(node, callee->index);
    return root;
}

// struct.new(0, null, ...)  =>  struct.new_default. A length or a descriptor stays.
static ValueId rewrite_allocation(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    const uint32_t value_count = node->operand_count - (node->opcode == OP_STRUCT_NEW ? 0U : 1U);
    for (uint32_t i = 0; i < value_count; i++) {
        const Node *const value = node_of(rewriter, node->operands[i]);
        if (!node_is_constant(value) || !constant_is_default(value)) {
            return NO_VALUE;
        }
    }
    node->opcode = node->opcode == OP_ARRAY_NEW    ? OP_ARRAY_NEW_DEFAULT
                   : node->opcode == OP_STRUCT_NEW ? OP_STRUCT_NEW_DEFAULT
                                                   : OP_STRUCT_NEW_DEFAULT_DESC;
    node->operands += value_count;
    node->operand_count -= (uint16_t)value_count;
    return root;
}

// The two conversions undo each other.
static ValueId rewrite_round_trip(const Rewriter *rewriter, const Node *node) {
    const Node *const inner = node_of(rewriter, node->operands[0]);
    return inner->opcode + node->opcode == OP_ANY_CONVERT_EXTERN + OP_EXTERN_CONVERT_ANY
               ? inner->operands[0]
               : NO_VALUE;
}

// struct.get(global.get k)  =>  global.get g, if that is what k's initializer put in the field
static ValueId rewrite_static_read(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    const GlobalId id = static_value_holder(rewriter->graph, node);
    if (id == NO_INDEX) {
        return NO_VALUE;
    }
    const Module *const module = rewriter->graph->module;
    const ValueType type = type_canonical(module, module->globals.items[id].type);
    if (!type_is_subtype(module, type, node->type)) {
        return NO_VALUE;
    }
    *node = (Node){.opcode = OP_GLOBAL_GET,
                   .index = id,
                   .operands = node->operands,
                   .type = type,
                   .block = node->block};
    return root;
}

ValueId rewrite_reference(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    switch (node->opcode) {
    case OP_REF_EQ:
        if (uncast(rewriter->graph, node->operands[0]) ==
            uncast(rewriter->graph, node->operands[1])) {
            return number(rewriter, TYPE_I32, 1);
        }
        return node_of(rewriter, node->operands[1])->opcode == OP_REF_NULL
                   ? become(rewriter, root, OP_REF_IS_NULL, node->operands[0], NO_VALUE)
                   : NO_VALUE;
    case OP_REF_IS_NULL:
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        return rewrite_test(rewriter, node);
    case OP_REF_AS_NON_NULL:
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        return rewrite_cast(rewriter, root);
    case OP_STRUCT_GET:
    case OP_ARRAY_GET:
    case OP_ARRAY_LEN:
        return rewrite_static_read(rewriter, root);
    case OP_CALL_REF:
        return rewrite_call_ref(rewriter, root);
    case OP_STRUCT_NEW:
    case OP_STRUCT_NEW_DESC:
    case OP_ARRAY_NEW:
        return rewrite_allocation(rewriter, root);
    case OP_ANY_CONVERT_EXTERN:
    case OP_EXTERN_CONVERT_ANY:
        return rewrite_round_trip(rewriter, node);
    default:
        return NO_VALUE;
    }
}

bool decide_reference_branch(Rewriter *rewriter) {
    Graph *const graph = rewriter->graph;
    const Block *const block = graph_block(graph, rewriter->block);
    const ValueId branch = block->terminator;
    const ValueId reference = node_of(rewriter, branch)->operands[0];
    const Node refined = with_refined_type(rewriter, reference);
    const uint32_t taken = fold_reference_branch(graph, node_of(rewriter, branch), &refined);
    if (taken == NO_INDEX) {
        return false;
    }
    // The side that is taken may need a type that only the branch gave. A cast gives it instead.
    const ValueVector results = graph_block(graph, block->edges[taken].to)->parameters;
    const ValueType type =
        results.count != 0 ? node_of(rewriter, results.items[0])->type : TYPE_NONE;
    if (type != TYPE_NONE &&
        !type_is_subtype(graph->module, node_of(rewriter, reference)->type, type)) {
        ValueId cast = refined_value(rewriter, reference, type);
        if (cast == NO_VALUE) {
            const ValueType own = type_as_non_null(node_of(rewriter, reference)->type);
            const bool is_null_check = type_is_subtype(graph->module, own, type);
            const Instruction check =
                is_null_check ? (Instruction){.opcode = OP_REF_AS_NON_NULL}
                              : (Instruction){.opcode = type_is_nullable(type) ? OP_REF_CAST_NULL
                                                                               : OP_REF_CAST,
                                              .named_type = type};
            cast = graph_add_node(graph, rewriter->block, check, is_null_check ? own : type,
                                  &reference, 1);
            graph->use_counts.items[reference]++;
            VECTOR_PUSH(graph->temporary, rewriter->listed, cast);
        }
        replace_operand(rewriter, branch, 0, cast);
    }
    return graph_decide_branch(graph, rewriter->block, taken);
}
