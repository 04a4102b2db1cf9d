// Turns an indirect call through a constant slot of an unchanging table into a direct call, or into
// the trap that it would cause.
#include "analysis/exposure.h"
#include "code/cursor.h"
#include "code/splice.h"
#include "passes/registry.h"
#include "wasm/subtyping.h"

// What a slot holds, if not a FunctionId.
#define HOLDS_NULL (NO_INDEX - 1)
#define HOLDS_UNKNOWN NO_INDEX

typedef struct TableSlot {
    uint64_t index;
    TableId table;
    FunctionId function;
} TableSlot;

typedef struct Directizer {
    Module *module;
    const PassRun *run;
    Arena *arena;
    BitSet changing; // The tables that the host or the code may write.
    BitSet unknown;  // Those of which no slot is known.
    VECTOR(TableSlot) slots;
    HashTable places; // Indices into `slots`.
} Directizer;

// What the tables hold

static void find_written_tables(const Directizer *directizer, const Code *body) {
    for (uint32_t i = 0; i < body->reference_count; i++) {
        if (body->references[i].use == USE_TABLE_WRITE) {
            bit_set_add(directizer->changing, body->references[i].id);
        }
    }
}

// Returns NULL if no segment fills the slot, and then the probe is ready to add it.
static TableSlot *find_slot(const Directizer *directizer, HashTable *places, TableId table,
                            uint64_t index, HashProbe *probe) {
    *probe = hash_table_probe(places, hash_mix(hash_mix(0, table), index));
    for (uint32_t id; hash_probe_next(probe, &id);) {
        TableSlot *const slot = &directizer->slots.items[id];
        if (slot->table == table && slot->index == index) {
            return slot;
        }
    }
    return NULL;
}

static FunctionId value_of(const Code *expression, Failure *failure) {
    const Instruction value = sole_instruction(expression, failure);
    if (value.opcode == OP_REF_FUNC) {
        return value.index;
    }
    return value.opcode == OP_REF_NULL ? HOLDS_NULL : HOLDS_UNKNOWN;
}

static void apply_segment(Directizer *directizer, const ElementSegment *segment, uint64_t offset) {
    for (uint32_t i = 0; i < segment->items.count; i++) {
        const ElementItem item = segment->items.items[i];
        const FunctionId function = item.expression != NULL
                                        ? value_of(item.expression, directizer->arena->failure)
                                        : item.function;
        HashProbe probe;
        TableSlot *const slot =
            find_slot(directizer, &directizer->places, segment->table, offset + i, &probe);
        if (slot != NULL) {
            slot->function = function;
        } else {
            hash_probe_insert(&probe, directizer->slots.count);
            VECTOR_PUSH(directizer->arena, directizer->slots,
                        (TableSlot){offset + i, segment->table, function});
        }
    }
}

// A segment that does not fit ends the instantiation. Functions that are in an imported table by
// then can still be called, and find the later segments missing.
static void apply_segments(Directizer *directizer) {
    const Module *const module = directizer->module;
    bool has_escaped = false;
    bool may_have_stopped = false;
    for (uint32_t position = 0; position < module->elements.count; position++) {
        const ElementSegment *const segment =
            &module->elements.items[module_id_at(module, SPACE_ELEMENT, position)];
        if (segment->entity.removed || segment->mode != SEGMENT_ACTIVE) {
            continue;
        }
        const Table *const table = &module->tables.items[segment->table];
        const Instruction offset = sole_instruction(&segment->offset, directizer->arena->failure);
        const bool fits = instruction_is_integer(&offset) && offset.bits <= table->limits.minimum &&
                          segment->items.count <= table->limits.minimum - offset.bits;
        may_have_stopped |= has_escaped && !fits;
        has_escaped |= table->entity.imported;
        if (!fits || may_have_stopped) {
            bit_set_add(directizer->unknown, segment->table);
        } else if (!bit_set_has(directizer->unknown, segment->table)) {
            apply_segment(directizer, segment, offset.bits);
        }
    }
}

// Of a table that changes, only the functions that segments put there are promised to stay.
static FunctionId slot_contents(const Directizer *directizer, TableId id, uint64_t index,
                                Failure *failure) {
    HashTable places = directizer->places;
    HashProbe probe;
    const TableSlot *const slot = find_slot(directizer, &places, id, index, &probe);
    if (bit_set_has(directizer->changing, id)) {
        return slot != NULL && slot->function != HOLDS_NULL ? slot->function : HOLDS_UNKNOWN;
    }
    if (slot != NULL) {
        return slot->function;
    }
    const Table *const table = &directizer->module->tables.items[id];
    return index < table->limits.minimum && table->initializer.bytes.size != 0
               ? value_of(&table->initializer, failure)
               : HOLDS_NULL;
}

// The calls

// Whether the bytes before an offset could be an integer constant. Few are, so few need decoding.
static bool may_follow_integer(const Code *body, size_t offset) {
    const uint8_t *const bytes = body->bytes.data;
    size_t start = offset - 1;
    while (start > 1 && bytes[start - 1] >= 0x80) {
        start--;
    }
    return start > 0 && (bytes[start - 1] == instruction_table[OP_I32_CONST].encoding ||
                         bytes[start - 1] == instruction_table[OP_I64_CONST].encoding);
}

// What can stand for the call, or a `nop` if nothing can.
static Instruction resolve(const Module *module, FunctionId callee, TypeId type, bool is_tail) {
    if (callee == HOLDS_UNKNOWN) {
        return (Instruction){.opcode = OP_NOP};
    }
    if (callee == HOLDS_NULL) {
        return (Instruction){.opcode = OP_UNREACHABLE};
    }
    const Function *const function = &module->functions.items[callee];
    if (heap_is_subtype(module, function->type, type)) {
        return (Instruction){.opcode = is_tail ? OP_RETURN_CALL : OP_CALL, .index = callee};
    }
    // The host may supply a function of a subtype.
    const bool may_match =
        function->entity.imported && heap_is_subtype(module, type, function->type);
    return (Instruction){.opcode = may_match ? OP_NOP : OP_UNREACHABLE};
}

static void directize_body(void *state, Worker *worker, FunctionId function) {
    const Directizer *const directizer = state;
    Splice splice = splice_body(&directizer->module->functions.items[function], &worker->scratch);
    const Code *const body = splice.code;
    for (uint32_t i = 1; i < body->reference_count; i++) {
        const Reference table = body->references[i];
        const Reference type = body->references[i - 1];
        if (table.use != USE_TABLE_CALL || bit_set_has(directizer->unknown, table.id) ||
            !may_follow_integer(body, anchor_start(type))) {
            continue;
        }
        const Predecessor index = anchor_predecessor(body, i - 1, &worker->failure);
        if (!instruction_is_integer(&index.instruction)) {
            continue;
        }
        const FunctionId callee =
            slot_contents(directizer, table.id, index.instruction.bits, &worker->failure);
        const Instruction direct =
            resolve(directizer->module, callee, type.id, type.use == USE_RETURN_CALL_INDIRECT);
        if (direct.opcode == OP_NOP || !pass_may_rewrite(directizer->run)) {
            continue;
        }
        const size_t end = anchor_end(body, type, &worker->failure);
        if (direct.opcode == OP_UNREACHABLE) {
            splice_trap(&splice, index.start, end);
        } else {
            splice_put(&splice, index.start, end, direct);
        }
    }
    splice_finish(&splice, &worker->bodies);
}

// Returns whether anything is known of any table.
static bool find_unknown_tables(const Directizer *directizer) {
    const Module *const module = directizer->module;
    bool knows_any = false;
    for (TableId id = 0; id < module->tables.count; id++) {
        if (module->tables.items[id].entity.removed ||
            (bit_set_has(directizer->changing, id) &&
             pass_shared_argument(directizer->run->options,
                                  "directize-initial-contents-immutable") == NULL)) {
            bit_set_add(directizer->unknown, id);
        } else {
            knows_any = true;
        }
    }
    return knows_any;
}

static void directize(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    Directizer directizer = {module,
                             run,
                             arena,
                             host_tables(module, arena),
                             bit_set_make(arena, module->tables.count),
                             .places = hash_table_make(arena, 0)};
    if (!find_unknown_tables(&directizer)) {
        return;
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            find_written_tables(&directizer, &module->functions.items[id].body);
        }
    }
    if (find_unknown_tables(&directizer)) {
        VECTOR_RESERVE(arena, directizer.slots, 64);
        apply_segments(&directizer);
        module_for_each_body(module, directize_body, &directizer);
    }
}

const Pass directize_pass = {
    .name = "directize",
    .summary = "Call directly what a constant slot of an unchanging table holds",
    .run_module = directize,
};
