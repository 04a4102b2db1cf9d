// Makes constant expressions valid again, once imported globals that they read have become defined.
#ifndef LINK_INITIALIZERS_H
#define LINK_INITIALIZERS_H

#include "wasm/module.h"

// Orders the globals so that each reads only earlier ones; a loop fails. Where only an import may
// be read, which is in a table's initializer and without GC everywhere, the global's own
// initializer takes the place of the read.
void settle_initializers(Module *module);

#endif
