#include "check/trial.h"
#include "eval/memory.h"

enum { WORD = 4, LOW_MEMORY = 1024, ACCESS_COST = 3, MOST_ACCESSES = 1 << 12 };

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
                                 (Term){TERM_PLACE, place.type, .a = key, .value = value.low});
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

Value trial_get_global(Trial *trial, const GlobalInstance *global) {
    if (global->is_mutable) {
        return trial_read(trial, (Place){REGION_GLOBALS, global->type, global->id, 0});
    }
    if (global->is_unknown) {
        store_stop(trial->store, OUTCOME_UNKNOWN, "a global that could not be made");
    }
    return value_from_constant(global->type, global->value);
}

void trial_set_global(Trial *trial, const GlobalInstance *global, Value value) {
    trial_write(trial, (Place){REGION_GLOBALS, global->type, global->id, 0}, value);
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
        bits |= (word >> 8 * piece.offset & low_bits(8 * piece.size)) << 8 * done;
        done += piece.size;
    }
    Journal *const journal = trial->journal;
    if (first == NULL) {
        const Term term = {TERM_LOAD, size, memory, .a = address, .b = prefix, .value = bits};
        return (Value){bits, journal_add(journal, term)};
    }
    if (journal == NULL || first->store_offset != address % WORD || first->store_size < size) {
        return (Value){bits, NO_TERM};
    }
    const Value stored = {journal->terms.items[first->value.high].value, first->value.high};
    return stored.low == bits
               ? stored
               : journal_derive(journal, OP_I64_AND, stored, (Value){low_bits(8 * size), 0}, bits);
}

static void store(Trial *trial, MemoryId memory, uint64_t address, uint32_t size, Value value) {
    State *const state = &trial->state;
    const uint64_t prefix = memory_key(state, memory);
    const bool has_term = trial->journal != NULL && journal_term(trial->journal, value) != NULL;
    for (uint32_t done = 0; done < size;) {
        const Piece piece = piece_at(address + done, size - done);
        const uint64_t key = scramble(prefix, piece.word);
        Cell *const cell =
            state_cell(state, key, (Value){draw_word(trial, memory, piece.word, key), NO_TERM});
        const uint64_t mask = low_bits(8 * piece.size) << 8 * piece.offset;
        const uint64_t word =
            (cell->value.low & ~mask) | (value.low >> 8 * done << 8 * piece.offset & mask);
        state_write(state, cell, (Place){REGION_MEMORY, TYPE_NONE, memory, piece.word},
                    (Value){word, done == 0 && has_term ? value.high : NO_TERM});
        cell->written |= piece_bytes(piece);
        cell->store_offset = (uint8_t)piece.offset;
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
    Journal *const journal = trial->journal;
    if (journal != NULL && address.high != NO_TERM && journal->accesses.count < MOST_ACCESSES) {
        VECTOR_PUSH(journal->arena, journal->accesses, (Access){address, offset});
    }
    store_charge_steps(trial->store, ACCESS_COST);
    return start;
}

Value trial_load(Trial *trial, const Step *step, Value address, uint32_t size) {
    return load(trial, step->memory->id,
                check_access(trial, step->memory, address, step->bits, size), size);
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

static void use_range(Trial *trial, const Instruction *instruction, Value *operands) {
    MemoryInstance *const *const memories = trial->instance.memories;
    trial_require_small(trial, operands[2]);
    check_access(trial, memories[instruction->index], operands[0], 0, operands[2].low);
    if (instruction->opcode == OP_MEMORY_COPY) {
        check_access(trial, memories[instruction->second], operands[1], 0, operands[2].low);
    }
    memory_execute(&trial->instance, instruction, operands);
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
