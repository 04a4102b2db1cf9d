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
    // (x ^ a) & c  =>  x ^ (a & c), if x has no other bits
    if (match_with_constant(rewriter, mask->x, OP_I32_XOR, &x, &a) &&
        (possible_ones(rewriter, x) & ~mask->c) == 0) {
        return become_with_constant(rewriter, mask, OP_I32_XOR, x, a & mask->c);
    }
    if (reload_extended(rewriter, mask->x, mask->type, mask->c, false)) {
        return mask->x;
    }
    // (x << a) & c  =>  (x & (c >> a)) << a, if that is shorter
    if (match_with_constant(rewriter, mask->x, OP_I32_SHL, &x, &a) && a < width_of(mask->type) &&
        immediate_size(mask->type, mask->c >> a) < immediate_size(mask->type, mask->c)) {
        const ValueId kept = build(rewriter, form_for(mask->type, OP_I32_AND), x,
                                   number(rewriter, mask->type, mask->c >> a));
        return become_with_constant(rewriter, mask, OP_I32_SHL, kept, a);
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

// x & (x | y)  =>  x, x | (x & y)  =>  x, and x ^ (x ^ y)  =>  y. `other` has that inner operator.
static ValueId absorb(const Rewriter *rewriter, Opcode opcode, ValueId x, ValueId other) {
    const ValueId *const operands = node_of(rewriter, other)->operands;
    if ((operands[0] != x && operands[1] != x) || !is_used_once(rewriter, other)) {
        return NO_VALUE;
    }
    return opcode == OP_I32_XOR ? operands[operands[0] == x] : x;
}

// (x << a) | (x >> (width - a))  =>  rotl(x, a). The two share no bit, so xor does as well.
static ValueId join_shifts(Rewriter *rewriter, const Binary *logic, ValueId left, ValueId right) {
    ValueId x;
    ValueId y;
    uint64_t a;
    uint64_t b;
    const uint64_t width = width_of(logic->type);
    const bool fits = match_with_constant(rewriter, left, OP_I32_SHL, &x, &a) &&
                      match_with_constant(rewriter, right, OP_I32_SHR_U, &y, &b) && x == y &&
                      a < width && b < width && a + b == width;
    return fits && logic->opcode != OP_I32_AND
               ? become_with_constant(rewriter, logic, OP_I32_ROTL, x, a)
               : NO_VALUE;
}

static ValueId rewrite_logic(Rewriter *rewriter, const Binary *logic) {
    if (logic->x == logic->y) {
        return logic->opcode == OP_I32_XOR ? number(rewriter, logic->type, 0) : logic->x;
    }
    ValueId result = NO_VALUE;
    if (is_boolean(rewriter, logic->x) && is_boolean(rewriter, logic->y)) {
        result = merge_comparisons(rewriter, logic->root);
        if (result == NO_VALUE && logic->type == TYPE_I32 && logic->opcode != OP_I32_XOR) {
            result = rewrite_connective(rewriter, logic->root);
        }
    }
    if (result != NO_VALUE) {
        return result;
    }
    const Opcode left = narrow_form(node_of(rewriter, logic->x)->opcode);
    const Opcode right = narrow_form(node_of(rewriter, logic->y)->opcode);
    if (left == OP_I32_SHL && right == OP_I32_SHR_U) {
        return join_shifts(rewriter, logic, logic->x, logic->y);
    }
    if (left == OP_I32_SHR_U && right == OP_I32_SHL) {
        return join_shifts(rewriter, logic, logic->y, logic->x);
    }
    const Opcode dual =
        logic->opcode == OP_I32_XOR ? OP_I32_XOR : OP_I32_AND + OP_I32_OR - logic->opcode;
    result = right == dual ? absorb(rewriter, logic->opcode, logic->x, logic->y) : NO_VALUE;
    return result == NO_VALUE && left == dual ? absorb(rewriter, logic->opcode, logic->y, logic->x)
                                              : result;
}

static bool distributes(Opcode inner, Opcode outer) {
    const bool is_logic = outer >= OP_I32_AND && outer <= OP_I32_XOR;
    const bool is_sum = outer == OP_I32_ADD || outer == OP_I32_SUB;
    switch (inner) {
    case OP_I32_MUL:
        return is_sum;
    case OP_I32_SHL:
        return is_sum || is_logic;
    case OP_I32_AND:
    case OP_I32_SHR_S:
    case OP_I32_SHR_U:
        return is_logic;
    default:
        return false;
    }
}

ValueId factor_out(Rewriter *rewriter, const Binary *binary) {
    const Node *const left = node_of(rewriter, binary->x);
    const Node *const right = node_of(rewriter, binary->y);
    if (!distributes(narrow_form(left->opcode), binary->opcode) ||
        left->operands[1] != right->operands[1] || !is_used_once(rewriter, binary->x) ||
        !is_used_once(rewriter, binary->y)) {
        return NO_VALUE;
    }
    const ValueId rest = build(rewriter, form_for(binary->type, binary->opcode), left->operands[0],
                               right->operands[0]);
    return become(rewriter, binary->root, left->opcode, rest, left->operands[1]);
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
    // ~x >> 31  =>  x >= 0
    if (shift->opcode == OP_I32_SHR_U && shift->type == TYPE_I32 && shift->c == width - 1 &&
        match_with_constant(rewriter, shift->x, OP_I32_XOR, &x, &a) && a > INT32_MAX) {
        return become_with_constant(rewriter, shift, OP_I32_GE_S, x, 0);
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
    const ValueId shared = rewrite_across_operands(rewriter, &binary);
    if (shared != NO_VALUE) {
        return shared;
    }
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
