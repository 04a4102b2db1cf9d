// What the host does with the functions in a table that it shares with the module.
//
// With `--host-table-calls=LIST` the user promises that it only calls them, and only those whose
// signatures are in the list. A signature is a letter for the result and one for each parameter,
// as Emscripten writes them. The list `none` has no signature.
#ifndef ANALYSIS_HOST_CALLS_H
#define ANALYSIS_HOST_CALLS_H

#include "support/bits.h"
#include "wasm/module.h"

typedef struct HostCalls {
    // The types that it may call. Without a promise it may do anything, and this has no words.
    BitSet types;
} HostCalls;

// Fails the arena's thread unless the list is NULL or well formed.
void host_calls_check(const char *list, Arena *arena);

// `list` is NULL if there is no promise.
HostCalls host_calls_find(const Module *module, const char *list, Arena *arena);

// The tables whose functions are never seen as values, by the module or by the host.
BitSet call_only_tables(const Module *module, HostCalls host, Arena *arena);

#endif
