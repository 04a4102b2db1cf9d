// Decides a comparison from those that dominating branches have tested.
//
// Each value keeps a short chain of the tested comparisons that have it on the left. Against a
// constant, a comparison says that the value lies in an interval, which may wrap around: that
// covers equality and both kinds of order alike.
#include "ir/cfg.h"
#include "ir/comparisons.h"
#include "passes/function/numbers/interval.h"
#include "passes/function/rewrite/match.h"

enum { LONGEST_CHAIN = 6 };

// Whether `x known y` implies `x asked z`.
static bool implies(const Rewriter *rewriter, Opcode known, ValueId y, Opcode asked, ValueId z) {
    const Node *const first = node_of(rewriter, y);
    const Node *const second = node_of(rewriter, z);
    if (node_is_constant(first) && node_is_constant(second)) {
        return interval_contains(first->type, interval_where(asked, first->type, second->bits),
                                 interval_where(known, first->type, first->bits));
    }
    const bool orders_agree = is_equality(known) || is_equality(asked) ||
                              is_signed_order(known) == is_signed_order(asked);
    return y == z && orders_agree && (outcomes_of(known) & ~outcomes_of(asked)) == 0;
}

static ValueId decide(const Rewriter *rewriter, Opcode known, ValueId y, const Binary *asked) {
    if (implies(rewriter, known, y, asked->opcode, asked->y)) {
        return number(rewriter, TYPE_I32, 1);
    }
    return implies(rewriter, known, y, opcode_negated(asked->opcode), asked->y)
               ? number(rewriter, TYPE_I32, 0)
               : NO_VALUE;
}

bool is_tested_here(const Rewriter *rewriter, ValueId value) {
    const BlockId block = rewriter->facts.items[value].tested_in;
    return block != ENTRY_BLOCK && cfg_dominates(rewriter->graph, block, rewriter->block);
}

void note_tested(const Rewriter *rewriter, ValueId condition, bool is_nonzero) {
    Facts *const facts = &rewriter->facts.items[condition];
    const Node *const node = node_of(rewriter, condition);
    const Opcode opcode = narrow_form(node->opcode);
    if (facts->tested_in == ENTRY_BLOCK && compares_integers(opcode)) {
        Facts *const left = &rewriter->facts.items[node->operands[0]];
        facts->previous_test = left->last_test;
        left->last_test = condition;
    }
    facts->tested_in = rewriter->block & INT32_MAX;
    facts->is_nonzero = is_nonzero;
}

ValueId decide_comparison(const Rewriter *rewriter, ValueId root) {
    const Binary asked = binary_of(rewriter, root);
    const Facts *const facts = rewriter->facts.items;
    ValueId result = NO_VALUE;
    if (is_tested_here(rewriter, asked.x)) {
        result = decide(rewriter, facts[asked.x].is_nonzero ? OP_I32_NE : OP_I32_EQ,
                        number(rewriter, TYPE_I32, 0), &asked);
    }
    // Value 0 is never a comparison, so it marks the end of the chain.
    ValueId test = facts[asked.x].last_test;
    for (uint32_t i = 0; i < LONGEST_CHAIN && test != 0 && result == NO_VALUE; i++) {
        const Binary known = binary_of(rewriter, test);
        if (is_tested_here(rewriter, test)) {
            result = decide(rewriter,
                            facts[test].is_nonzero ? known.opcode : opcode_negated(known.opcode),
                            known.y, &asked);
        }
        test = facts[test].previous_test;
    }
    return result;
}
