// Rules for extensions, truncations and reinterpretations.
#include "passes/function/rewrite/demand.h"
#include "passes/function/rewrite/match.h"

static bool is_extension(const Node *node) {
    return node->opcode == OP_I64_EXTEND_I32_S || node->opcode == OP_I64_EXTEND_I32_U;
}

// The low half of an i64, if that takes no instruction; otherwise NO_VALUE.
static ValueId free_low_half(const Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    if (node_is_constant(node)) {
        return number(rewriter, TYPE_I32, node->bits);
    }
    return is_extension(node) ? node->operands[0] : NO_VALUE;
}

// wrap(extend(x) op y)  =>  x op wrap(y), for operators whose low bits depend on no higher ones
static ValueId narrow_operator(Rewriter *rewriter, ValueId root, ValueId wide) {
    const Node *const node = node_of(rewriter, wide);
    const Opcode opcode = narrow_form(node->opcode);
    const bool is_narrowable = (opcode >= OP_I32_ADD && opcode <= OP_I32_MUL) ||
                               (opcode >= OP_I32_AND && opcode <= OP_I32_XOR);
    if (!is_narrowable || !is_used_once(rewriter, wide)) {
        return NO_VALUE;
    }
    ValueId halves[2];
    bool drops_extension = false;
    for (uint32_t i = 0; i < 2; i++) {
        halves[i] = free_low_half(rewriter, node->operands[i]);
        drops_extension |= is_extension(node_of(rewriter, node->operands[i])) &&
                           is_used_once(rewriter, node->operands[i]);
    }
    if (!drops_extension && (halves[0] == NO_VALUE || halves[1] == NO_VALUE)) {
        return NO_VALUE;
    }
    for (uint32_t i = 0; i < 2; i++) {
        if (halves[i] == NO_VALUE) {
            halves[i] = build(rewriter, OP_I32_WRAP_I64, node->operands[i], NO_VALUE);
        }
    }
    return become(rewriter, root, opcode, halves[0], halves[1]);
}

static ValueId rewrite_wrap(Rewriter *rewriter, ValueId root, ValueId x) {
    const Node *const node = node_of(rewriter, x);
    if (is_extension(node)) {
        return node->operands[0];
    }
    if (is_integer_load(node) && access_size(node) <= 4 &&
        reload_extended(rewriter, x, TYPE_I32, low_bits(8 * access_size(node)),
                        is_signed_load(node))) {
        return x;
    }
    const ValueId stripped = strip_unneeded(rewriter, x, UINT32_MAX);
    return stripped != x ? replace_operand(rewriter, root, 0, stripped)
                         : narrow_operator(rewriter, root, x);
}

static ValueId rewrite_extend(Rewriter *rewriter, ValueId root, ValueId x, bool is_signed) {
    const Node *const node = node_of(rewriter, x);
    if (is_integer_load(node) && (is_signed || !is_signed_load(node)) &&
        reload_extended(rewriter, x, TYPE_I64, low_bits(8 * access_size(node)),
                        access_size(node) == 4 ? is_signed : is_signed_load(node))) {
        return x;
    }
    if (is_signed && possible_ones(rewriter, x) <= INT32_MAX) {
        return become(rewriter, root, OP_I64_EXTEND_I32_U, x, NO_VALUE);
    }
    if (node->opcode != OP_I32_WRAP_I64) {
        return NO_VALUE;
    }
    const ValueId wide = node->operands[0];
    if (!is_signed) {
        return possible_ones(rewriter, wide) <= UINT32_MAX ? wide : NO_VALUE;
    }
    return is_used_once(rewriter, x) && module_allows(rewriter->graph->module, FEATURE_SIGN_EXT)
               ? become(rewriter, root, OP_I64_EXTEND32_S, wide, NO_VALUE)
               : NO_VALUE;
}

// The root extends the sign of the low `width` bits of x.
static ValueId rewrite_extend_in_place(Rewriter *rewriter, ValueId root, ValueId x,
                                       uint32_t width) {
    const Node *const node = node_of(rewriter, x);
    const uint64_t mask = low_bits(width);
    const bool is_extended =
        node->opcode == node_of(rewriter, root)->opcode || possible_ones(rewriter, x) <= mask / 2 ||
        (is_integer_load(node) && is_signed_load(node) && 8 * access_size(node) <= width);
    if (is_extended || reload_extended(rewriter, x, node->type, mask, true)) {
        return x;
    }
    const ValueId stripped = strip_unneeded(rewriter, x, mask);
    return stripped != x ? replace_operand(rewriter, root, 0, stripped) : NO_VALUE;
}

// Loads and reinterpretations both keep every bit, those of a NaN too.
static ValueId rewrite_reinterpret(Rewriter *rewriter, ValueId root, ValueId x) {
    static const Opcode loads[] = {[TYPE_I32] = OP_I32_LOAD,
                                   [TYPE_I64] = OP_I64_LOAD,
                                   [TYPE_F32] = OP_F32_LOAD,
                                   [TYPE_F64] = OP_F64_LOAD};
    Node *const node = node_of(rewriter, x);
    if (node->opcode >= OP_I32_REINTERPRET_F32 && node->opcode <= OP_F64_REINTERPRET_I64) {
        return node->operands[0];
    }
    if (node->opcode != loads[node->type] || !is_used_once(rewriter, x)) {
        return NO_VALUE;
    }
    node->type = node_of(rewriter, root)->type;
    node->opcode = (uint16_t)loads[node->type];
    return x;
}

ValueId rewrite_conversion(Rewriter *rewriter, ValueId root) {
    const Node *const node = node_of(rewriter, root);
    const ValueId x = node->operands[0];
    switch (node->opcode) {
    case OP_I32_WRAP_I64:
        return rewrite_wrap(rewriter, root, x);
    case OP_I64_EXTEND_I32_S:
    case OP_I64_EXTEND_I32_U:
        return rewrite_extend(rewriter, root, x, node->opcode == OP_I64_EXTEND_I32_S);
    case OP_I32_EXTEND8_S:
    case OP_I64_EXTEND8_S:
        return rewrite_extend_in_place(rewriter, root, x, 8);
    case OP_I32_EXTEND16_S:
    case OP_I64_EXTEND16_S:
        return rewrite_extend_in_place(rewriter, root, x, 16);
    case OP_I64_EXTEND32_S:
        return rewrite_extend_in_place(rewriter, root, x, 32);
    case OP_I32_REINTERPRET_F32:
    case OP_I64_REINTERPRET_F64:
    case OP_F32_REINTERPRET_I32:
    case OP_F64_REINTERPRET_I64:
        return rewrite_reinterpret(rewriter, root, x);
    default:
        return NO_VALUE;
    }
}
