// Rules for masks and shifts.
#include "code/prices.h"
#include "passes/function/rewrite/demand.h"
#include "passes/function/rewrite/match.h"

// The shortest constant that agrees with `c` wherever `matters` has a one.
static uint64_t shortest_mask(ValueType type, uint64_t c, uint64_t matters) {
    const uint64_t fewest = c & matters;
    const uint64_t most = (c | ~low_bits(bit_length(matters))) & all_ones(type);
    const uint64_t best = immediate_size(type, most) < immediate_size(type, fewest) ? most : fewest;
    return immediate_size(type, best) < immediate_size(type, c) ? best : c;
}

static ValueId rewrite_mask(Rewriter *rewriter, const Binary *mask) {
    const uint64_t ones = possible_ones(rewriter, mask->x);
    ValueId x;
    uint64_t a;
    if ((ones & ~mask->c) == 0) {
        return mask->x;
    }
    // (x & a) & c  =>  x & (a & c)
    if (match_with_constant(rewriter, mask->x, OP_I32_AND, &x, &a)) {
        return become_with_constant(rewriter, mask, OP_I32_AND, x, a & mask->c);
    }
    if (reload_extended(rewriter, mask->x, mask->type, mask->c, false)) {
        return mask->x;
    }
    x = strip_unneeded(rewriter, mask->x, mask->c);
    if (x != mask->x) {
        return replace_operand(rewriter, mask->root, 0, x);
    }
    const uint64_t shortest = shortest_mask(mask->type, mask->c, ones);
    return shortest != mask->c ? become_with_constant(rewriter, mask, OP_I32_AND, mask->x, shortest)
                               : NO_VALUE;
}

static ValueId rewrite_logic_with_constant(Rewriter *rewriter, const Binary *logic) {
    ValueId x;
    uint64_t a;
    if (logic->opcode == OP_I32_AND) {
        return rewrite_mask(rewriter, logic);
    }
    if (logic->c == 0) {
        return logic->x;
    }
    // (x op a) op c  =>  x op (a op c)
    if (match_with_constant(rewriter, logic->x, logic->opcode, &x, &a)) {
        return become_with_constant(rewriter, logic, logic->opcode, x,
                                    logic->opcode == OP_I32_OR ? a | logic->c : a ^ logic->c);
    }
    if (logic->opcode == OP_I32_OR) {
        return (possible_ones(rewriter, logic->x) & ~logic->c) == 0 ? logic->y : NO_VALUE;
    }
    // b ^ 1  =>  b == 0
    if (logic->c == 1 && logic->type == TYPE_I32 && is_boolean(rewriter, logic->x)) {
        return become(rewriter, logic->root, OP_I32_EQZ, logic->x, NO_VALUE);
    }
    return NO_VALUE;
}

static ValueId rewrite_logic(Rewriter *rewriter, const Binary *logic) {
    if (logic->x == logic->y) {
        return logic->opcode == OP_I32_XOR ? number(rewriter, logic->type, 0) : logic->x;
    }
    // (x == 0) & (y == 0)  =>  (x | y) == 0
    const ValueId *const x = match_once(rewriter, logic->x, OP_I32_EQZ);
    const ValueId *const y = match_once(rewriter, logic->y, OP_I32_EQZ);
    if (logic->opcode == OP_I32_AND && x != NULL && y != NULL) {
        const ValueType type = node_of(rewriter, *x)->type;
        if (type == node_of(rewriter, *y)->type) {
            const ValueId either = build(rewriter, form_for(type, OP_I32_OR), *x, *y);
            return become(rewriter, logic->root, form_for(type, OP_I32_EQZ), either, NO_VALUE);
        }
    }
    return NO_VALUE;
}

static Opcode sign_extension(ValueType type, uint64_t kept_bits) {
    switch (kept_bits) {
    case 8:
        return type == TYPE_I32 ? OP_I32_EXTEND8_S : OP_I64_EXTEND8_S;
    case 16:
        return type == TYPE_I32 ? OP_I32_EXTEND16_S : OP_I64_EXTEND16_S;
    default:
        return kept_bits == 32 ? OP_I64_EXTEND32_S : OP_NOP;
    }
}

// (x << c) >> c keeps the low bits of x, and extends them.
static ValueId rewrite_shift_pair(Rewriter *rewriter, const Binary *shift, ValueId x) {
    const uint32_t kept = width_of(shift->type) - (uint32_t)shift->c;
    const uint64_t mask = low_bits(kept);
    if (shift->opcode == OP_I32_SHR_U) {
        return immediate_size(shift->type, mask) <= 4
                   ? become_with_constant(rewriter, shift, OP_I32_AND, x, mask)
                   : NO_VALUE;
    }
    if (possible_ones(rewriter, x) <= mask / 2 ||
        reload_extended(rewriter, x, shift->type, mask, true)) {
        return x;
    }
    const Opcode extension = sign_extension(shift->type, kept);
    return extension != OP_NOP && module_allows(rewriter->graph->module, FEATURE_SIGN_EXT)
               ? become(rewriter, shift->root, extension, x, NO_VALUE)
               : NO_VALUE;
}

static ValueId rewrite_constant_shift(Rewriter *rewriter, const Binary *shift) {
    const uint32_t width = width_of(shift->type);
    ValueId x;
    uint64_t a;
    if (shift->c >= width) {
        return become_with_constant(rewriter, shift, shift->opcode, shift->x, shift->c % width);
    }
    if (shift->c == 0) {
        return shift->x;
    }
    if (shift->opcode >= OP_I32_ROTL) {
        return NO_VALUE;
    }
    // (x op a) op c  =>  x op (a + c), unless that would wrap
    if (match_with_constant(rewriter, shift->x, shift->opcode, &x, &a) && a < width - shift->c) {
        return become_with_constant(rewriter, shift, shift->opcode, x, a + shift->c);
    }
    if (shift->opcode != OP_I32_SHL) {
        return match_with_constant(rewriter, shift->x, OP_I32_SHL, &x, &a) && a == shift->c
                   ? rewrite_shift_pair(rewriter, shift, x)
                   : NO_VALUE;
    }
    // (x * a) << c  =>  x * (a << c)
    if (match_with_constant(rewriter, shift->x, OP_I32_MUL, &x, &a)) {
        return become_with_constant(rewriter, shift, OP_I32_MUL, x, a << shift->c);
    }
    // (x >> c) << c  =>  x & -(1 << c)
    if (match_with_constant(rewriter, shift->x, OP_I32_SHR_U, &x, &a) && a == shift->c && a < 27) {
        return become_with_constant(rewriter, shift, OP_I32_AND, x, UINT64_MAX << a);
    }
    x = strip_unneeded(rewriter, shift->x, all_ones(shift->type) >> shift->c);
    return x != shift->x ? replace_operand(rewriter, shift->root, 0, x) : NO_VALUE;
}

ValueId rewrite_bitwise(Rewriter *rewriter, ValueId root) {
    const Binary binary = binary_of(rewriter, root);
    if (binary.opcode <= OP_I32_XOR) {
        return binary.has_constant ? rewrite_logic_with_constant(rewriter, &binary)
                                   : rewrite_logic(rewriter, &binary);
    }
    if (binary.has_constant) {
        return rewrite_constant_shift(rewriter, &binary);
    }
    // A shift reads only the low bits of its count.
    const ValueId count = strip_unneeded(rewriter, binary.y, width_of(binary.type) - 1);
    return count != binary.y ? replace_operand(rewriter, root, 1, count) : NO_VALUE;
}
