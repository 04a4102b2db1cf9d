// Every name that a command line may give a pass, and what it means here.
#ifndef PASSES_REGISTRY_H
#define PASSES_REGISTRY_H

#include "passes/pass.h"

#define PASS(name) extern const Pass name##_pass;
#include "passes/registry.def"

typedef enum NameMeaning {
    NAME_UNKNOWN,
    NAME_OWN,     // A pass's own name.
    NAME_ALIAS,   // wasm-opt's name for a job that the pass does here.
    NAME_IDLE,    // It only arranges wasm-opt's own IR, so it has nothing to do here.
    NAME_MISSING, // wasm-opt's name for a job that nothing here does.
} NameMeaning;

typedef struct PassName {
    const char *name;
    NameMeaning meaning;
    const Pass *pass; // NULL unless the name is its own or an alias.
} PassName;

uint32_t registry_name_count(void);
PassName registry_name(uint32_t index);
PassName registry_find(const char *name);

#endif
