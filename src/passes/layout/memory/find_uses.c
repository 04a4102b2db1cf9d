#include "code/constants.h"
#include "code/cursor.h"
#include "code/locals.h"
#include "passes/layout/memory/segment_uses.h"

// An integer constant, as an operand of what follows it.
typedef struct Operand {
    uint64_t value;
    size_t offset;
} Operand;

typedef struct Scan {
    const Module *module;
    uint32_t local_count;
    bool has_room_for_locals;
    Operand last[3];         // The latest first.
    uint32_t constant_count; // How many of them lead up to this instruction without a break.
} Scan;

static void classify_init(const Scan *scan, SegmentUse *use) {
    const DataSegment *const segment = &scan->module->data.items[use->segment];
    const uint64_t size = segment->mode == SEGMENT_PASSIVE ? segment->bytes.size : 0;
    if (scan->constant_count == 0) {
        return;
    }
    const uint64_t length = scan->last[0].value;
    const uint64_t start = scan->constant_count > 1 ? scan->last[1].value : 0;
    if (start + length > size) {
        use->kind = USE_TRAP;
        use->code.start = scan->last[scan->constant_count - 1].offset;
        return;
    }
    // Rewriting a copy takes memory.fill, and perhaps a local of each address type.
    if (scan->constant_count == 1 || !module_allows(scan->module, FEATURE_BULK_MEMORY_OPT) ||
        !scan->has_room_for_locals) {
        return;
    }
    const uint64_t room = memory_least_size(&scan->module->memories.items[use->memory]);
    use->kind = USE_COPY;
    use->range = (Span){start, start + length};
    use->destination = scan->last[2].value;
    use->is_placed =
        scan->constant_count == 3 && use->destination < room && length <= room - use->destination;
    use->code.start = scan->last[use->is_placed ? 2 : 1].offset;
}

static void classify_array(const Scan *scan, TypeId array, SegmentUse *use) {
    const uint32_t unit = storage_size(scan->module->types.items[array].fields.items[0]);
    const Span range = {scan->last[1].value, scan->last[1].value + scan->last[0].value * unit};
    if (scan->constant_count >= 2 &&
        range.end <= scan->module->data.items[use->segment].bytes.size) {
        use->array = array;
        use->range = range;
        use->code.start = scan->last[1].offset;
    }
}

static SegmentUse make_use(const Scan *scan, const Instruction *instruction, Span code) {
    const bool comes_first = instruction_names(instruction->opcode, SPACE_DATA);
    SegmentUse use = {.kind = instruction->opcode == OP_DATA_DROP ? USE_DROP : USE_OPAQUE,
                      .segment = comes_first ? instruction->index : (DataId)instruction->second,
                      .array = NO_INDEX,
                      .code = code,
                      .spare_local = scan->local_count};
    if (instruction->opcode == OP_MEMORY_INIT) {
        use.memory = (MemoryId)instruction->second;
        classify_init(scan, &use);
    } else if (instruction->opcode == OP_ARRAY_NEW_DATA) {
        classify_array(scan, instruction->index, &use);
    }
    return use;
}

typedef struct Search {
    const Module *module;
    BodyUses *uses;
} Search;

static void scan_body(void *state, Worker *worker, uint32_t function) {
    const Search *const search = state;
    const Code *const body = &search->module->functions.items[function].body;
    uint32_t count = 0;
    for (uint32_t i = 0; i < body->reference_count; i++) {
        count += body->references[i].use == USE_DATA;
    }
    if (count == 0) {
        return;
    }

    Scan scan = {.module = search->module,
                 .local_count = module_function_type(search->module, function)->parameters.count};
    const uint32_t declared = locals_count(body, &worker->failure);
    scan.has_room_for_locals = declared + 2 <= module_local_limit(search->module, scan.local_count);
    scan.local_count += declared;
    BodyUses uses = {ARENA_ARRAY(&worker->step, SegmentUse, count), 0};
    for (Cursor cursor = cursor_at_body(body, &worker->failure); uses.count < count;) {
        const Instruction instruction = cursor_read(&cursor);
        if (instruction_is_integer(&instruction)) {
            scan.last[2] = scan.last[1];
            scan.last[1] = scan.last[0];
            scan.last[0] = (Operand){instruction.bits, cursor.start};
            scan.constant_count = min_u32(scan.constant_count + 1, COUNT_OF(scan.last));
            continue;
        }
        const uint8_t *const spaces = instruction_table[instruction.opcode].spaces;
        if (spaces[0] == SPACE_DATA || spaces[1] == SPACE_DATA) {
            uses.items[uses.count++] =
                make_use(&scan, &instruction, (Span){cursor.start, cursor.end});
        }
        scan.constant_count = 0;
    }
    search->uses[function] = uses;
}

BodyUses *find_segment_uses(const Module *module, Arena *temporary) {
    Search search = {module, ARENA_ZEROS(temporary, BodyUses, module->functions.count)};
    if ((module->allowed_features & (FEATURE_BULK_MEMORY | FEATURE_GC)) != 0) {
        module_for_each_body(module, scan_body, &search);
    }
    return search.uses;
}
