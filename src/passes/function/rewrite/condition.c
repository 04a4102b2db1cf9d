// Rules for conditions, of which only being zero matters.
#include "passes/function/rewrite/demand.h"
#include "passes/function/rewrite/match.h"

// Enough for what compilers emit; a longer chain shrinks at each of its links.
enum { LONGEST_CHAIN = 4 };

// One step of `simplify_condition`.
static ValueId look_through(Rewriter *rewriter, ValueId condition, bool *is_negated) {
    const Node *const node = node_of(rewriter, condition);
    if (node_is_constant(node)) {
        return condition;
    }
    if (is_tested_here(rewriter, condition)) {
        return number(rewriter, TYPE_I32, rewriter->facts.items[condition].is_nonzero);
    }
    uint64_t a;
    uint64_t b;
    switch (node->opcode) {
    case OP_I32_EQZ:
        *is_negated = !*is_negated;
        return node->operands[0];
    case OP_I32_OR:
        return match_constant(rewriter, node->operands[1], &a) && a != 0 ? node->operands[1]
                                                                         : condition;
    case OP_I32_AND: {
        const ValueId extended = extend_in_place_of_mask(rewriter, condition);
        return extended != NO_VALUE ? extended : condition;
    }
    case OP_SELECT:
        if (match_constant(rewriter, node->operands[0], &a) &&
            match_constant(rewriter, node->operands[1], &b) && (a == 0) != (b == 0)) {
            *is_negated ^= a == 0;
            return node->operands[2];
        }
        return condition;
    default:
        return condition;
    }
}

ValueId simplify_condition(Rewriter *rewriter, ValueId condition, bool *is_negated) {
    for (uint32_t i = 0; i < LONGEST_CHAIN; i++) {
        const ValueId simpler = look_through(rewriter, condition, is_negated);
        if (simpler == condition) {
            break;
        }
        condition = simpler;
    }
    return condition;
}
