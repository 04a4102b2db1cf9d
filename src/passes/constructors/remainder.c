#include "passes/constructors/remainder.h"

#include "code/cursor.h"
#include "code/locals.h"
#include "support/bits.h"

static void find_open_constructs(Arena *arena, Cursor *cursor, Remainder *remainder) {
    while (cursor->end < remainder->checkpoint) {
        const Opcode opcode = cursor_read(cursor).opcode;
        if (opcode_opens_construct(opcode)) {
            const OpenConstruct construct = {{cursor->start, cursor->end}, opcode};
            VECTOR_PUSH(arena, remainder->constructs, construct);
        } else if (remainder->constructs.count == 0) {
            continue;
        } else if (opcode_closes_construct(opcode)) {
            remainder->constructs.count--;
        } else if (opcode == OP_ELSE) {
            VECTOR_LAST(remainder->constructs).arm = OP_ELSE;
        }
    }
}

// A local that is still zero needs no setting, but a parameter does: the caller may pass anything.
static bool needs_setting(SavedLocal local, TypeList parameters) {
    return local.index < parameters.count || local.value.low != 0 ||
           (local.type == TYPE_V128 && local.value.high != 0);
}

Remainder remainder_find(Snapshot *snapshot, FunctionId function, uint32_t checkpoint,
                         const Value *locals) {
    Arena *const arena = snapshot->scratch;
    const TypeList parameters = module_function_type(snapshot->module, function)->parameters;
    Cursor cursor =
        cursor_at_body(&snapshot->module->functions.items[function].body, arena->failure);
    const TypeList types = locals_read(snapshot->module, function, arena);
    Remainder remainder = {
        .function = function, .checkpoint = checkpoint, .declarations = {0, cursor.end}};
    find_open_constructs(arena, &cursor, &remainder);

    const BitSet read = bit_set_make(arena, types.count);
    while (cursor_next(&cursor)) {
        const Instruction instruction = cursor.instruction;
        const uint32_t index = instruction.index;
        if (instruction.opcode != OP_LOCAL_GET || index >= types.count ||
            !bit_set_add(read, index)) {
            continue;
        }
        const SavedLocal local = {index, types.items[index], locals[index]};
        if (needs_setting(local, parameters)) {
            snapshot_keep(snapshot, local.type, local.value);
            VECTOR_PUSH(arena, remainder.locals, local);
        }
    }
    return remainder;
}

// An `if` is opened again with a constant condition, which leads into the same arm.
static void reopen(const Snapshot *snapshot, CodeWriter *writer, const Code *body,
                   OpenConstruct construct) {
    if (construct.arm == OP_IF || construct.arm == OP_ELSE) {
        snapshot_encode(snapshot, writer, TYPE_I32, (Value){construct.arm == OP_IF, 0});
    }
    code_writer_copy(writer, body, construct.opening.start, construct.opening.end);
    if (construct.arm == OP_ELSE) {
        encode_indexed(writer, OP_UNREACHABLE, 0);
        encode_indexed(writer, OP_ELSE, 0);
    }
}

FunctionId remainder_write(const Snapshot *snapshot, const Remainder *remainder) {
    const Function original = snapshot->module->functions.items[remainder->function];
    const Code *const body = &original.body;
    CodeWriter writer = code_writer_make(snapshot->scratch);
    code_writer_copy(&writer, body, remainder->declarations.start, remainder->declarations.end);
    code_writer_mark(&writer, NO_ORIGIN);
    for (uint32_t i = 0; i < remainder->locals.count; i++) {
        const SavedLocal local = remainder->locals.items[i];
        snapshot_encode(snapshot, &writer, local.type, local.value);
        encode_indexed(&writer, OP_LOCAL_SET, local.index);
    }
    for (uint32_t i = 0; i < remainder->constructs.count; i++) {
        reopen(snapshot, &writer, body, remainder->constructs.items[i]);
    }
    // All but the last `end`, which adding the function supplies.
    code_writer_copy(&writer, body, remainder->checkpoint, body->bytes.size - 1);

    const FunctionId id = snapshot_add_function(snapshot, original.type, &writer);
    Function *const added = &snapshot->module->functions.items[id];
    added->local_names = original.local_names;
    if (original.entity.name.data != NULL) {
        Buffer name = {.arena = snapshot->module->arena};
        buffer_append(&name, original.entity.name);
        buffer_append(&name, bytes_of(".rest"));
        added->entity.name = buffer_bytes(&name);
    }
    return id;
}
