#include "code/prices.h"

#include "support/bits.h"
#include "wasm/leb128.h"

uint32_t constant_size(const Instruction *constant) {
    switch (constant->opcode) {
    case OP_I32_CONST:
        return 1 + signed_size(sign_extend(constant->bits, 32));
    case OP_I64_CONST:
        return 1 + signed_size(constant->bits);
    case OP_F32_CONST:
        return 5;
    case OP_F64_CONST:
        return 9;
    case OP_V128_CONST:
        return 18;
    case OP_REF_NULL:
        return 2;
    default:
        return 1 + unsigned_size(constant->index);
    }
}

// Even where some indices take three bytes, those that are called most do not.
uint32_t usual_call_size(const Module *module) {
    uint32_t count = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        count += !module->functions.items[id].entity.removed;
    }
    return 1 + min_u32(unsigned_size(count), 2);
}
