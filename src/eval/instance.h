// Instantiation, in steps: allocate, then link or fill in each import, then initialize. Last, the
// caller runs the start function. The module must be valid and must not change meanwhile.
#ifndef EVAL_INSTANCE_H
#define EVAL_INSTANCE_H

#include "eval/store.h"

// Every import starts as a blank stand-in of its declared type and least size. One for a function
// needs a `host` before it is called.
Instance *instance_allocate(Store *store, const Module *module);

// Puts another instance's export in place of a stand-in. Returns false if it has the wrong type.
bool instance_link(Instance *instance, const Import *import, const Instance *provider,
                   const Export *export);

// Evaluates the initializers and applies the active segments. Whatever is computed from something
// unknown becomes unknown itself.
Outcome instance_initialize(Instance *instance);

#endif
