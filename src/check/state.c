#include "check/state.h"

enum { SMALLEST_TABLE = 64 };

Cell *state_cell(State *state, uint64_t key, Value base) {
    HashProbe probe = hash_table_probe(&state->table, key);
    for (uint32_t index; hash_probe_next(&probe, &index);) {
        if (state->cells.items[index].key == key) {
            return &state->cells.items[index];
        }
    }
    hash_probe_insert(&probe, state->cells.count);
    VECTOR_PUSH(state->arena, state->cells, (Cell){.key = key, .value = base, .base = base});
    return &VECTOR_LAST(state->cells);
}

// One long run must not make every later one pay for a large table.
static void clear_table(State *state) {
    HashTable *const table = &state->table;
    if (table->slots == NULL || table->mask / 64 > table->count + SMALLEST_TABLE) {
        *table = hash_table_make(state->arena, SMALLEST_TABLE);
    } else {
        memset(table->slots, 0xFF, (table->mask + (size_t)1) * sizeof *table->slots);
        table->count = 0;
    }
}

void state_reset(State *state, const World *world) {
    clear_table(state);
    state->cells.count = 0;
    state->world = world;
    for (Region region = 0; region < REGION_COUNT; region++) {
        state_renew(state, region, 0, 0);
    }
    for (; world != NULL; world = world->parent) {
        for (uint32_t i = world->choice_count; i-- > 0;) {
            state_cell(state, world->choices[i].key, (Value){world->choices[i].bits, 0});
        }
    }
}

static bool is_made_object(ValueType type, Value value) {
    return type_is_reference(type) && handle_kind(value.low) == HANDLE_OBJECT;
}

static uint64_t cell_digest(const Cell *cell, Value value) {
    const ValueType type = cell->place.type;
    const uint64_t digest =
        scramble(cell->key, is_made_object(type, value) ? HANDLE_OBJECT : value.low);
    return type == TYPE_V128 ? scramble(digest, value.high) : digest;
}

void state_write(State *state, Cell *cell, Place place, Value value) {
    cell->place = place;
    state->digests[place.region] += cell_digest(cell, value) - cell_digest(cell, cell->value);
    cell->value = value;
    cell->written |= place.type != TYPE_NONE;
    if (is_made_object(place.type, value) && !cell->is_listed) {
        cell->is_listed = true;
        VECTOR_PUSH(state->arena, state->holders[place.region],
                    (uint32_t)(cell - state->cells.items));
    }
}

void state_renew(State *state, Region region, uint64_t epoch, uint64_t digest) {
    state->epochs[region] = scramble(epoch, region);
    state->digests[region] = digest;
    state->holders[region].count = 0;
}

uint64_t state_count(State *state, uint64_t name) {
    return state_cell(state, scramble(name, UINT64_MAX), (Value){0, 0})->value.low++;
}
