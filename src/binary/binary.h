// The binary format: bytes to a validated module, and back.
#ifndef BINARY_BINARY_H
#define BINARY_BINARY_H

#include "wasm/module.h"

// Decodes and validates, with the bodies on the workers. Bad input fails the main worker. The
// module points into `input`, which must outlive it.
Module *binary_read(Context *context, Bytes input, FeatureFlags flags);

// Checks bytes as `binary_read` does, but keeps nothing. Returns the features that they use.
FeatureSet binary_validate(Context *context, Bytes bytes);

// The kinds of custom section that describe code by its offsets. The writer keeps them only while
// they are right, and then copies the code section byte for byte. Inlining hints on whole functions
// always stay.
typedef uint32_t OffsetSections;

enum {
    OFFSETS_DWARF = 1 << 0,       // .debug_*, reloc.* and external_debug_info
    OFFSETS_SOURCE_MAP = 1 << 1,  // sourceMappingURL
    OFFSETS_ANNOTATIONS = 1 << 2, // metadata.code.* and binaryen.*
};

// The kind of the custom section with this name; 0 if it is none of these.
OffsetSections offsets_described(Bytes name);

typedef struct WriteOptions {
    bool keep_names;
    OffsetSections *dropped; // Unless NULL, receives the kinds that were left out as stale.
} WriteOptions;

// Encodes what is not removed, into the module's arena.
Bytes binary_write(const Module *module, WriteOptions options);

// The functions by the index that `binary_write` gives them.
IndexVector binary_written_functions(const Module *module, Arena *arena);

#endif
