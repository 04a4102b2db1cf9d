#include "passes/function/rewrite/demand.h"

#include "passes/function/rewrite/match.h"

ValueId strip_unneeded(const Rewriter *rewriter, ValueId value, uint64_t needed) {
    if (!is_used_once(rewriter, value)) {
        return value;
    }
    const Node *const node = node_of(rewriter, value);
    uint64_t touched; // The bits on which the node may differ from its first operand.
    switch (narrow_form(node->opcode)) {
    case OP_I32_AND:
        touched = match_constant(rewriter, node->operands[1], &touched)
                      ? ~touched & possible_ones(rewriter, node->operands[0])
                      : UINT64_MAX;
        break;
    case OP_I32_OR:
    case OP_I32_XOR:
        touched = possible_ones(rewriter, node->operands[1]);
        break;
    case OP_I32_EXTEND8_S:
    case OP_I64_EXTEND8_S:
        touched = ~(uint64_t)UINT8_MAX;
        break;
    case OP_I32_EXTEND16_S:
    case OP_I64_EXTEND16_S:
        touched = ~(uint64_t)UINT16_MAX;
        break;
    case OP_I64_EXTEND32_S:
        touched = ~(uint64_t)UINT32_MAX;
        break;
    default:
        return value;
    }
    return (touched & needed) == 0 ? node->operands[0] : value;
}

ValueId extend_in_place_of_mask(Rewriter *rewriter, ValueId value) {
    ValueId x;
    uint64_t mask;
    if (rewriter->run->options->shrink_level == 0 || node_of(rewriter, value)->type != TYPE_I32 ||
        !match_with_constant(rewriter, value, OP_I32_AND, &x, &mask) ||
        (mask != UINT8_MAX && mask != UINT16_MAX) ||
        !module_allows(rewriter->graph->module, FEATURE_SIGN_EXT)) {
        return NO_VALUE;
    }
    return build(rewriter, mask == UINT8_MAX ? OP_I32_EXTEND8_S : OP_I32_EXTEND16_S, x, NO_VALUE);
}

Opcode integer_load(ValueType type, uint32_t size, bool is_signed) {
    static const uint16_t loads[2][4][2] = {
        {{OP_I32_LOAD8_U, OP_I32_LOAD8_S},
         {OP_I32_LOAD16_U, OP_I32_LOAD16_S},
         {OP_I32_LOAD, OP_I32_LOAD}},
        {{OP_I64_LOAD8_U, OP_I64_LOAD8_S},
         {OP_I64_LOAD16_U, OP_I64_LOAD16_S},
         {OP_I64_LOAD32_U, OP_I64_LOAD32_S},
         {OP_I64_LOAD, OP_I64_LOAD}},
    };
    return loads[type == TYPE_I64][count_trailing_zeros(size)][is_signed];
}

Opcode integer_store(ValueType type, uint32_t size) {
    static const uint16_t stores[2][4] = {
        {OP_I32_STORE8, OP_I32_STORE16, OP_I32_STORE},
        {OP_I64_STORE8, OP_I64_STORE16, OP_I64_STORE32, OP_I64_STORE},
    };
    return stores[type == TYPE_I64][count_trailing_zeros(size)];
}

bool reload_extended(Rewriter *rewriter, ValueId value, ValueType type, uint64_t mask,
                     bool is_signed) {
    Node *const load = node_of(rewriter, value);
    if (!is_integer_load(load) || !is_used_once(rewriter, value) ||
        mask != low_bits(8 * access_size(load))) {
        return false;
    }
    load->opcode = (uint16_t)integer_load(type, access_size(load), is_signed);
    load->type = type;
    rewriter->facts.items[value].zeros = derive_zeros(rewriter, load);
    return true;
}
