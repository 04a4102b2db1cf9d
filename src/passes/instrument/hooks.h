// What the passes share that report a program's steps to imported functions. Each place that
// reports has an id, and these count up through the module.
#ifndef PASSES_INSTRUMENT_HOOKS_H
#define PASSES_INSTRUMENT_HOOKS_H

#include "code/visitor.h"

// A hook takes some i32, of which the first is the id, then some values of one type, and gives
// the value that the program goes on with.
typedef struct HookFamily {
    const char *name; // If it ends with `_`, the name of the type follows.
    uint32_t i32_count;
    uint32_t value_count;
} HookFamily;

typedef struct Instrumentation {
    Bytes from; // The module to import from.
    const HookFamily *families;
    uint32_t family_count;
    uint32_t first_id;
    SiteWalk walk;               // Its visitor sees only the sites that report. It has no state.
    bool (*reports)(Site *site); // Which of the wanted sites do.
    uint32_t choices;            // For the pass's own use.
} Instrumentation;

// Imports only the hooks that are called.
void instrument_bodies(Module *module, const Instrumentation *instrumentation);

// Whether there are hooks for the type: JavaScript can take it, and give it back.
bool type_has_hooks(ValueType type);

// The rest serves the two functions of an Instrumentation.
uint32_t hook_choices(const Site *site);

// These two give the instructions that push the site's id, and that call a hook.
Instruction hook_id(const Site *site);
Instruction hook_call(const Site *site, uint32_t family, ValueType type);

// Passes the value on top of the stack through a hook, after these other arguments.
#define PASS_THROUGH_HOOK(site, writer, family, type, ...)                                         \
    pass_through_hook(site, writer, family, type, (const Instruction[]){__VA_ARGS__})
void pass_through_hook(Site *site, CodeWriter *writer, uint32_t family, ValueType type,
                       const Instruction *arguments);

#endif
