#include "passes/deduplicate/merging/constants.h"

#include "code/cursor.h"

static bool precedes_division(Cursor cursor) {
    return opcode_divides(cursor_read(&cursor).opcode);
}

// An engine may know an import, and treat a direct call to it specially.
static ValueType callee_type(const Module *module, FunctionId id) {
    const Function *const callee = &module->functions.items[id];
    const bool has_call_ref = (module->used_features & module->allowed_features & FEATURE_GC) != 0;
    return has_call_ref && !callee->entity.imported ? type_reference(callee->type, false)
                                                    : TYPE_NONE;
}

// TYPE_NONE unless the instruction just read is a constant.
static ValueType constant_type(const Module *module, const Cursor *cursor) {
    const Instruction *const instruction = &cursor->instruction;
    switch (instruction->opcode) {
    case OP_I32_CONST:
    case OP_I64_CONST:
    case OP_F32_CONST:
    case OP_F64_CONST:
        return precedes_division(*cursor) ? TYPE_NONE
                                          : instruction_table[instruction->opcode].result;
    case OP_GLOBAL_GET: {
        const Global *const global = &module->globals.items[instruction->index];
        return global->is_mutable ? TYPE_NONE : global->type;
    }
    case OP_CALL:
    case OP_RETURN_CALL:
        return callee_type(module, instruction->index);
    default:
        return TYPE_NONE;
    }
}

Shape shape_of(const Module *module, FunctionId function, Arena *arena) {
    Shape shape = {.function = &module->functions.items[function]};
    for (Cursor cursor = cursor_at_body(&shape.function->body, arena->failure);
         cursor_next(&cursor);) {
        const Instruction *const instruction = &cursor.instruction;
        const ValueType type = constant_type(module, &cursor);
        if (type != TYPE_NONE) {
            VECTOR_PUSH(arena, shape.constants,
                        (Constant){cursor.start, cursor.end, instruction->opcode, type,
                                   instruction->index | instruction->bits});
        }
    }
    return shape;
}

// The bytes before constant number `index`, with its opcode; or those after the last one.
static Bytes bytes_before(const Shape *shape, uint32_t index) {
    const Bytes bytes = shape->function->body.bytes;
    const size_t start = index == 0 ? 0 : shape->constants.items[index - 1].end;
    const size_t end =
        index < shape->constants.count ? shape->constants.items[index].start + 1 : bytes.size;
    return (Bytes){bytes.data + start, end - start};
}

uint64_t shape_hash(const Shape *shape) {
    uint64_t hash = shape->function->type;
    for (uint32_t i = 0; i < shape->constants.count; i++) {
        hash = hash_bytes(hash + shape->constants.items[i].type, bytes_before(shape, i));
    }
    return hash_bytes(hash, bytes_before(shape, shape->constants.count));
}

bool shapes_equal(const Shape *a, const Shape *b) {
    const uint32_t count = a->constants.count;
    bool equal = a->function->type == b->function->type && count == b->constants.count;
    for (uint32_t i = 0; equal && i < count; i++) {
        equal = a->constants.items[i].type == b->constants.items[i].type &&
                bytes_equal(bytes_before(a, i), bytes_before(b, i));
    }
    return equal && bytes_equal(bytes_before(a, count), bytes_before(b, count));
}

Instruction constant_instruction(const Constant *constant) {
    if (instruction_table[constant->opcode].immediate != IMMEDIATE_INDEX) {
        return (Instruction){.opcode = constant->opcode, .bits = constant->value};
    }
    return (Instruction){.opcode = constant_is_callee(constant) ? OP_REF_FUNC : constant->opcode,
                         .index = (uint32_t)constant->value};
}
