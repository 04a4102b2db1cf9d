#include "link/slots.h"

#include <inttypes.h>

#include "analysis/tables.h"
#include "binary/reader.h"
#include "code/entities.h"
#include "code/expression.h"

static TableId find_llvm_table(const Module *module) {
    static const char name[] = "__indirect_function_table";
    TableId id = find_exported(module, SPACE_TABLE, name);
    id = id != NO_INDEX ? id : find_imported(module, SPACE_TABLE, "env", name);
    return id != NO_INDEX && module->tables.items[id].element_type == TYPE_FUNCREF ? id : NO_INDEX;
}

static Limits *limits_of(const SlotTable *slots) {
    return &slots->module->tables.items[slots->table].limits;
}

// How many active segments the table has, and the last of them.
static uint32_t find_segments(const SlotTable *slots, ElementSegment **last) {
    uint32_t count = 0;
    for (ElementId id = 0; id < slots->module->elements.count; id++) {
        ElementSegment *const segment = &slots->module->elements.items[id];
        if (segment->mode == SEGMENT_ACTIVE && segment->table == slots->table) {
            *last = segment;
            count++;
        }
    }
    return count;
}

// The host chooses where such a segment goes, which could be where the new slots are.
static void refuse_floating_segments(const SlotTable *slots) {
    const Module *const module = slots->module;
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        uint64_t start;
        if (segment->mode == SEGMENT_ACTIVE && segment->table == slots->table &&
            !expression_gives_integer(module, &segment->offset, &start, module->arena->failure)) {
            fail(module->arena->failure,
                 "no slot of the imported table is sure to be free: a segment's offset is neither "
                 "a constant nor env.__table_base");
        }
    }
}

// A shared library owns only the stretch of the table that starts at its base.
static void find_layout(SlotTable *slots) {
    const Module *const module = slots->module;
    Failure *const failure = module->arena->failure;
    ElementSegment *segment = NULL;
    const uint32_t count = find_segments(slots, &segment);
    if (module->tables.items[slots->table].entity.imported) {
        slots->base = find_imported(module, SPACE_GLOBAL, "env", "__table_base");
        if (slots->base == NO_INDEX) {
            refuse_floating_segments(slots);
        }
    }
    uint64_t start = 0;
    if (slots->base == NO_INDEX) {
        slots->first_added = limits_of(slots)->minimum;
        if (count == 1 &&
            expression_places_within(module, &segment->offset, segment->items.count,
                                     slots->first_added, &start) &&
            slots->first_added < NO_INDEX) {
            slots->fixed = segment;
            slots->fixed_start = (uint32_t)start;
        }
        return;
    }
    if (count != 0) {
        const Instruction offset = expression_sole_instruction(&segment->offset, failure);
        if (count != 1 || offset.opcode != OP_GLOBAL_GET || offset.index != slots->base ||
            type_names_id(segment->type)) {
            fail(failure, "the module imports __table_base, so its table must have one segment, "
                          "which starts there and takes any function");
        }
        slots->first_added = segment->items.count;
        slots->fixed = slots->open = segment;
    }
    if (module->globals.items[slots->base].is_mutable ||
        module->globals.items[slots->base].type != limits_of(slots)->address_type) {
        fail(failure, "__table_base must be a constant of the table's address type");
    }
}

SlotTable slot_table_choose(Module *module, bool may_add_table) {
    SlotTable slots = slot_table_in(module, find_llvm_table(module), NO_INDEX);
    const bool is_llvm = slots.table != NO_INDEX;
    if (!is_llvm && (may_add_table || module->tables.count == 0)) {
        return slots;
    }
    slots.table = is_llvm ? slots.table : 0;
    find_layout(&slots);
    // LLVM's slots are the addresses of functions, so no host changes them.
    TableUsage usage = table_usage_of(module)[slots.table];
    usage.is_shared &= !is_llvm;
    slots.fixed = table_is_exposed(usage) ? NULL : slots.fixed;
    return slots;
}

uint32_t slot_table_add(SlotTable *slots) {
    Module *const module = slots->module;
    if (slots->table == NO_INDEX) {
        slots->table = module->tables.count;
        module->used_features |= slots->table != 0 ? FEATURE_REFERENCE_TYPES : 0;
        VECTOR_PUSH(module->arena, module->tables,
                    (Table){.element_type = TYPE_FUNCREF,
                            .limits = {.has_maximum = true, .address_type = TYPE_I32}});
    }
    if (limits_of(slots)->minimum >= (uint64_t)INT32_MAX - slots->added_count) {
        fail(module->arena->failure, "the table has no room for more slots");
    }
    return (uint32_t)slots->first_added + slots->added_count++;
}

// The first subsection of `dylink.0` has the size and alignment of the memory, then of the table.
static void claim_more_slots(Module *module, CustomSection *dylink, uint32_t count) {
    enum { MEMORY_INFO = 1, TABLE_SIZE = 2, FIELD_COUNT = 4 };
    Reader section = reader_make(dylink->contents, module->arena->failure);
    if (read_byte(&section) != MEMORY_INFO) {
        fail(section.failure, "the dylink.0 section does not start with the size of the table");
    }
    Reader old = reader_make(read_sized_bytes(&section), section.failure);
    Buffer fields = {.arena = module->arena};
    for (uint32_t field = 0; field < FIELD_COUNT; field++) {
        write_unsigned(&fields, read_unsigned(&old, 64) + (field == TABLE_SIZE ? count : 0));
    }
    Buffer contents = {.arena = module->arena};
    buffer_append_byte(&contents, MEMORY_INFO);
    write_unsigned(&contents, fields.size);
    buffer_append(&contents, buffer_bytes(&fields));
    buffer_append(&contents, read_bytes(&section, reader_remaining(&section)));
    dylink->contents = buffer_bytes(&contents);
}

void slot_table_finish(const SlotTable *slots) {
    if (slots->added_count == 0) {
        return;
    }
    Module *const module = slots->module;
    Limits *const limits = limits_of(slots);
    const uint64_t most = limits->address_type == TYPE_I32 ? UINT32_MAX : UINT64_MAX;
    limits->minimum += slots->added_count;
    limits->maximum =
        limits->maximum < most - slots->added_count ? limits->maximum + slots->added_count : most;
    for (uint32_t i = 0; slots->base != NO_INDEX && i < module->custom_sections.count; i++) {
        if (bytes_is(module->custom_sections.items[i].name, "dylink.0")) {
            claim_more_slots(module, &module->custom_sections.items[i], slots->added_count);
        }
    }
}

static void emit_index(CodeWriter *writer, const SlotTable *slots, uint32_t slot) {
    const ValueType type = limits_of(slots)->address_type;
    if (slots->base == NO_INDEX) {
        EMIT(writer, INTEGER(type, slot));
    } else if (slot == 0) {
        EMIT(writer, OP_WITH(GLOBAL_GET, slots->base));
    } else {
        EMIT(writer, OP_WITH(GLOBAL_GET, slots->base), INTEGER(type, slot), INTEGER_OP(type, ADD));
    }
}

void slot_emit_call(CodeWriter *writer, const SlotTable *slots, uint32_t slot, TypeId type,
                    bool is_tail_call) {
    emit_index(writer, slots, slot);
    EMIT(writer, ((Instruction){.opcode = is_tail_call ? OP_RETURN_CALL_INDIRECT : OP_CALL_INDIRECT,
                                .index = type,
                                .second = slots->table}));
}

// An empty one. The pointer lasts until the next.
static ElementSegment *add_active_segment(const SlotTable *slots, uint32_t slot) {
    assert(slots->base == NO_INDEX || slot == 0);
    Module *const module = slots->module;
    CodeWriter offset = code_writer_make(module->arena);
    emit_index(&offset, slots, slot);
    const ElementSegment segment = {.mode = SEGMENT_ACTIVE,
                                    .type = TYPE_FUNCREF,
                                    .table = slots->table,
                                    .offset = body_finish(module, &offset)};
    VECTOR_PUSH(module->arena, module->elements, segment);
    return &VECTOR_LAST(module->elements);
}

void slot_table_preset(SlotTable *slots, FunctionId function) {
    if (slots->open == NULL) {
        slots->open = add_active_segment(slots, (uint32_t)slots->first_added);
    }
    VECTOR_PUSH(slots->module->arena, slots->open->items, (ElementItem){.function = function});
}

// How many consecutive slots the keys start with.
static uint32_t run_length(const SortKey *keys, uint32_t count) {
    uint32_t length = 1;
    while (length < count && sort_key_rank(keys[length]) == sort_key_rank(keys[0]) + length) {
        length++;
    }
    return length;
}

static void add_items(Module *module, ElementSegment *segment, const SortKey *keys,
                      uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        VECTOR_PUSH(module->arena, segment->items, (ElementItem){.function = sort_key_id(keys[i])});
    }
}

// An active segment could start past the base only with extended constants, which toolchains do not
// enable.
static void overwrite_at_start(const SlotTable *slots, const SortKey *keys, uint32_t count) {
    Module *const module = slots->module;
    const Instruction copy = {
        .opcode = OP_TABLE_INIT, .index = module->elements.count, .second = slots->table};
    VECTOR_PUSH(module->arena, module->elements,
                (ElementSegment){.mode = SEGMENT_PASSIVE, .type = TYPE_FUNCREF});
    add_items(module, &VECTOR_LAST(module->elements), keys, count);
    CodeWriter body = body_start(module, NO_TYPES);
    for (uint32_t i = 0, length = 0; i < count; i += length) {
        length = run_length(keys + i, count - i);
        emit_index(&body, slots, sort_key_rank(keys[i]));
        EMIT(&body, INTEGER(TYPE_I32, i), INTEGER(TYPE_I32, length), copy);
    }
    module->start = add_function(module, bytes_of("overwrite_slots"),
                                 module_intern_signature(module, NO_TYPES, NO_TYPES), &body);
    module->used_features |= FEATURE_BULK_MEMORY;
}

void slots_overwrite(const SlotTable *slots, const SortKey *keys, uint32_t count) {
    if (slots->base != NO_INDEX) {
        overwrite_at_start(slots, keys, count);
        return;
    }
    for (uint32_t i = 0, length = 0; i < count; i += length) {
        length = run_length(keys + i, count - i);
        add_items(slots->module, add_active_segment(slots, sort_key_rank(keys[i])), keys + i,
                  length);
    }
}

void set_initial_table_size(Module *module, uint64_t size) {
    Failure *const failure = module->arena->failure;
    if (module->tables.count == 0) {
        fail(failure, "--initial-table is given, but the module has no table");
    }
    const TableId llvm = find_llvm_table(module);
    Limits *const limits = &module->tables.items[llvm != NO_INDEX ? llvm : 0].limits;
    if (size < limits->minimum) {
        fail(failure, "--initial-table=%" PRIu64 " is too small: the table needs %" PRIu64 " slots",
             size, limits->minimum);
    }
    limits->minimum = size;
    limits->maximum = limits->maximum > size ? limits->maximum : size;
}
