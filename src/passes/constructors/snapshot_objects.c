// Each object becomes one immutable global, after the globals of the objects that it refers to.
//
// When a cycle leaves no such order, the oldest object goes next. What it was made from is older
// still, and so already written: only fields that were changed since can be missing. Those start as
// null, or as their first value, and the start function sets them.
#include "eval/heap.h"
#include "eval/instance.h"
#include "passes/constructors/snapshot.h"
#include "wasm/limits.h"

// An object that is written only after another, in a list of those that wait for the same one.
typedef struct Waiter {
    uint32_t object;
    uint32_t next;
} Waiter;

typedef struct Placement {
    Snapshot *snapshot;
    GlobalId *owners;        // By object: a global of the module that may be its home, or NO_INDEX.
    uint32_t *waiting_for;   // By object: how many of its cells hold objects not yet written.
    uint32_t *first_waiters; // By object.
    VECTOR(Waiter) waiters;
    IndexVector ready;
    IndexVector order;      // Of the globals.
    IndexVector incomplete; // Pairs of an object and a cell that the start function must set.
} Placement;

// An object with its type in the module.
typedef struct Typed {
    const Object *object;
    const DefinedType *type;
    TypeId id;
} Typed;

static Typed typed_object(const Snapshot *snapshot, uint32_t index) {
    const Store *const store = snapshot->instance->store;
    const Object *const object = store->objects.items[index];
    const StoreType *const type = &store->types.items[object->type];
    return (Typed){object, type->definition, type->definition->canonical};
}

static ValueType cell_type(Typed typed, uint32_t cell) {
    return typed.type->fields.items[typed.type->kind == KIND_STRUCT ? cell : 0];
}

// The cells worth looking at for references.
static uint32_t reference_cells(Typed typed) {
    const bool has_numbers =
        typed.type->kind == KIND_ARRAY && !type_is_reference(cell_type(typed, 0));
    return has_numbers ? 0 : typed.object->length;
}

static Value placeholder(Typed typed, uint32_t cell) {
    if (type_is_defaultable(cell_type(typed, cell)) || typed.object->original == NULL) {
        return (Value){0, 0};
    }
    return object_get(typed.object->original, typed.type->kind == KIND_STRUCT ? cell : 0);
}

bool snapshot_reach_objects(Snapshot *snapshot) {
    for (uint32_t i = 0; i < snapshot->reached.count; i++) {
        const Typed typed = typed_object(snapshot, snapshot->reached.items[i]);
        snapshot_keep(snapshot, typed.type->descriptor, (Value){typed.object->descriptor, 0});
        for (uint32_t cell = 0; cell < reference_cells(typed); cell++) {
            snapshot_keep(snapshot, cell_type(typed, cell), object_get(typed.object, cell));
            snapshot_keep(snapshot, cell_type(typed, cell), placeholder(typed, cell));
        }
    }
    return snapshot->reached.count == 0 ||
           (uint64_t)snapshot->reached.count + snapshot->module->globals.count <=
               ENGINE_MAX_ENTITIES;
}

static bool values_equal(Value a, Value b) {
    return a.low == b.low && a.high == b.high;
}

// What the initializer can put in a cell.
static Value available_value(const Snapshot *snapshot, Typed typed, uint32_t cell) {
    const Value value = object_get(typed.object, cell);
    const bool is_missing = value_is_object(cell_type(typed, cell), value) &&
                            snapshot->homes[handle_number(value.low)] == NO_INDEX;
    return is_missing ? placeholder(typed, cell) : value;
}

static bool is_filled_with(const Snapshot *snapshot, Typed typed, Value value) {
    for (uint32_t cell = 0; cell < typed.object->length; cell++) {
        if (!values_equal(available_value(snapshot, typed, cell), value)) {
            return false;
        }
    }
    return true;
}

static void note_cell(Placement *placement, uint32_t object, uint32_t cell, Value given) {
    const Typed typed = typed_object(placement->snapshot, object);
    if (!values_equal(object_get(typed.object, cell), given)) {
        VECTOR_PUSH(placement->snapshot->scratch, placement->incomplete, object);
        VECTOR_PUSH(placement->snapshot->scratch, placement->incomplete, cell);
    }
}

static void encode_i32(const Snapshot *snapshot, CodeWriter *writer, uint32_t value) {
    snapshot_encode(snapshot, writer, TYPE_I32, (Value){value, 0});
}

static void encode_cell_by_cell(Placement *placement, CodeWriter *writer, uint32_t object) {
    const Typed typed = typed_object(placement->snapshot, object);
    for (uint32_t cell = 0; cell < typed.object->length; cell++) {
        const Value value = available_value(placement->snapshot, typed, cell);
        snapshot_encode(placement->snapshot, writer, cell_type(typed, cell), value);
        note_cell(placement, object, cell, value);
    }
    if (typed.object->descriptor != 0) {
        snapshot_encode(placement->snapshot, writer, typed.type->descriptor,
                        (Value){typed.object->descriptor, 0});
        encode_indexed(writer, OP_STRUCT_NEW_DESC, typed.id);
        return;
    }
    const bool is_struct = typed.type->kind == KIND_STRUCT;
    encode_instruction(writer,
                       &(Instruction){.opcode = is_struct ? OP_STRUCT_NEW : OP_ARRAY_NEW_FIXED,
                                      .index = typed.id,
                                      .second = is_struct ? 0 : typed.object->length});
}

static void encode_filled_array(const Snapshot *snapshot, CodeWriter *writer, Typed typed,
                                Value value) {
    const bool is_default = values_equal(value, (Value){0, 0});
    if (!is_default) {
        snapshot_encode(snapshot, writer, cell_type(typed, 0), value);
    }
    encode_i32(snapshot, writer, typed.object->length);
    encode_indexed(writer, is_default ? OP_ARRAY_NEW_DEFAULT : OP_ARRAY_NEW, typed.id);
}

// No constant expression reads a data segment, so the start function does.
static void fill_from_data(Snapshot *snapshot, Typed typed, GlobalId home) {
    const size_t size = (size_t)typed.object->length * typed.object->cell_size;
    const Bytes bytes = {arena_copy(snapshot->module->arena, typed.object->cells, size), size};
    const DataId segment =
        snapshot_add_data(snapshot, (DataSegment){.mode = SEGMENT_PASSIVE, .bytes = bytes});
    CodeWriter *const writer = snapshot_start_statement(snapshot);
    encode_indexed(writer, OP_GLOBAL_GET, home);
    encode_i32(snapshot, writer, 0);
    encode_i32(snapshot, writer, 0);
    encode_i32(snapshot, writer, typed.object->length);
    encode_instruction(
        writer, &(Instruction){.opcode = OP_ARRAY_INIT_DATA, .index = typed.id, .second = segment});
}

static void encode_array(Placement *placement, CodeWriter *writer, uint32_t object, GlobalId home) {
    Snapshot *const snapshot = placement->snapshot;
    const Typed typed = typed_object(snapshot, object);
    Value filler = available_value(snapshot, typed, 0);
    if (!is_filled_with(snapshot, typed, filler)) {
        if (typed.object->length <= LONGEST_FIXED_ARRAY || !typed.type->is_mutable[0]) {
            encode_cell_by_cell(placement, writer, object);
            return;
        }
        filler = type_is_defaultable(cell_type(typed, 0)) ? (Value){0, 0} : filler;
        if (reference_cells(typed) == 0 && module_allows(snapshot->module, FEATURE_BULK_MEMORY)) {
            encode_filled_array(snapshot, writer, typed, filler);
            fill_from_data(snapshot, typed, home);
            return;
        }
    }
    encode_filled_array(snapshot, writer, typed, filler);
    for (uint32_t cell = 0; cell < typed.object->length; cell++) {
        note_cell(placement, object, cell, filler);
    }
}

static GlobalId make_home(const Placement *placement, uint32_t object, TypeId type) {
    Module *const module = placement->snapshot->module;
    if (placement->owners[object] != NO_INDEX) {
        return placement->owners[object];
    }
    VECTOR_PUSH(module->arena, module->globals,
                (Global){.type = module_instance_type(module, type)});
    return module->globals.count - 1;
}

static void write_object(Placement *placement, CodeWriter *writer, uint32_t object) {
    Snapshot *const snapshot = placement->snapshot;
    const Typed typed = typed_object(snapshot, object);
    const GlobalId home = make_home(placement, object, typed.id);
    writer->buffer.size = 0;
    writer->references.count = 0;
    if (typed.type->kind == KIND_ARRAY && typed.object->length != 0) {
        encode_array(placement, writer, object, home);
    } else {
        encode_cell_by_cell(placement, writer, object);
    }
    snapshot->module->globals.items[home].initializer = snapshot_finish_code(snapshot, writer);
    snapshot->homes[object] = home;
    VECTOR_PUSH(snapshot->module->arena, placement->order, home);

    for (uint32_t next = placement->first_waiters[object]; next != NO_INDEX;) {
        const Waiter waiter = placement->waiters.items[next];
        if (--placement->waiting_for[waiter.object] == 0) {
            VECTOR_PUSH(snapshot->scratch, placement->ready, waiter.object);
        }
        next = waiter.next;
    }
}

static void wait_for(Placement *placement, uint32_t object, ValueType type, Value value) {
    if (value_is_object(type, value)) {
        uint32_t *const first = &placement->first_waiters[handle_number(value.low)];
        VECTOR_PUSH(placement->snapshot->scratch, placement->waiters, (Waiter){object, *first});
        *first = placement->waiters.count - 1;
        placement->waiting_for[object]++;
    }
}

static void note_dependencies(Placement *placement, uint32_t object) {
    Arena *const scratch = placement->snapshot->scratch;
    const Typed typed = typed_object(placement->snapshot, object);
    wait_for(placement, object, typed.type->descriptor, (Value){typed.object->descriptor, 0});
    for (uint32_t cell = 0; cell < reference_cells(typed); cell++) {
        wait_for(placement, object, cell_type(typed, cell), object_get(typed.object, cell));
    }
    if (placement->waiting_for[object] == 0) {
        VECTOR_PUSH(scratch, placement->ready, object);
    }
}

// An immutable global of exactly an object's type needs no second global beside it.
static void find_owners(const Placement *placement) {
    const Snapshot *const snapshot = placement->snapshot;
    for (GlobalId id = snapshot->module->globals.count; id-- > 0;) {
        const GlobalInstance *const global = snapshot->instance->globals[id];
        if (!global->is_mutable && value_is_object(global->type, global->value)) {
            const Object *const object = store_object(snapshot->instance->store, global->value.low);
            if (global->type == module_instance_type(snapshot->module, object->type)) {
                placement->owners[handle_number(global->value.low)] = id;
            }
        }
    }
}

static void write_in_order(Placement *placement) {
    const Snapshot *const snapshot = placement->snapshot;
    CodeWriter writer = code_writer_make(snapshot->scratch);
    uint32_t next_ready = 0;
    for (uint32_t oldest = 0; placement->order.count < snapshot->reached.count;) {
        const uint32_t object =
            next_ready < placement->ready.count ? placement->ready.items[next_ready++] : oldest++;
        if (snapshot->is_reached[object] && snapshot->homes[object] == NO_INDEX) {
            write_object(placement, &writer, object);
        }
    }
}

static void complete_cell(Snapshot *snapshot, uint32_t object, uint32_t cell) {
    const Typed typed = typed_object(snapshot, object);
    const bool is_struct = typed.type->kind == KIND_STRUCT;
    CodeWriter *const writer = snapshot_start_statement(snapshot);
    encode_indexed(writer, OP_GLOBAL_GET, snapshot->homes[object]);
    if (!is_struct) {
        encode_i32(snapshot, writer, cell);
    }
    snapshot_encode(snapshot, writer, cell_type(typed, cell), object_get(typed.object, cell));
    encode_instruction(writer, &(Instruction){.opcode = is_struct ? OP_STRUCT_SET : OP_ARRAY_SET,
                                              .index = typed.id,
                                              .second = is_struct ? cell : 0});
}

// The homes come first: they refer only to each other.
static void order_globals(Placement *placement, uint32_t old_count) {
    const Snapshot *const snapshot = placement->snapshot;
    Module *const module = snapshot->module;
    for (uint32_t i = 0; i < old_count; i++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, i);
        const GlobalInstance *const global = snapshot->instance->globals[id];
        if (!value_is_object(global->type, global->value) ||
            snapshot->homes[handle_number(global->value.low)] != id) {
            VECTOR_PUSH(module->arena, placement->order, id);
        }
    }
    module->order[SPACE_GLOBAL] = placement->order;
}

void snapshot_write_objects(Snapshot *snapshot) {
    if (snapshot->reached.count == 0) {
        return;
    }
    const uint32_t global_count = snapshot->module->globals.count;
    const uint32_t count = snapshot->instance->store->objects.count;
    Placement placement = {.snapshot = snapshot,
                           .owners = ARENA_ONES(snapshot->scratch, GlobalId, count),
                           .waiting_for = ARENA_ZEROS(snapshot->scratch, uint32_t, count),
                           .first_waiters = ARENA_ONES(snapshot->scratch, uint32_t, count)};
    find_owners(&placement);
    for (uint32_t i = 0; i < snapshot->reached.count; i++) {
        note_dependencies(&placement, snapshot->reached.items[i]);
    }
    write_in_order(&placement);
    order_globals(&placement, global_count);
    for (uint32_t i = 0; i < placement.incomplete.count; i += 2) {
        complete_cell(snapshot, placement.incomplete.items[i], placement.incomplete.items[i + 1]);
    }
}
