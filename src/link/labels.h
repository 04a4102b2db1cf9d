// How manifests, lists and reports name the functions of a module that has just been read: by the
// name section, or else by position among those with bodies. `\XX` may stand for any byte.
#ifndef LINK_LABELS_H
#define LINK_LABELS_H

#include "wasm/names.h"

uint32_t imported_function_count(const Module *module);

// Gives each function that has a body but no name its position for one.
void name_functions_by_position(Module *module);

// With escapes for all that an identifier of the text format could not hold.
void label_append(Buffer *buffer, Bytes name);

typedef struct FunctionLabels {
    const Module *module;
    NameSet names;
    const FunctionId *namesakes; // By function: another of its name, or NO_INDEX.
    uint32_t import_count;
} FunctionLabels;

// They live in the module's arena.
FunctionLabels function_labels_make(const Module *module);

// The first function with the label, from which `namesakes` leads to the others; or NO_INDEX.
FunctionId function_labels_find(const FunctionLabels *labels, Bytes label);

// Gives out names that no other has.
typedef struct UniqueNames {
    NameSet taken;
    IndexVector suffixes; // By position in `taken`: the last that was tried.
} UniqueNames;

// It takes over the vector.
UniqueNames unique_names_make(Arena *arena, Names taken);

// The name itself if it is free, or else with a suffix `_N`.
Bytes unique_names_claim(UniqueNames *names, Bytes name);

#endif
