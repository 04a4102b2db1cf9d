// What must hold of the parsers, whatever their input. A breach aborts, with its cause.
//
// Each function returns whether the input was accepted.
#ifndef PARSER_FUZZ_PROPERTIES_H
#define PARSER_FUZZ_PROPERTIES_H

#include "support/bytes.h"

// What the reader accepts can be written and read back, prints as text that assembles to a module
// with the same text, and optimizes to a valid module.
bool check_binary(Bytes input);

// The same holds of what the assembler accepts, and printing and assembling it again gives the same
// standard sections. What it refuses has a place in the text.
bool check_text(Bytes input);

// A component that is read is written back as it was, and can be read again after its modules have
// been optimized. What is refused has a place in the file.
bool check_component(Bytes input);

// A map that is read yields one that is read too, and text that assembles. What is refused is
// blamed on the map.
bool check_source_map(Bytes input);

// The input is a module. If it is valid, either its DWARF is updated or the error names the way
// out; and the same holds of the result.
bool check_dwarf(Bytes input);

// With a graph that is read, wasm-metadce succeeds. What is refused has a place in the graph.
bool check_graph(Bytes input);

// With a manifest that is read, wasm-split succeeds. What is refused is blamed on the manifest.
bool check_manifest(Bytes input);

// A profile that is read is the same when merged with itself, and can guide a split or is blamed.
bool check_profile(Bytes input);

#endif
