// Has a module note which of its functions run, and export a function that writes that as a
// profile:
//
//     (func (param $address i32) (param $size i32) (result i32))
//
// It returns the size of the profile, and writes only if that fits.
#ifndef LINK_INSTRUMENT_H
#define LINK_INSTRUMENT_H

#include "wasm/module.h"

// Globals belong to one thread. A memory has a byte for each function, which all threads can set.
typedef enum MarkStorage { MARKS_IN_GLOBALS, MARKS_IN_MEMORY, MARKS_IN_OWN_MEMORY } MarkStorage;

typedef struct InstrumentOptions {
    MarkStorage storage;
    const char *export_name;
    const char *memory_module; // The import of the marks' own memory.
    const char *memory_name;
} InstrumentOptions;

// The module has just been read. Its `used_features` gain what the new code needs.
void instrument_for_profile(Module *module, const InstrumentOptions *options);

#endif
