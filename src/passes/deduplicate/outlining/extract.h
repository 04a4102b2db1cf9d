// Turns one occurrence of a sequence into a function and a call to it.
#ifndef PASSES_DEDUPLICATE_OUTLINING_EXTRACT_H
#define PASSES_DEDUPLICATE_OUTLINING_EXTRACT_H

#include "binary/encode.h"
#include "code/cursor.h"
#include "passes/deduplicate/outlining/sequence.h"

// Two occurrences can share a function if their interfaces and their bodies are equal.
typedef struct Interface {
    uint32_t parameter_count;
    ValueType parameters[MAX_SEQUENCE_PARAMETERS];
    ValueType result; // Or TYPE_NONE.
} Interface;

typedef struct Extraction {
    Interface interface;
    uint32_t argument_count;
    uint32_t arguments[MAX_SEQUENCE_PARAMETERS]; // The caller's locals.
    uint32_t receiver;                           // Its local for the result, or NO_INDEX.
} Extraction;

// Writes the function for the `length` instructions after `cursor`, whose tokens are given, to
// `body`. `locals` are the types of the caller's locals. Returns false if they cannot be outlined.
bool extract_sequence(const Module *module, TypeList locals, const Provenance *provenance,
                      Cursor cursor, const Token *tokens, uint32_t length, CodeWriter *body,
                      Extraction *extraction);

#endif
