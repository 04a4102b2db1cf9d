// Gives the bodies of a module that has just been read their first provenance.
#ifndef DEBUGINFO_ORIGINS_H
#define DEBUGINFO_ORIGINS_H

#include "wasm/module.h"

// With `tells_all_apart`, each instruction is its own origin. Otherwise neighbours share one where
// the module's source map and hints say the same of them, and without either nothing is tracked.
void origins_track(Module *module, bool tells_all_apart);

#endif
