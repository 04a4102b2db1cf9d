// The JavaScript of EM_ASM and EM_JS travels through the linker as data, with exported globals that
// say where it is. Once Emscripten has copied it out, neither is needed.
#ifndef PASSES_LEGALIZE_EMSCRIPTEN_EMBEDDED_SCRIPTS_H
#define PASSES_LEGALIZE_EMSCRIPTEN_EMBEDDED_SCRIPTS_H

#include "wasm/module.h"

// Zeroes that data, for memory packing to leave out, and removes the exports. A side module has no
// JavaScript of its own, and keeps what the dynamic loader reads.
void embedded_scripts_remove(Module *module, bool is_side_module, Arena *temporary);

#endif
