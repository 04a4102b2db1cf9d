// The webs of a body, found from its bytes.
//
// A local is *busy* between two instructions if a value in it passes that place, along any edge. A
// *web* starts at the first access to a local, or at a write to one that was not busy, and has the
// accesses that follow for as long as the local is.
#ifndef PASSES_LAYOUT_RECOLOUR_WEBS_H
#define PASSES_LAYOUT_RECOLOUR_WEBS_H

#include "code/liveness.h"
#include "wasm/module.h"

enum { NO_LOCAL = UINT8_MAX };

// An instruction, as a compressor sees it.
typedef struct Word {
    uint16_t shape; // A hash of its bytes, but for the index of `local`.
    uint8_t size;   // In bytes, up to a limit.
    uint8_t local;  // That it accesses, if a LocalSet can hold that; otherwise NO_LOCAL.
} Word;

// Places count the words of the body.
typedef struct Access {
    uint32_t offset; // Of the local's index in the body.
    uint32_t web;    // The place where that starts; 0 for the value of a parameter.
    uint32_t next;   // The place of the next access in that web, or 0.
} Access;

typedef struct Web {
    uint32_t start;
    uint32_t end;    // The place of its last access.
    LocalSet peers;  // The locals that may stand for its own.
    LocalSet busy;   // Just after its start.
    bool needs_zero; // It may read what its local starts as.
} Web;

typedef struct Webs {
    uint32_t word_count;
    Access *accesses; // By place.
    VECTOR(Web) all;  // By start. A body with handlers has none.
} Webs;

// Writes the words too, for which one for each byte of the body is enough room.
Webs webs_find(const Module *module, FunctionId function, Word *words, Arena *arena);

#endif
