// What one run has made of its world: the places that it has written, and a digest of them.
//
// The digest depends only on what each place holds, so it does not show the order of writes, nor a
// write that is overwritten or changes nothing. A call that may write a region *renews* it: all its
// places get other keys, and so other values.
#ifndef CHECK_STATE_H
#define CHECK_STATE_H

#include "check/world.h"

// In the order of their bits in Traits.
typedef enum Region {
    REGION_MEMORY,
    REGION_GLOBALS,
    REGION_TABLES,
    REGION_HEAP,
    REGION_COUNT,
    REGION_FIXED = REGION_COUNT, // Nothing writes it.
} Region;

static inline bool effects_write(Traits effects, Region region) {
    return (effects >> (2 * region) & WRITES_MEMORY) != 0;
}

static inline bool effects_touch(Traits effects, Region region) {
    return (effects >> (2 * region) & (READS_MEMORY | WRITES_MEMORY)) != 0;
}

// Memory comes in words of four bytes, which have TYPE_NONE.
typedef struct Place {
    Region region;
    ValueType type;
    uint64_t owner; // A memory, global, table, object or call.
    uint64_t index;
} Place;

typedef struct Cell {
    uint64_t key;
    Value value;
    Value base;  // What the world has there.
    Place place; // This and the rest, only once it is written.
    bool is_listed;
    // Of a word: a bit for each byte that was written, and the last store to it.
    uint8_t written;
    int8_t store_offset; // Negative if it began in an earlier word.
    uint8_t store_size;
} Cell;

typedef struct State {
    Arena *arena;
    const World *world;
    uint64_t pointer_mask;
    VECTOR(Cell) cells; // The places that are chosen or written.
    HashTable table;
    uint64_t epochs[REGION_COUNT + 1];
    // Objects that the run made have no identity that both sides know, so all count alike here.
    uint64_t digests[REGION_COUNT];
    IndexVector holders[REGION_COUNT]; // The cells that may hold one.
} State;

void state_reset(State *state, const World *world);

static inline uint64_t state_key(const State *state, Place place) {
    return scramble(scramble(state->epochs[place.region] + place.type, place.owner), place.index);
}

// NULL if there is none. A cell may move when another is added.
static inline Cell *state_find(State *state, uint64_t key) {
    HashProbe probe = hash_table_probe(&state->table, key);
    for (uint32_t index; hash_probe_next(&probe, &index);) {
        if (state->cells.items[index].key == key) {
            return &state->cells.items[index];
        }
    }
    return NULL;
}

static inline Value state_draw(const State *state, ValueType type, uint64_t key) {
    return world_draw(state->world, state->pointer_mask, type, key);
}

// The cell for a key, which gets the value `base` if it is new.
Cell *state_cell(State *state, uint64_t key, Value base);

void state_write(State *state, Cell *cell, Place place, Value value);

// `epoch` tells this renewal from all others, and `digest` stands for what caused it.
void state_renew(State *state, Region region, uint64_t epoch, uint64_t digest);

// Numbers the times that it is called with one `name`, from 0.
uint64_t state_count(State *state, uint64_t name);

#endif
