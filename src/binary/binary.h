// The binary format: bytes to a validated module, and back.
#ifndef BINARY_BINARY_H
#define BINARY_BINARY_H

#include "wasm/module.h"

// Decodes and validates, with the bodies on the workers. Bad input fails the main worker. The
// module points into `input`, which must outlive it.
Module *binary_read(Context *context, Bytes input, FeatureFlags flags);

typedef struct WriteOptions {
    bool keep_names;
} WriteOptions;

// Encodes what is not removed, into the module's arena.
Bytes binary_write(const Module *module, WriteOptions options);

#endif
