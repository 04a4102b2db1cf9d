// Where code came from. Source maps, DWARF and hints all describe the input by offset, so one
// record serves them all: whatever makes new code from old carries it over, and the writer turns it
// into a map from the output's offsets to the input's. Code has none unless the run needs it.
#ifndef WASM_PROVENANCE_H
#define WASM_PROVENANCE_H

#include <stddef.h>
#include <stdint.h>

// The offset of an instruction in the input, which is under 2 GiB.
typedef uint32_t Origin;

// Of code that stands for no instruction of the input.
#define NO_ORIGIN ((Origin)0)
// Set on an `if` or `br_if` whose condition is zero just when that of its origin is not.
#define ORIGIN_INVERTED ((Origin)1 << 31)

// It holds for the instructions from `offset` up to the next landmark.
typedef struct Landmark {
    uint32_t offset;
    Origin origin;
} Landmark;

// A local that debug information names. It keeps a local to itself and all its writes, and no
// instruction with an origin moves across one of those.
typedef struct WatchedLocal {
    uint32_t input_index;
    uint32_t index; // In this code, or NO_INDEX if nothing is left that reads or writes it.
} WatchedLocal;

typedef struct Provenance {
    const Landmark *landmarks; // By offset. What precedes the first has no origin.
    uint32_t landmark_count;
    uint32_t watched_count;
    const WatchedLocal *watched; // By `input_index`.
} Provenance;

// How many landmarks are at or before `offset`.
uint32_t provenance_count_up_to(const Provenance *provenance, size_t offset);

// The provenance may be NULL.
Origin provenance_origin_at(const Provenance *provenance, size_t offset);

#endif
