// Maps ranges of old code to new code.
//
// The new code of a function is a row of runs, each with the old address that it came from. A tree
// over the row knows the least and the greatest of those under each node, so a search passes at
// once over whatever is wholly inside its range or wholly outside. Most code keeps its order.
#include "binary/decode.h"
#include "debuginfo/dwarf/model.h"
#include "support/bits.h"
#include "support/sort.h"

struct RunBounds {
    uint32_t least;
    uint32_t greatest;
    bool has_gap; // Some run has no old address.
};

// If a label's instruction is gone, one of this many after it may stand in.
enum { LABEL_REACH = 64 };

// Many scopes, each in many pieces, would be quadratic. Past the budget, only whole functions are
// mapped.
enum { FREE_WORK = 1 << 20, WORK_PER_RUN = 256, WORK_PER_SEARCH = 256 };

// Whether an instruction without an origin just leads on to the next, and so can share its place.
static bool is_glue(Opcode opcode) {
    return opcode == OP_BLOCK || opcode == OP_LOOP || opcode == OP_END || opcode == OP_DROP ||
           instruction_names(opcode, SPACE_LOCAL) || opcode == OP_I32_CONST ||
           opcode == OP_I64_CONST;
}

// The old instructions from the one that holds `address`, up to so many of them.
static AddressRange old_instructions(const OldFunction *function, uint32_t address,
                                     uint32_t count) {
    const Landmark *const landmarks = function->provenance->landmarks;
    const uint32_t start = function->body.start;
    const uint32_t after =
        address >= start ? provenance_count_up_to(function->provenance, address - start) : 0;
    const uint32_t last = after + count - 1;
    return (AddressRange){start + (after != 0 ? landmarks[after - 1].offset : 0),
                          last < function->provenance->landmark_count
                              ? start + landmarks[last].offset
                              : function->body.end};
}

// An `else` has no origin, and would split every range that passes it. It shares the place of the
// instruction before it; but after the write of a local, what holds is what held after that.
static uint32_t address_of_else(const OldFunction *old, Opcode previous, uint32_t address) {
    const bool is_own = old->body.start < address && address < old->body.end;
    const bool writes = previous == OP_LOCAL_SET || previous == OP_LOCAL_TEE;
    return is_own && writes ? old_instructions(old, address, 1).end : address;
}

static void find_runs(const AddressMap *map, const OldFunction *old, NewFunction *function,
                      Worker *worker) {
    PatchCursor cursor = layout_cursor(&map->layout, function->placed);
    const uint32_t start = function->placed->start;
    OriginCursor origins = {.code = cursor.code};
    Reader reader = reader_make(cursor.code->bytes, &worker->failure);
    CodeRun *const runs = ARENA_ARRAY(&worker->scratch, CodeRun, cursor.code->bytes.size + 1);
    runs[0] = (CodeRun){start, old->body.start, 0};
    uint32_t count = 1;
    uint32_t address = 0; // Of the first instruction that is in no run yet, or 0.
    Instruction instruction = {.opcode = OP_NOP};
    for (decode_local_count(&reader); !reader_at_end(&reader);) {
        const uint32_t own = start + patch_cursor_advance(&cursor, reader_offset(&reader));
        const Origin origin = origin_cursor_advance(&origins, reader.next) & ~ORIGIN_INVERTED;
        const Opcode previous = instruction.opcode;
        decode_instruction(&reader, &instruction);
        address = address != 0 ? address : own;
        if (origin == NO_ORIGIN && is_glue(instruction.opcode) && !reader_at_end(&reader)) {
            continue;
        }
        uint32_t old_address = origin != NO_ORIGIN ? origin - map->dwarf->code_origin : 0;
        if (origin == NO_ORIGIN && instruction.opcode == OP_ELSE && address == own) {
            old_address = address_of_else(old, previous, runs[count - 1].old_address);
        }
        if (runs[count - 1].old_address != old_address || runs[count - 1].call != 0) {
            runs[count++] = (CodeRun){address, old_address, 0};
        }
        runs[count - 1].call = opcode_calls(instruction.opcode) ? own : 0;
        address = 0;
    }
    runs[count] = (CodeRun){.address = start + function->placed->size};
    function->runs = ARENA_COPY(&worker->lasting, CodeRun, runs, count + 1);
    function->run_count = count;
}

static void find_bounds(NewFunction *function, Arena *arena) {
    const uint32_t leaves = 1U << bit_length(function->run_count - 1);
    RunBounds *const bounds = ARENA_ARRAY(arena, RunBounds, (size_t)2 * leaves);
    for (uint32_t i = 0; i < leaves; i++) {
        const uint32_t old = i < function->run_count ? function->runs[i].old_address : 0;
        bounds[leaves + i] = (RunBounds){old != 0 ? old : UINT32_MAX, old, old == 0};
    }
    for (size_t node = leaves; --node > 0;) {
        const RunBounds left = bounds[2 * node];
        const RunBounds right = bounds[2 * node + 1];
        bounds[node] =
            (RunBounds){min_u32(left.least, right.least), max_u32(left.greatest, right.greatest),
                        left.has_gap || right.has_gap};
    }
    function->bounds = bounds;
    function->leaf_count = leaves;
    function->work_left = FREE_WORK + (int64_t)WORK_PER_RUN * function->run_count;
}

static void map_function(void *state, Worker *worker, uint32_t index) {
    const AddressMap *const map = state;
    NewFunction *const function = &map->functions[index];
    if (function->placed != NULL) {
        find_runs(map, &map->dwarf->functions.items[index], function, worker);
        find_bounds(function, &worker->lasting);
        operands_follow(map, index, worker);
    }
}

AddressMap address_map_make(const Dwarf *dwarf, CodeLayout layout, Arena *arena) {
    AddressMap map = {dwarf, layout, ARENA_ZEROS(arena, NewFunction, dwarf->functions.count),
                      ARENA_ZEROS(arena, OperandPlaces, dwarf->spans.count)};
    for (const PlacedBody *body = layout.bodies; body != layout.bodies + layout.count; body++) {
        const Function *const function = &dwarf->module->functions.items[body->function];
        const uint32_t index =
            old_function_at(dwarf, (uint64_t)function->origin - dwarf->code_origin);
        // A pass may leave a stub in a function's place, and move its code to a copy.
        if (index != NO_INDEX &&
            (map.functions[index].placed == NULL || map.functions[index].provenance == NULL)) {
            map.functions[index] = (NewFunction){body, .provenance = function->body.provenance};
        }
    }
    context_run(dwarf->module->context, dwarf->functions.count, NULL, map_function, &map);
    return map;
}

static void append_range(AddressRanges *ranges, AddressRange range, Arena *arena) {
    if (ranges->count != 0 && VECTOR_LAST(*ranges).end == range.start) {
        VECTOR_LAST(*ranges).end = range.end;
    } else {
        VECTOR_PUSH(arena, *ranges, range);
    }
}

void address_map_range(const AddressMap *map, uint32_t index, AddressRange old,
                       AddressRanges *ranges, Arena *arena) {
    NewFunction *const function = &map->functions[index];
    const AddressRange body = map->dwarf->functions.items[index].body;
    const CodeRun *const runs = function->runs;
    if (function->placed == NULL) {
        return;
    }
    if (old.start == body.start && old.end == body.end) {
        append_range(ranges, (AddressRange){runs[0].address, runs[function->run_count].address},
                     arena);
        return;
    }
    if (function->work_left < 0) {
        return;
    }
    function->work_left += WORK_PER_SEARCH;
    for (uint32_t node = 1, width = function->leaf_count, first = 0; first < function->run_count;) {
        const RunBounds bounds = function->bounds[node];
        function->work_left--;
        if (!bounds.has_gap && old.start <= bounds.least && bounds.greatest < old.end) {
            append_range(ranges, (AddressRange){runs[first].address, runs[first + width].address},
                         arena);
        } else if (old.start <= bounds.greatest && bounds.least < old.end) {
            node *= 2;
            width /= 2;
            continue;
        }
        first += width;
        for (node++; node % 2 == 0; node /= 2) {
            width *= 2;
        }
    }
}

uint64_t address_map_site(const AddressMap *map, const AddressSite *site, Arena *scratch) {
    if (site->function == NO_INDEX) {
        return TOMBSTONE;
    }
    const OldFunction *const old = &map->dwarf->functions.items[site->function];
    const NewFunction *const function = &map->functions[site->function];
    const uint32_t reach = site->kind == SITE_LABEL ? LABEL_REACH : 1;
    AddressRanges ranges = {0};
    for (uint32_t count = 1; count <= reach && ranges.count == 0; count *= 2) {
        address_map_range(map, site->function, old_instructions(old, site->address, count), &ranges,
                          scratch);
    }
    for (uint32_t i = 0; i < ranges.count; i++) {
        if (site->kind == SITE_LABEL) {
            return ranges.items[i].start;
        }
        const CodeRun *run =
            function->runs +
            SORTED_COUNT_UP_TO(function->runs, function->run_count, ranges.items[i].start) - 1;
        for (; run->address < ranges.items[i].end; run++) {
            if (run->call != 0) {
                return site->kind == SITE_CALL ? run->call : run[1].address;
            }
        }
    }
    return TOMBSTONE;
}
