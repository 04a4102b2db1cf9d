#include "code/locals.h"

#include "binary/decode.h"

uint32_t locals_count(const Code *body, Failure *failure) {
    Reader reader = reader_make(body->bytes, failure);
    return decode_local_count(&reader);
}

TypeList locals_read(const Module *module, FunctionId function, Arena *arena) {
    const TypeList parameters = module_function_type(module, function)->parameters;
    const Code *const body = &module->functions.items[function].body;
    Reader runs = reader_make(body->bytes, arena->failure);
    const uint32_t count = parameters.count + locals_count(body, arena->failure);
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

void locals_write(CodeWriter *writer, TypeList locals) {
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
