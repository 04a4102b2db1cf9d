#include "check/trial.h"
#include "eval/memory.h"

enum { WORD = 4, LOW_MEMORY = 1024, ACCESS_COST = 3 };

static const char OUT_OF_BOUNDS[] = "out of bounds";

Value trial_read(Trial *trial, Place place) {
    const uint64_t key = state_key(&trial->state, place);
    const Cell *const cell = state_find(&trial->state, key);
    if (cell != NULL && cell->written != 0) {
        return cell->value;
    }
    if (!type_is_inhabited(place.type)) {
        store_stop(trial->store, OUTCOME_UNKNOWN, "no value has this type");
    }
    Value value = cell != NULL ? cell->value : state_draw(&trial->state, place.type, key);
    if (place.type != TYPE_V128) {
        value.high = journal_add(trial->journal,
                                 (Term){TERM_PLACE, {place.type}, .a = key, .value = value.low});
    }
    return value;
}

void trial_write(Trial *trial, Place place, Value value) {
    State *const state = &trial->state;
    const uint64_t key = state_key(state, place);
    store_charge_steps(trial->store, ACCESS_COST);
    state_write(state, state_cell(state, key, state_draw(state, place.type, key)), place, value);
}

// Globals and tables

static bool is_imported(const Trial *trial, const GlobalInstance *global) {
    return trial->instance.module->globals.items[global->id].entity.imported;
}

static Place place_of_global(const Trial *trial, const GlobalInstance *global) {
    const bool is_joined = trial->state.world->joins_imports && is_imported(trial, global);
    return (Place){REGION_GLOBALS, global->type, is_joined ? NO_INDEX : global->id, 0};
}

Value trial_get_global(Trial *trial, const GlobalInstance *global) {
    if (global->is_mutable) {
        return trial_read(trial, place_of_global(trial, global));
    }
    if (global->is_unknown) {
        store_stop(trial->store, OUTCOME_UNKNOWN, "a global that could not be made");
    }
    return value_from_constant(global->type, global->value);
}

void trial_set_global(Trial *trial, const GlobalInstance *global, Value value) {
    if (trial->journal != NULL) {
        trial->journal->has_written_import |= is_imported(trial, global);
    }
    trial_write(trial, place_of_global(trial, global), value);
}

// A table has a slot for every index.
void trial_use_table(Trial *trial, const Instruction *instruction, Value *operands) {
    if (instruction->opcode != OP_TABLE_GET && instruction->opcode != OP_TABLE_SET) {
        trial_abstract(trial, instruction, operands);
        return;
    }
    const TableInstance *const table = trial->instance.tables[instruction->index];
    const Place slot = {REGION_TABLES, table->element_type, table->id, operands[0].low};
    if (instruction->opcode == OP_TABLE_GET) {
        operands[0] = trial_read(trial, slot);
    } else {
        trial_write(trial, slot, operands[1]);
    }
}

// Memory

// The part of an access that lies in one word.
typedef struct Piece {
    uint64_t word;
    uint32_t offset;
    uint32_t size;
} Piece;

static Piece piece_at(uint64_t address, uint64_t left) {
    const uint32_t offset = (uint32_t)(address % WORD);
    return (Piece){address / WORD, offset, left < WORD - offset ? (uint32_t)left : WORD - offset};
}

static uint8_t piece_bytes(Piece piece) {
    return (uint8_t)(low_bits(piece.size) << piece.offset);
}

// Where pointers have 64 bits, their upper words are usually zero.
static uint64_t draw_word(const Trial *trial, MemoryId memory, uint64_t word, uint64_t key) {
    const bool is_upper =
        word % 2 != 0 &&
        trial->instance.memories[memory]->definition->limits.address_type == TYPE_I64;
    return is_upper && trial->state.world->wildness < WILDEST / 2
               ? 0
               : state_draw(&trial->state, TYPE_NONE, key).low;
}

uint64_t trial_base_word(Trial *trial, MemoryId memory, uint64_t word, uint64_t key) {
    const Cell *const cell = state_find(&trial->state, key);
    return cell != NULL ? cell->base.low : draw_word(trial, memory, word, key);
}

// The term of bytes that begin within the last store to a word: those of its value, and the rest.
static Value derive_from_store(Journal *journal, const Cell *cell, uint32_t offset, uint32_t size,
                               uint64_t bits) {
    const int32_t skipped = (int32_t)offset - cell->store_offset;
    if (journal == NULL || skipped < 0 || skipped >= cell->store_size) {
        return (Value){bits, NO_TERM};
    }
    Value value = {journal->terms.items[cell->value.high].value, cell->value.high};
    if (skipped != 0) {
        const Value shift = {8 * (uint64_t)skipped, NO_TERM};
        value = journal_derive(journal, OP_I64_SHR_U, value, shift, value.low >> shift.low);
    }
    const uint64_t mask = low_bits(8 * min_u32(size, cell->store_size - (uint32_t)skipped));
    if ((value.low & ~mask) != 0) {
        value =
            journal_derive(journal, OP_I64_AND, value, (Value){mask, NO_TERM}, value.low & mask);
    }
    return value.low == bits ? value
                             : journal_derive(journal, OP_I64_XOR, value,
                                              (Value){value.low ^ bits, NO_TERM}, bits);
}

// Up to eight bytes.
static Value load(Trial *trial, MemoryId memory, uint64_t address, uint32_t size) {
    const uint64_t prefix = memory_key(&trial->state, memory);
    const Cell *first = NULL;
    uint64_t bits = 0;
    for (uint32_t done = 0; done < size;) {
        const Piece piece = piece_at(address + done, size - done);
        const uint64_t key = scramble(prefix, piece.word);
        const Cell *const cell = state_find(&trial->state, key);
        const uint64_t word =
            cell != NULL ? cell->value.low : draw_word(trial, memory, piece.word, key);
        if (done == 0 && cell != NULL && (cell->written & piece_bytes(piece)) != 0) {
            first = cell;
        }
        trial->has_read_choice |= cell != NULL && cell->written == 0;
        bits |= (word >> 8 * piece.offset & low_bits(8 * piece.size)) << 8 * done;
        done += piece.size;
    }
    if (first != NULL) {
        return derive_from_store(trial->journal, first, (uint32_t)(address % WORD), size, bits);
    }
    const Term term = {TERM_LOAD, .load = {(uint16_t)size, (uint16_t)memory}, .a = address,
                       .b = prefix, .value = bits};
    return (Value){bits, journal_add(trial->journal, term)};
}

static void store(Trial *trial, MemoryId memory, uint64_t address, uint32_t size, Value value) {
    State *const state = &trial->state;
    const uint64_t prefix = memory_key(state, memory);
    const bool has_term = journal_term_of(trial->journal, value) != NO_TERM;
    for (uint32_t done = 0; done < size;) {
        const Piece piece = piece_at(address + done, size - done);
        const uint64_t key = scramble(prefix, piece.word);
        Cell *const cell =
            state_cell(state, key, (Value){draw_word(trial, memory, piece.word, key), NO_TERM});
        const uint64_t mask = low_bits(8 * piece.size) << 8 * piece.offset;
        const uint64_t word =
            (cell->value.low & ~mask) | (value.low >> 8 * done << 8 * piece.offset & mask);
        state_write(state, cell, (Place){REGION_MEMORY, TYPE_NONE, memory, piece.word},
                    (Value){word, has_term ? value.high : NO_TERM});
        cell->written |= piece_bytes(piece);
        cell->store_offset = (int8_t)((int32_t)piece.offset - (int32_t)done);
        cell->store_size = (uint8_t)size;
        done += piece.size;
    }
}

// Returns the effective address.
static uint64_t check_access(Trial *trial, const MemoryInstance *memory, Value address,
                             uint64_t offset, uint64_t size) {
    const uint64_t start = effective_address(address.low, offset);
    const bool is_outside = start > memory->size || size > memory->size - start;
    const bool is_forbidden =
        start < LOW_MEMORY && trial->stage->licence.low_memory_unused && trial->side == BEFORE;
    if (is_outside || is_forbidden) {
        const uint64_t better =
            scramble(start, trial->state.cells.count) & trial->stage->pointer_mask;
        trial_stumble(trial, is_outside ? OUTCOME_TRAP : OUTCOME_UNKNOWN, OUT_OF_BOUNDS,
                      (Demand){address, better, false});
    }
    const uint32_t operation = trial->step->operation;
    const bool is_write = operation >= STEP_STORE8 && operation <= STEP_STORE64;
    trial_note_access(trial, (Access){address, offset, (uint32_t)size, is_write, memory, NULL});
    store_charge_steps(trial->store, ACCESS_COST);
    return start;
}

// If the address changed, what was chosen for it would be lost.
Value trial_load(Trial *trial, const Step *step, Value address, uint32_t size) {
    const uint64_t start = check_access(trial, step->memory, address, step->bits, size);
    trial->has_read_choice = false;
    const Value value = load(trial, step->memory->id, start, size);
    if (trial->has_read_choice) {
        journal_require(trial->journal, address, UINT64_MAX);
    }
    return value;
}

void trial_store(Trial *trial, const Step *step, Value address, uint32_t size, Value value) {
    store(trial, step->memory->id, check_access(trial, step->memory, address, step->bits, size),
          size, value);
}

// The interpreter runs the bulk, vector and atomic instructions, on these.

static void read_bytes(void *state, MemoryId memory, uint64_t address, uint8_t *bytes,
                       size_t size) {
    Trial *const trial = state;
    store_charge_steps(trial->store, size / 2);
    for (size_t done = 0; done < size;) {
        const Piece piece = piece_at(address + done, size - done);
        bytes_store(bytes + done, piece.size, load(trial, memory, address + done, piece.size).low);
        done += piece.size;
    }
}

static void write_bytes(void *state, MemoryId memory, uint64_t address, Bytes bytes) {
    Trial *const trial = state;
    store_charge_steps(trial->store, bytes.size);
    for (size_t done = 0; done < bytes.size;) {
        const Piece piece = piece_at(address + done, bytes.size - done);
        store(trial, memory, address + done, piece.size,
              (Value){bytes_load(bytes.data + done, piece.size), NO_TERM});
        done += piece.size;
    }
}

void trial_attach_memories(Trial *trial) {
    Arena *const arena = trial->store->arena;
    const Module *const module = trial->instance.module;
    trial->backing = (MemoryBacking){read_bytes, write_bytes, trial};
    trial->instance.memories = ARENA_ARRAY(arena, MemoryInstance *, module->memories.count);
    for (MemoryId id = 0; id < module->memories.count; id++) {
        MemoryInstance *const memory = ARENA_ZEROS(arena, MemoryInstance, 1);
        memory->id = id;
        memory->backing = &trial->backing;
        memory->definition = &module->memories.items[id];
        memory->size = stage_memory_size(memory->definition);
        trial->instance.memories[id] = memory;
    }
}

// A word at a time, so that the terms come along. A copy upwards starts from the end.
static void copy_memory(Trial *trial, const Instruction *instruction, const Value *operands) {
    const MemoryId source = (MemoryId)instruction->second;
    const uint64_t size = operands[2].low;
    const uint64_t to = operands[0].low;
    const uint64_t from =
        check_access(trial, trial->instance.memories[source], operands[1], 0, size);
    const uint64_t count = (size + WORD - 1) / WORD;
    store_charge_steps(trial->store, count * ACCESS_COST);
    for (uint64_t done = 0; done < count; done++) {
        const uint64_t offset = WORD * (to > from ? count - 1 - done : done);
        const uint32_t piece = size - offset < WORD ? (uint32_t)(size - offset) : WORD;
        store(trial, instruction->index, to + offset, piece,
              load(trial, source, from + offset, piece));
    }
}

static void use_range(Trial *trial, const Instruction *instruction, Value *operands) {
    trial_require_small(trial, operands[2]);
    check_access(trial, trial->instance.memories[instruction->index], operands[0], 0,
                 operands[2].low);
    if (instruction->opcode == OP_MEMORY_COPY) {
        copy_memory(trial, instruction, operands);
    } else {
        memory_execute(&trial->instance, instruction, operands);
    }
}

// An atomic access that yields something yields what was there, and so has the term of a load.
static void use_address(Trial *trial, const Instruction *instruction, Value *operands) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const MemoryId memory = instruction->access.memory;
    const uint64_t address = check_access(trial, trial->instance.memories[memory], operands[0],
                                          instruction->offset, info->extent);
    if ((info->traits & SYNCHRONISES) == 0) {
        memory_execute(&trial->instance, instruction, operands);
        return;
    }
    if (address % info->extent != 0) {
        trial_stumble(trial, OUTCOME_TRAP, "unaligned",
                      (Demand){operands[0], operands[0].low - address % info->extent, false});
    }
    const Value found = load(trial, memory, address, info->extent);
    memory_execute(&trial->instance, instruction, operands);
    operands[0].high = found.high;
}

void trial_use_memory(Trial *trial, const Instruction *instruction, Value *operands) {
    switch (instruction->opcode) {
    case OP_MEMORY_SIZE:
        operands[0] = (Value){memory_pages(trial->instance.memories[instruction->index]), NO_TERM};
        break;
    case OP_MEMORY_COPY:
    case OP_MEMORY_FILL:
        use_range(trial, instruction, operands);
        break;
    case OP_MEMORY_GROW:
    case OP_MEMORY_INIT:
    case OP_DATA_DROP:
    case OP_MEMORY_ATOMIC_NOTIFY:
    case OP_MEMORY_ATOMIC_WAIT32:
    case OP_MEMORY_ATOMIC_WAIT64:
        trial_abstract(trial, instruction, operands);
        break;
    default:
        use_address(trial, instruction, operands);
    }
}
