// The code that undoes filters. It uses nothing beyond the medium's own instructions.
#include "passes/layout/memory/filters/filters.h"

// The decoder's parameters, and then its locals. It has the two arrays only if the medium is one.
enum { START, COUNT, STRIDE, WIDTH, DATA_ARRAY };
enum { SIZE, INDEX, SOURCE, SUM, SCRATCH_ARRAY };

// A byte is read by BASE, an i32 index, TO_ADDRESS and LOAD, and written likewise.
typedef struct Accessor {
    Instruction base;
    Instruction to_address;
    Instruction load;
    Instruction store;
} Accessor;

static Accessor accessor_of(const Module *module, Medium medium, uint32_t array, uint32_t offset) {
    if (medium.array != NO_INDEX) {
        return (Accessor){GET(array), OP(NOP), OP_WITH(ARRAY_GET_U, medium.array),
                          OP_WITH(ARRAY_SET, medium.array)};
    }
    const MemoryAccess access = {.memory = (uint16_t)medium.memory};
    return (Accessor){OP(NOP),
                      FROM_I32(module->memories.items[medium.memory].limits.address_type),
                      {.opcode = OP_I32_LOAD8_U, .access = access, .offset = offset},
                      {.opcode = OP_I32_STORE8, .access = access, .offset = offset}};
}

// Ends a loop that runs `index` up to `size`.
static void emit_next(CodeWriter *body, uint32_t index, uint32_t size) {
    EMIT(body, GET(index), I32(1), OP(I32_ADD), TEE(index), GET(size), OP(I32_LT_U),
         OP_WITH(BR_IF, 0), OP(END));
}

// for (index = 0; index < size; index++) {
//     scratch[index] = data[start + source];
//     source += count;
//     if (source >= size) source += 1 - size;
// }
static void emit_transposition(CodeWriter *body, Accessor data, Accessor scratch, uint32_t locals) {
    const uint32_t size = locals + SIZE;
    const uint32_t index = locals + INDEX;
    const uint32_t source = locals + SOURCE;
    EMIT(body, OP_WITH(LOOP, TYPE_NONE), scratch.base, GET(index), scratch.to_address, data.base,
         GET(START), GET(source), OP(I32_ADD), data.to_address, data.load, scratch.store);
    EMIT(body, GET(source), GET(COUNT), OP(I32_ADD), TEE(source), GET(size), OP(I32_GE_U), IF,
         GET(source), I32(1), OP(I32_ADD), GET(size), OP(I32_SUB), SET(source), OP(END));
    emit_next(body, index, size);
}

// for (index = 0; index < size; index++) {
//     at = start + index;
//     sum = scratch[index] + (width ? data[at - stride] : 0) + (index % width ? sum >> 8 : 0);
//     data[at] = sum;
//     scratch[index] = 0;
// }
static void emit_summation(CodeWriter *body, Accessor data, Accessor scratch, uint32_t locals) {
    const uint32_t index = locals + INDEX;
    const uint32_t at = locals + SOURCE;
    const uint32_t sum = locals + SUM;
    EMIT(body, I32(0), SET(index), OP_WITH(LOOP, TYPE_NONE), data.base, GET(START), GET(index),
         OP(I32_ADD), TEE(at), data.to_address);
    EMIT(body, scratch.base, GET(index), scratch.to_address, scratch.load);
    EMIT(body, data.base, GET(at), GET(STRIDE), OP(I32_SUB), data.to_address, data.load, I32(0),
         GET(WIDTH), OP(SELECT), OP(I32_ADD));
    EMIT(body, GET(sum), I32(8), OP(I32_SHR_U), I32(0), GET(index), GET(WIDTH), I32(1), OP(I32_SUB),
         OP(I32_AND), OP(SELECT), OP(I32_ADD), TEE(sum), data.store);
    EMIT(body, scratch.base, GET(index), scratch.to_address, I32(0), scratch.store);
    emit_next(body, index, locals + SIZE);
}

static FunctionId add_decoder(Module *module, Medium medium) {
    const bool is_array = medium.array != NO_INDEX;
    const ValueType array = is_array ? type_reference(medium.array, false) : TYPE_NONE;
    // The parameters and the locals have the same types.
    const ValueType types[] = {TYPE_I32, TYPE_I32, TYPE_I32, TYPE_I32, array};
    const TypeList list = {types, (uint32_t)DATA_ARRAY + is_array};
    const uint32_t locals = list.count;
    const Accessor data = accessor_of(module, medium, DATA_ARRAY, 0);
    const Accessor scratch = accessor_of(module, medium, locals + SCRATCH_ARRAY, medium.scratch);

    CodeWriter body = body_start(module, list);
    EMIT(&body, GET(COUNT), GET(STRIDE), OP(I32_MUL), SET(locals + SIZE));
    if (is_array) {
        EMIT(&body, GET(locals + SIZE), OP_WITH(ARRAY_NEW_DEFAULT, medium.array),
             SET(locals + SCRATCH_ARRAY));
    }
    emit_transposition(&body, data, scratch, locals);
    emit_summation(&body, data, scratch, locals);
    return add_function(module, bytes_of("unfilter_stretch"),
                        module_intern_signature(module, list, NO_TYPES), &body);
}

void emit_decoding(Module *module, CodeWriter *body, Medium medium, Stretches stretches) {
    const FunctionId decoder = add_decoder(module, medium);
    for (uint32_t i = 0; i < stretches.count; i++) {
        const Stretch stretch = stretches.items[i];
        EMIT(body, I32(stretch.start), I32(stretch.count), I32(stretch.stride), I32(stretch.width),
             medium.array != NO_INDEX ? GET(0) : OP(NOP), CALL(decoder));
    }
}

void prepend_to_start(Module *module, const char *name, CodeWriter *body) {
    EMIT(body, module->start != NO_INDEX ? CALL(module->start) : OP(NOP));
    module->start = add_function(module, bytes_of(name),
                                 module_intern_signature(module, NO_TYPES, NO_TYPES), body);
}
