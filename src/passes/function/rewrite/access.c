// Rules for the addresses of loads and stores, and for what a store writes.
#include "code/prices.h"
#include "passes/function/rewrite/demand.h"
#include "passes/function/rewrite/match.h"

// What `--low-memory-unused` promises that nothing touches.
enum { UNUSED_LOW_BYTES = 1024 };

// A known address goes wholly into the constant, unless the offset holds it in fewer bytes.
static ValueId rewrite_known_address(Rewriter *rewriter, ValueId root, ValueType type, uint64_t c) {
    Node *const node = node_of(rewriter, root);
    const uint64_t address = c + node->offset;
    if (address < c || address > all_ones(type)) {
        return NO_VALUE;
    }
    const uint64_t offset = unsigned_size(address) < immediate_size(type, address) ? address : 0;
    if (offset == node->offset) {
        return NO_VALUE;
    }
    node->offset = offset;
    return replace_operand(rewriter, root, 0, number(rewriter, type, address - offset));
}

// load(x + c)  =>  load offset=c (x). The sum wraps and the offset does not, so either x is too
// small to wrap, or the address would then be one of those that are promised to be unused.
static ValueId rewrite_address(Rewriter *rewriter, ValueId root) {
    Node *const node = node_of(rewriter, root);
    const Node *const address = node_of(rewriter, node->operands[0]);
    if (node_is_constant(address)) {
        return rewrite_known_address(rewriter, root, address->type, address->bits);
    }
    ValueId x;
    uint64_t c;
    if (!match_offset(rewriter, node->operands[0], &x, &c) || c > INT32_MAX ||
        node->offset > INT32_MAX) {
        return NO_VALUE;
    }
    const bool cannot_wrap = possible_ones(rewriter, x) <= all_ones(address->type) - c;
    if (!cannot_wrap &&
        !(rewriter->run->options->low_memory_unused && node->offset + c < UNUSED_LOW_BYTES)) {
        return NO_VALUE;
    }
    node->offset += c;
    return replace_operand(rewriter, root, 0, x);
}

static ValueId store_instead(Rewriter *rewriter, ValueId root, ValueId value) {
    Node *const store = node_of(rewriter, root);
    const ValueType type = node_of(rewriter, value)->type;
    if (type == TYPE_F32 || type == TYPE_F64) {
        store->opcode = type == TYPE_F32 ? OP_F32_STORE : OP_F64_STORE;
    } else {
        store->opcode = (uint16_t)integer_store(type, access_size(store));
    }
    return replace_operand(rewriter, root, 1, value);
}

// A store needs only the bits that it writes, in whatever type is cheapest.
static ValueId rewrite_stored_value(Rewriter *rewriter, ValueId root) {
    const ValueId value = node_of(rewriter, root)->operands[1];
    const Node *const node = node_of(rewriter, value);
    const uint32_t size = access_size(node_of(rewriter, root));
    const ValueType integer = size == 8 ? TYPE_I64 : TYPE_I32;
    if (node_is_constant(node)) {
        const uint64_t bits = sign_extend(node->bits, 8 * size);
        const bool is_float = node->type == TYPE_F32 || node->type == TYPE_F64;
        return signed_size(bits) < (is_float ? size : immediate_size(node->type, node->bits))
                   ? store_instead(rewriter, root, number(rewriter, integer, bits))
                   : NO_VALUE;
    }
    bool converts_freely;
    switch (node->opcode) {
    case OP_I32_WRAP_I64:
    case OP_F32_REINTERPRET_I32:
    case OP_F64_REINTERPRET_I64:
        converts_freely = true;
        break;
    case OP_I64_EXTEND_I32_S:
    case OP_I64_EXTEND_I32_U:
        converts_freely = size <= 4;
        break;
    case OP_I32_REINTERPRET_F32:
    case OP_I64_REINTERPRET_F64:
        converts_freely = 8 * size == width_of(node->type);
        break;
    default: {
        const ValueId stripped = strip_unneeded(rewriter, value, low_bits(8 * size));
        return stripped != value ? replace_operand(rewriter, root, 1, stripped) : NO_VALUE;
    }
    }
    return converts_freely && is_used_once(rewriter, value)
               ? store_instead(rewriter, root, node->operands[0])
               : NO_VALUE;
}

ValueId rewrite_access(Rewriter *rewriter, ValueId root) {
    const ValueId result = rewrite_address(rewriter, root);
    return result == NO_VALUE && node_of(rewriter, root)->operand_count == 2
               ? rewrite_stored_value(rewriter, root)
               : result;
}
