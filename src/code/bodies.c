#include "code/bodies.h"

#include "binary/decode.h"
#include "support/bits.h"
#include "wasm/limits.h"

TypeList read_locals(const Module *module, FunctionId function, Reader *reader, Arena *arena) {
    const TypeList parameters = module_function_type(module, function)->parameters;
    Reader runs = *reader;
    const uint32_t count = parameters.count + decode_local_count(reader);
    ValueType *const types = ARENA_ARRAY(arena, ValueType, count);
    uint32_t next = 0;
    for (; next < parameters.count; next++) {
        types[next] = parameters.items[next];
    }
    for (uint32_t left = read_u32(&runs); left > 0; left--) {
        const uint32_t end = next + read_u32(&runs);
        for (const ValueType type = read_value_type(&runs); next < end; next++) {
            types[next] = type;
        }
    }
    return (TypeList){types, count};
}

static bool ends_run(TypeList locals, uint32_t index) {
    return index + 1 == locals.count || locals.items[index + 1] != locals.items[index];
}

void write_locals(CodeWriter *writer, TypeList locals) {
    uint32_t run_count = 0;
    for (uint32_t i = 0; i < locals.count; i++) {
        run_count += ends_run(locals, i);
    }
    write_unsigned(&writer->buffer, run_count);
    for (uint32_t i = 0, start = 0; i < locals.count; i++) {
        if (ends_run(locals, i)) {
            write_unsigned(&writer->buffer, i + 1 - start);
            encode_value_type(writer, locals.items[i]);
            start = i + 1;
        }
    }
}

void start_thunk(CodeWriter *writer, const Module *module, FunctionId thunk) {
    code_writer_mark(writer,
                     module->tracks_origins ? module->functions.items[thunk].origin : NO_ORIGIN);
    write_locals(writer, (TypeList){NULL, 0});
    for (uint32_t i = 0; i < module_function_type(module, thunk)->parameters.count; i++) {
        encode_indexed(writer, OP_LOCAL_GET, i);
    }
}

// A loop of tail calls through the thunk must not start to grow the stack.
void finish_thunk(CodeWriter *writer, const Module *module, FunctionId target) {
    const bool has_tail_calls = (module->used_features & FEATURE_TAIL_CALL) != 0;
    encode_indexed(writer, has_tail_calls ? OP_RETURN_CALL : OP_CALL, target);
    encode_instruction(writer, &(Instruction){.opcode = OP_END});
}

// Even where some indices take three bytes, those that are called most do not.
uint32_t usual_call_size(const Module *module) {
    uint32_t count = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        count += !module->functions.items[id].entity.removed;
    }
    return 1 + min_u32(unsigned_size(count), 2);
}

uint32_t room_for_functions(const Module *module) {
    const uint32_t taken = max_u32(module->functions.count, module->types.count);
    return ENGINE_MAX_ENTITIES - min_u32(taken, ENGINE_MAX_ENTITIES);
}

FunctionId add_derived_function(Module *module, FunctionId origin, const char *suffix, TypeId type,
                                Code body) {
    Buffer name = {.arena = module->arena};
    if (module->functions.items[origin].entity.name.data != NULL) {
        buffer_append(&name, module->functions.items[origin].entity.name);
        buffer_append(&name, bytes_of(suffix));
    }
    const Function model = module->functions.items[origin];
    VECTOR_PUSH(module->arena, module->functions,
                (Function){.entity.name = buffer_bytes(&name),
                           .type = type,
                           .body = body,
                           .cycle = model.cycle,
                           .recurs_tightly = model.recurs_tightly});
    return module->functions.count - 1;
}
