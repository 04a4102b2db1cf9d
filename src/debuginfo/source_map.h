// Source maps, of version 3. A module is one line, whose columns are its offsets.
#ifndef DEBUGINFO_SOURCE_MAP_H
#define DEBUGINFO_SOURCE_MAP_H

#include "wasm/module.h"

// Lines and columns count from 0.
typedef struct SourcePlace {
    uint32_t source; // NO_INDEX for code that has no location.
    uint32_t line;
    uint32_t column;
    uint32_t name; // Or NO_INDEX.
} SourcePlace;

#define NOWHERE ((SourcePlace){NO_INDEX, 0, 0, NO_INDEX})

static inline bool source_places_equal(SourcePlace a, SourcePlace b) {
    return a.source == b.source && a.line == b.line && a.column == b.column && a.name == b.name;
}

// It holds up to the next.
typedef struct Mapping {
    uint32_t offset;
    SourcePlace place;
} Mapping;

typedef VECTOR(Mapping) Mappings;
typedef VECTOR(Bytes) SourceStrings;

struct SourceMap {
    Mappings mappings; // By offset.
    SourceStrings sources;
    SourceStrings names;
    // The other members of a map that was read, `sources` and `names` too, as they were written and
    // each with a comma after it.
    Bytes members;
};

// The mappings are in `scratch`, and nothing points into `text`. A broken map fails the thread,
// with its offset there.
SourceMap *source_map_read(Bytes text, Arena *arena, Arena *scratch);

// NULL stands for a map with nothing in it.
Bytes source_map_write(const SourceMap *map, Arena *arena);

// The map of several inputs laid end to end, each from its offset. A map may be NULL, and the
// result is if all are.
const SourceMap *source_maps_join(const SourceMap *const *maps, const Origin *offsets,
                                  uint32_t count, Arena *arena);

// Appends a mapping unless it says nothing new. It replaces one at the same offset.
void source_map_add(SourceMap *map, size_t offset, SourcePlace place, Arena *arena);

// `cursor` may start as any number, and speeds up the next search near by.
SourcePlace source_map_place(const SourceMap *map, uint32_t offset, uint32_t *cursor);

// Gives a module that has just been read a copy of the mappings, in which none outlasts its
// function.
void source_map_attach(Module *module, const SourceMap *map);

// The map of what `binary_write` has just made of the module; NULL if its input has none.
const SourceMap *source_map_follow(const Module *module, size_t code_offset);

#endif
