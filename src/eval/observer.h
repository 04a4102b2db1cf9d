// One module among stand-ins for its imports, with a trace of all that the outside sees of it.
//
// Stand-ins depend only on their names and on how many values were made before, never on indices,
// so two modules that behave alike leave the same trace. A trace is text, one event to a line.
#ifndef EVAL_OBSERVER_H
#define EVAL_OBSERVER_H

#include "eval/comparison.h"
#include "eval/store.h"

// An imported or exported memory, table or global. The trace has a line when it is seen to differ.
typedef struct Watch {
    Bytes label;
    MemoryInstance *memory; // All but one of these three are NULL.
    const TableInstance *table;
    const GlobalInstance *global;
    uint64_t digest;
    uint64_t fresh_until; // A table is as last seen while its `change_count` is below this.
    bool is_imported;
} Watch;

typedef struct Observer {
    const ComparisonOptions *options;
    Store *store;
    Instance *instance;
    IndexVector callable; // The FunctionIds that `call_export` chooses from.
    VECTOR(Watch) watches;
    TagInstance host_tag;
    uint64_t values_made;
    int64_t steps_per_call;
    uint64_t steps_taken; // Until someone clears it.
    bool has_exports;     // Until instantiation succeeds, the outside sees only the imports.
    Buffer trace;
} Observer;

// Each action adds to the trace, and returns how it ended.

// Instantiates the module and runs its start function.
Outcome observer_start(Observer *observer, Arena *arena, const Module *module,
                       const ComparisonOptions *options, IndexVector callable);

// How much of a call the trace shows, besides what the function does.
typedef enum Shown { SHOW_NOTHING, SHOW_RESULTS, SHOW_ARGUMENTS_AND_RESULTS } Shown;

// The arguments of round 0 are zeros.
Outcome observer_call(Observer *observer, FunctionId function, uint32_t round, Shown shown);

// Notes what has changed in memories, tables and globals.
Outcome observer_look(Observer *observer);

#endif
