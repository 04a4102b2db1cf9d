// Rules for references. What their types alone decide is in fold.c.
#include "passes/function/rewrite/match.h"
#include "wasm/subtyping.h"

// A cast that only rules out null has a one-byte form.
static ValueId rewrite_cast(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    const ValueType known = type_as_non_null(node_of(rewriter, node->operands[0])->type);
    if (!type_is_subtype(rewriter->graph->module, known, node->named_type)) {
        return NO_VALUE;
    }
    node->type = known;
    return become(rewriter, root, OP_REF_AS_NON_NULL, node->operands[0], NO_VALUE);
}

// call_ref(ref.func f)  =>  call f
static ValueId rewrite_call_ref(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    const Node *const callee = node_of(rewriter, node->operands[node->operand_count - 1]);
    if (callee->opcode != OP_REF_FUNC) {
        return NO_VALUE;
    }
    node->opcode = OP_CALL;
    node->index = callee->index;
    node->operand_count--;
    return root;
}

ValueId rewrite_reference(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    switch (node->opcode) {
    case OP_REF_EQ:
        return node_of(rewriter, node->operands[1])->opcode == OP_REF_NULL
                   ? become(rewriter, root, OP_REF_IS_NULL, node->operands[0], NO_VALUE)
                   : NO_VALUE;
    case OP_REF_CAST:
        return rewrite_cast(rewriter, root);
    case OP_CALL_REF:
        return rewrite_call_ref(rewriter, root);
    default:
        return NO_VALUE;
    }
}
