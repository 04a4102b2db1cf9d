#include "passes/constructors/snapshot.h"

#include "eval/strings.h"
#include "support/bits.h"
#include "wasm/subtyping.h"

enum { LONGEST_START_PART = 1 << 20 };

Snapshot snapshot_make(Module *module, const Instance *instance, Arena *scratch) {
    const uint32_t object_count = instance->store->objects.count;
    StringId *const literals = ARENA_ONES(scratch, StringId, instance->store->strings.count);
    for (StringId id = 0; id < module->strings.count; id++) {
        if (instance->strings[id] != 0) {
            literals[handle_number(instance->strings[id])] = id;
        }
    }
    return (Snapshot){.module = module,
                      .literals = literals,
                      .instance = instance,
                      .scratch = scratch,
                      .is_reached = ARENA_ZEROS(scratch, bool, object_count),
                      .homes = ARENA_ONES(scratch, GlobalId, object_count),
                      .start_code = code_writer_make(scratch)};
}

void snapshot_keep(Snapshot *snapshot, ValueType type, Value value) {
    if (value_is_object(type, value) && !snapshot->is_reached[handle_number(value.low)]) {
        snapshot->is_reached[handle_number(value.low)] = true;
        VECTOR_PUSH(snapshot->scratch, snapshot->reached, handle_number(value.low));
    }
}

static StringId literal_of(const Snapshot *snapshot, Handle handle) {
    Module *const module = snapshot->module;
    StringId *const id = &snapshot->literals[handle_number(handle)];
    if (*id == NO_INDEX) {
        const String string = store_string(snapshot->instance->store, handle);
        *id = module->strings.count;
        VECTOR_PUSH(module->arena, module->strings,
                    (StringLiteral){.text = string_to_wtf8(module->arena, string)});
    }
    return *id;
}

static void encode_reference(const Snapshot *snapshot, CodeWriter *writer, HeapType heap,
                             Handle handle) {
    switch (handle_kind(handle)) {
    case HANDLE_FUNCTION:
        encode_indexed(writer, OP_REF_FUNC, store_function(snapshot->instance->store, handle)->id);
        return;
    case HANDLE_STRING:
        encode_indexed(writer, OP_STRING_CONST, literal_of(snapshot, handle));
        if (heap == HEAP_ANY) {
            encode_indexed(writer, OP_ANY_CONVERT_EXTERN, 0);
        }
        return;
    case HANDLE_I31:
        encode_instruction(
            writer, &(Instruction){.opcode = OP_I32_CONST,
                                   .bits = (uint32_t)sign_extend(handle_number(handle), 31)});
        encode_indexed(writer, OP_REF_I31, 0);
        break;
    case HANDLE_OBJECT:
        encode_indexed(writer, OP_GLOBAL_GET, snapshot->homes[handle_number(handle)]);
        break;
    default:
        heap = heap_is_defined(heap) ? heap_bottom(snapshot->module, heap) : heap;
        encode_instruction(writer, &(Instruction){.opcode = OP_REF_NULL,
                                                  .named_type = type_reference(heap, true)});
        return;
    }
    if (heap == HEAP_EXTERN) {
        encode_indexed(writer, OP_EXTERN_CONVERT_ANY, 0);
    }
}

void snapshot_encode(const Snapshot *snapshot, CodeWriter *writer, ValueType type, Value value) {
    static const Opcode constants[] = {
        [TYPE_I32] = OP_I32_CONST,  [TYPE_I64] = OP_I64_CONST, [TYPE_F32] = OP_F32_CONST,
        [TYPE_F64] = OP_F64_CONST,  [TYPE_I8] = OP_I32_CONST,  [TYPE_I16] = OP_I32_CONST,
        [TYPE_V128] = OP_V128_CONST};
    if (type_is_reference(type)) {
        encode_reference(snapshot, writer, type_heap(type), value.low);
        return;
    }
    uint8_t bytes[16];
    Instruction constant = {.opcode = constants[type], .bits = value.low};
    if (type == TYPE_V128) {
        number_to_bytes(value, bytes);
        constant.bytes = bytes;
    } else if (type == TYPE_I8 || type == TYPE_I16) {
        // A signed LEB128 is never longer for the signed reading.
        constant.bits = (uint32_t)sign_extend(value.low, type == TYPE_I8 ? 8 : 16);
    }
    encode_instruction(writer, &constant);
}

Code snapshot_finish_code(const Snapshot *snapshot, CodeWriter *writer) {
    encode_indexed(writer, OP_END, 0);
    return code_writer_finish(writer, snapshot->module->arena);
}

Code snapshot_expression(const Snapshot *snapshot, ValueType type, Value value) {
    const ArenaMark mark = arena_mark(snapshot->scratch);
    CodeWriter writer = code_writer_make(snapshot->scratch);
    snapshot_encode(snapshot, &writer, type, value);
    const Code code = snapshot_finish_code(snapshot, &writer);
    arena_release(snapshot->scratch, mark);
    return code;
}

FunctionId snapshot_add_function(const Snapshot *snapshot, TypeId type, CodeWriter *body) {
    Module *const module = snapshot->module;
    const Function function = {.type = type, .body = snapshot_finish_code(snapshot, body)};
    VECTOR_PUSH(module->arena, module->functions, function);
    return module->functions.count - 1;
}

DataId snapshot_add_data(const Snapshot *snapshot, DataSegment segment) {
    VECTOR_PUSH(snapshot->module->arena, snapshot->module->data, segment);
    return snapshot->module->data.count - 1;
}

static FunctionId finish_start_part(Snapshot *snapshot) {
    const TypeId type = module_intern_signature(snapshot->module, (TypeList){0}, (TypeList){0});
    const FunctionId part = snapshot_add_function(snapshot, type, &snapshot->start_code);
    snapshot->start_code = code_writer_make(snapshot->scratch);
    return part;
}

CodeWriter *snapshot_start_statement(Snapshot *snapshot) {
    if (snapshot->start_code.buffer.size > LONGEST_START_PART) {
        const FunctionId part = finish_start_part(snapshot);
        VECTOR_PUSH(snapshot->scratch, snapshot->start_parts, part);
    }
    if (snapshot->start_code.buffer.size == 0) {
        write_unsigned(&snapshot->start_code.buffer, 0); // No locals.
    }
    return &snapshot->start_code;
}

void snapshot_write_start(Snapshot *snapshot, FunctionId rest) {
    if (snapshot->start_code.buffer.size == 0) {
        snapshot->module->start = rest;
        return;
    }
    if (rest != NO_INDEX) {
        encode_indexed(&snapshot->start_code, OP_CALL, rest);
    }
    snapshot->module->start = finish_start_part(snapshot);
    if (snapshot->start_parts.count != 0) {
        CodeWriter *const writer = snapshot_start_statement(snapshot);
        for (uint32_t i = 0; i < snapshot->start_parts.count; i++) {
            encode_indexed(writer, OP_CALL, snapshot->start_parts.items[i]);
        }
        encode_indexed(writer, OP_CALL, snapshot->module->start);
        snapshot->module->start = finish_start_part(snapshot);
    }
}

static void keep_handles(Snapshot *snapshot, const Handle *handles, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        snapshot_keep(snapshot, TYPE_EXTERNREF, (Value){handles[i], 0});
    }
}

static void keep_roots(Snapshot *snapshot) {
    const Module *const module = snapshot->module;
    const Instance *const instance = snapshot->instance;
    for (GlobalId id = 0; id < module->globals.count; id++) {
        snapshot_keep(snapshot, module->globals.items[id].type, instance->globals[id]->value);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        const TableInstance *const table = instance->tables[id];
        keep_handles(snapshot, table->elements.items,
                     table->is_unknown ? 0 : table->elements.count);
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        keep_handles(snapshot, instance->elements[id].items, instance->elements[id].count);
    }
}

// An immutable global keeps its initializer, unless that would make a second copy of an object.
static void write_global(const Snapshot *snapshot, GlobalId id) {
    Global *const global = &snapshot->module->globals.items[id];
    const GlobalInstance *const state = snapshot->instance->globals[id];
    const bool is_stale = value_is_object(global->type, state->value)
                              ? snapshot->homes[handle_number(state->value.low)] != id
                              : global->is_mutable;
    if (is_stale && !state->is_unknown && !global->entity.removed) {
        global->initializer = snapshot_expression(snapshot, global->type, state->value);
    }
}

bool snapshot_write(Snapshot *snapshot) {
    Module *const module = snapshot->module;
    const uint32_t global_count = module->globals.count;
    keep_roots(snapshot);
    if (!snapshot_reach_objects(snapshot)) {
        return false;
    }
    // Segments that the objects add have no counterpart in the instance, so memories go first.
    snapshot_write_memories(snapshot);
    snapshot_write_objects(snapshot);
    snapshot_write_tables(snapshot);
    for (GlobalId id = 0; id < global_count; id++) {
        write_global(snapshot, id);
    }
    return true;
}
