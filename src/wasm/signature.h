// What an instruction takes and gives. The validator checks operands against this, and the lifter
// and the IR verifier type their values with it.
#ifndef WASM_SIGNATURE_H
#define WASM_SIGNATURE_H

#include "wasm/module.h"

// The operands are `list`, unpacked, then `repeat_count` times `repeated`, then `tail`.
// `results` may point into the struct itself, so a signature is not to be copied.
typedef struct Signature {
    TypeList list;
    uint32_t repeat_count;
    ValueType repeated;
    uint32_t tail_count;
    ValueType tail[5];
    TypeList results;
    ValueType own_results[2];
} Signature;

// Fills in the signature of any instruction whose immediates are valid, but for these: control
// instructions with a label or a block, `else`, `end`, `catch`, `catch_all`, `return`, `drop`,
// `select` without a type, and those on locals.
//
// A tail call has the results of its callee. A `resume` has those that it gives
// if it does not branch. `ref.is_null`, `ref.as_non_null`, `ref.get_desc`, `string.as_wtf16` and
// the two extern conversions depend on their operand: pass its type as `top`, which the others
// ignore.
void instruction_signature(const Module *module, const Instruction *instruction, ValueType top,
                           Signature *signature);

// The descriptor that an allocation or a cast takes, to give a reference of this type.
static inline ValueType descriptor_operand(const Module *module, ValueType type) {
    return module->types.items[type_heap(type)].descriptor | TYPE_NULLABLE | (type & TYPE_EXACT);
}

static inline uint32_t signature_operand_count(const Signature *signature) {
    return signature->list.count + signature->repeat_count + signature->tail_count;
}

static inline ValueType signature_operand(const Signature *signature, uint32_t index) {
    if (index < signature->list.count) {
        return type_unpacked(signature->list.items[index]);
    }
    index -= signature->list.count;
    return index < signature->repeat_count ? signature->repeated
                                           : signature->tail[index - signature->repeat_count];
}

// A block's parameters and results. The results may point to `*type`.
static inline TypeList block_parameters(const Module *module, const BlockType *type) {
    return (*type & BLOCK_SIGNATURE) != 0 ? module->types.items[type_heap(*type)].parameters
                                          : (TypeList){NULL, 0};
}

static inline TypeList block_results(const Module *module, const BlockType *type) {
    return (*type & BLOCK_SIGNATURE) != 0 ? module->types.items[type_heap(*type)].results
                                          : (TypeList){type, *type != TYPE_NONE};
}

#endif
