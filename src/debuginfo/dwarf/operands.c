// Finds a value of the old operand stack on the new one.
//
// A variable that is used once, soon after it is made, has no other home. The stack is run
// symbolically on both sides, with a hash for each value: of its origin if it has effects, of the
// write that it sees if it reads a watched local, and otherwise of its operator and operands. Where
// the new stack has the same hash, it has the same value. Nothing is known across a merge of paths.
#include "binary/decode.h"
#include "debuginfo/dwarf/model.h"
#include "support/bits.h"
#include "support/sort.h"
#include "wasm/signature.h"

enum { UNKNOWN = 0 };

// How far down a stack a value is looked for, and over how many instructions.
enum { DEEPEST_SEARCH = 32, LONGEST_SEARCH = 256 };

// The stack at each instruction is a list of slots, which later ones share. Heights may be skipped.
typedef struct Slot {
    uint64_t value;
    uint32_t height; // Of the stack, with it on top.
    uint32_t below;
    uint32_t stretch; // Its value is known only until the next merge.
} Slot;

// The state before an instruction.
typedef struct Moment {
    uint32_t address;
    uint32_t top;
    uint32_t stretch;
} Moment;

typedef struct Local {
    uint64_t value;
    uint32_t stretch;
    uint64_t version; // Of a watched local: which it is, and its last write. Otherwise UNKNOWN.
} Local;

typedef struct Construct {
    uint32_t base;
    BlockType type;
} Construct;

typedef struct Machine {
    const Module *module;
    Arena *arena;
    VECTOR(Slot) slots;
    VECTOR(Moment) moments; // And one more, for the end.
    VECTOR(Construct) constructs;
    Local *locals;
    uint32_t top;
    uint32_t stretch;
} Machine;

static uint32_t height_of(const Machine *machine) {
    return machine->slots.items[machine->top].height;
}

static void push(Machine *machine, uint64_t value, uint32_t count) {
    if (count != 0) {
        const Slot slot = {value, height_of(machine) + count, machine->top, machine->stretch};
        machine->top = machine->slots.count;
        VECTOR_PUSH(machine->arena, machine->slots, slot);
    }
}

static void set_height(Machine *machine, uint32_t height) {
    while (height_of(machine) > height) {
        machine->top = machine->slots.items[machine->top].below;
    }
    push(machine, UNKNOWN, height - height_of(machine));
}

// Unreachable code may take more than there is.
static void drop(Machine *machine, uint32_t count) {
    const uint32_t base = VECTOR_LAST(machine->constructs).base;
    set_height(machine, height_of(machine) - min_u32(count, height_of(machine) - base));
}

static uint64_t value_in(const Slot *slot, uint32_t stretch) {
    return slot->stretch == stretch ? slot->value : UNKNOWN;
}

static uint64_t pop(Machine *machine) {
    const uint64_t value = value_in(&machine->slots.items[machine->top], machine->stretch);
    drop(machine, 1);
    return value;
}

static void run_local(Machine *machine, const Instruction *instruction, Origin origin) {
    Local *const local = &machine->locals[instruction->index];
    if (instruction->opcode != OP_LOCAL_GET) {
        local->value = pop(machine);
        local->stretch = machine->stretch;
        local->version = local->version != UNKNOWN ? hash_mix(OP_LOCAL_SET, origin) : UNKNOWN;
    }
    const bool is_known = local->stretch == machine->stretch && local->value != UNKNOWN;
    push(machine, is_known ? local->value : local->version, instruction->opcode != OP_LOCAL_SET);
}

static void run_arithmetic(Machine *machine, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const uint64_t seed =
        hash_mix(hash_mix(instruction->opcode, instruction->index), instruction->bits);
    bool is_known = info->immediate != IMMEDIATE_V128 && info->immediate != IMMEDIATE_SHUFFLE;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < info->operand_count; i++) {
        const uint64_t operand = pop(machine);
        is_known &= operand != UNKNOWN;
        sum += hash_mix(seed + ((info->traits & COMMUTES) != 0 ? 0 : i), operand);
    }
    push(machine, is_known ? hash_mix(seed, sum) : UNKNOWN, info->result != TYPE_NONE);
}

static void end_arm(Machine *machine, const Instruction *instruction) {
    const Module *const module = machine->module;
    const Construct construct = VECTOR_LAST(machine->constructs);
    uint32_t count = 0;
    if (instruction->opcode == OP_ELSE) {
        count = block_parameters(module, &construct.type).count;
    } else if (instruction->opcode == OP_CATCH) {
        count = module_tag_payload(module, instruction->index).count;
    } else if (instruction->opcode != OP_CATCH_ALL) {
        count = block_results(module, &construct.type).count;
        machine->constructs.count--;
    }
    machine->stretch++;
    set_height(machine, construct.base);
    push(machine, UNKNOWN, count);
}

static void open_construct(Machine *machine, const Instruction *instruction) {
    const uint32_t parameters = block_parameters(machine->module, &instruction->block_type).count;
    drop(machine, parameters + (instruction->opcode == OP_IF));
    VECTOR_PUSH(machine->arena, machine->constructs,
                (Construct){height_of(machine), instruction->block_type});
    machine->stretch += instruction->opcode == OP_LOOP;
    push(machine, UNKNOWN, parameters);
}

static void run_instruction(Machine *machine, const Instruction *instruction, Origin origin) {
    const Opcode opcode = instruction->opcode;
    const InstructionInfo *const info = &instruction_table[opcode];
    if (instruction_names(opcode, SPACE_LOCAL)) {
        run_local(machine, instruction, origin);
    } else if (opcode_opens_construct(opcode)) {
        open_construct(machine, instruction);
    } else if (opcode_ends_arm(opcode)) {
        end_arm(machine, instruction);
    } else if ((info->traits & ENDS_FLOW) != 0) {
        drop(machine, UINT32_MAX);
    } else if (opcode == OP_DROP || opcode == OP_BR_IF || opcode == OP_BR_ON_NON_NULL ||
               (opcode_branches_on_cast(opcode) && opcode_takes_descriptor(opcode))) {
        drop(machine, 1);
    } else if (opcode == OP_SELECT) {
        uint64_t value = OP_SELECT;
        for (uint32_t i = 0; i < 3; i++) {
            const uint64_t operand = pop(machine);
            value = value != UNKNOWN && operand != UNKNOWN ? hash_mix(value, operand) : UNKNOWN;
        }
        push(machine, value, 1);
    } else if (info->result != TYPE_DERIVED && (info->traits & EFFECTS & ~(Traits)TRAPS) == 0) {
        run_arithmetic(machine, instruction);
    } else if (opcode != OP_BR_ON_NULL && !opcode_branches_on_cast(opcode)) {
        Signature signature;
        instruction_signature(machine->module, instruction, TYPE_EXTERNREF, &signature);
        drop(machine, signature_operand_count(&signature));
        const bool is_known = origin != NO_ORIGIN && signature.results.count == 1;
        push(machine, is_known ? hash_mix(hash_mix(0, opcode), origin) : UNKNOWN,
             signature.results.count);
    }
}

static Machine run_body(const Module *module, FunctionId id, PatchCursor cursor, uint32_t start,
                        Arena *arena) {
    const Provenance *const provenance = cursor.code->provenance;
    Reader reader = reader_make(cursor.code->bytes, arena->failure);
    const uint32_t local_count =
        module_function_type(module, id)->parameters.count + decode_local_count(&reader);
    Machine machine = {module, arena, .locals = ARENA_ZEROS(arena, Local, local_count),
                       .stretch = 1};
    for (uint32_t i = 0; i < provenance->watched_count; i++) {
        const WatchedLocal watched = provenance->watched[i];
        if (watched.index < local_count) {
            machine.locals[watched.index].version =
                hash_mix(hash_mix(0, OP_LOCAL_GET), watched.input_index);
        }
    }
    VECTOR_RESERVE(arena, machine.moments, reader_remaining(&reader) + 1);
    VECTOR_PUSH(arena, machine.slots, (Slot){0});
    VECTOR_PUSH(arena, machine.constructs, (Construct){0, TYPE_NONE});
    for (OriginCursor origins = {.code = cursor.code};;) {
        const uint32_t address = start + patch_cursor_advance(&cursor, reader_offset(&reader));
        VECTOR_PUSH(arena, machine.moments, (Moment){address, machine.top, machine.stretch});
        if (reader_at_end(&reader)) {
            return machine;
        }
        const Origin origin = origin_cursor_advance(&origins, reader.next);
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        run_instruction(&machine, &instruction, origin);
    }
}

// The first at or after the address.
static const Moment *moment_from(const Machine *machine, uint32_t address) {
    return machine->moments.items +
           SORTED_COUNT_UP_TO(machine->moments.items, machine->moments.count - 1, address - 1);
}

// The slot that has this value, or else this height; or the bottom of the stack.
static const Slot *find_slot(const Machine *machine, const Moment *moment, uint64_t value,
                             uint32_t height) {
    const Slot *slot = &machine->slots.items[moment->top];
    for (uint32_t depth = 0; depth < DEEPEST_SEARCH && slot->height != 0; depth++) {
        if (value != UNKNOWN ? value_in(slot, moment->stretch) == value : slot->height == height) {
            return slot;
        }
        slot = &machine->slots.items[slot->below];
    }
    return machine->slots.items;
}

void operands_survey(Dwarf *dwarf, uint32_t function, Worker *worker) {
    const OldFunction *const old = &dwarf->functions.items[function];
    if (old->operand_spans.count == 0) {
        return;
    }
    const FunctionId id = dwarf->first_function + function;
    const Machine machine =
        run_body(dwarf->module, id, (PatchCursor){.code = &dwarf->module->functions.items[id].body},
                 old->body.start, &worker->scratch);
    for (uint32_t i = 0; i < old->operand_spans.count; i++) {
        ListSpan *const span = &dwarf->spans.items[old->operand_spans.items[i]];
        const Moment *const moment = moment_from(&machine, span->range.start);
        span->value =
            value_in(find_slot(&machine, moment, UNKNOWN, span->operand + 1), moment->stretch);
    }
}

static void follow_value(const Machine *machine, uint64_t value, AddressRange range,
                         OperandPlaces *places, Arena *arena) {
    const Moment *moment = moment_from(machine, range.start);
    for (uint32_t i = 0; i < LONGEST_SEARCH && moment->address < range.end; i++, moment++) {
        const uint32_t operand = find_slot(machine, moment, value, 0)->height - 1;
        if (places->count != 0 && VECTOR_LAST(*places).range.end == moment->address &&
            VECTOR_LAST(*places).operand == operand) {
            VECTOR_LAST(*places).range.end = moment[1].address;
        } else if (operand != NO_INDEX) {
            VECTOR_PUSH(arena, *places,
                        (OperandPlace){{moment->address, moment[1].address}, operand});
        }
    }
}

void operands_follow(const AddressMap *map, uint32_t function, Worker *worker) {
    const Dwarf *const dwarf = map->dwarf;
    const IndexVector spans = dwarf->functions.items[function].operand_spans;
    const PlacedBody *const placed = map->functions[function].placed;
    if (spans.count == 0 || !dwarf->follows_variables ||
        map->functions[function].provenance == NULL) {
        return;
    }
    const Machine machine =
        run_body(dwarf->module, placed->function, layout_cursor(&map->layout, placed),
                 placed->start, &worker->scratch);
    AddressRanges ranges = {0};
    for (uint32_t i = 0; i < spans.count; i++) {
        const ListSpan *const span = &dwarf->spans.items[spans.items[i]];
        ranges.count = 0;
        address_map_range(map, function, span->range, &ranges, &worker->scratch);
        for (uint32_t j = 0; span->value != UNKNOWN && j < ranges.count; j++) {
            follow_value(&machine, span->value, ranges.items[j], &map->operands[spans.items[i]],
                         &worker->lasting);
        }
    }
}
