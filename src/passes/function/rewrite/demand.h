// Rewrites for a user that needs only some bits of a value.
#ifndef PASSES_FUNCTION_REWRITE_DEMAND_H
#define PASSES_FUNCTION_REWRITE_DEMAND_H

#include "ir/alias.h"
#include "passes/function/rewrite/rewriter.h"

// The operand of `value`, if that agrees with it on the `needed` bits and so lets it go. Otherwise
// the value itself.
ValueId strip_unneeded(const Rewriter *rewriter, ValueId value, uint64_t needed);

// If `value` is a load with no other user, of exactly the bits in `mask`, makes it extend them to
// `type` as asked. It reads the same bytes, so it traps as before.
bool reload_extended(Rewriter *rewriter, ValueId value, ValueType type, uint64_t mask,
                     bool is_signed);

// For `x & 255` or `x & 65535`, in i32: the sign extension of the same bits, which is shorter and
// equals a number up to 127 just when that does. NO_VALUE unless the level is for size, since it
// hides which bits are zeros.
ValueId extend_in_place_of_mask(Rewriter *rewriter, ValueId value);

// The load or the store of an integer type that touches `size` bytes.
Opcode integer_load(ValueType type, uint32_t size, bool is_signed);
Opcode integer_store(ValueType type, uint32_t size);

static inline bool is_integer_load(const Node *node) {
    return opcode_is(node->opcode, FAMILY_LOAD) &&
           (node->type == TYPE_I32 || node->type == TYPE_I64);
}

static inline bool is_signed_load(const Node *node) {
    return node->opcode == integer_load(node->type, access_size(node), true) &&
           node->opcode != integer_load(node->type, access_size(node), false);
}

#endif
