// Asyncify lets the host pause a computation: functions *unwind* by saving their frames to memory
// and returning, and later *rewind* by restoring them and repeating the calls. See
// docs/guide/asyncify.md, and pipeline/asyncify_schedule.c for its place in the plan.
//
//   lists.c       the names that the user gave, as the realms of functions
//   reach.c       which calls can suspend
//   runtime.c     the globals, exports and helpers that it adds
//   instrument.c  makes one function save its frame, and restore it
//   stops.c       finds the way from a function's entry to each of its calls
#ifndef PASSES_INSTRUMENT_ASYNCIFY_ASYNCIFY_H
#define PASSES_INSTRUMENT_ASYNCIFY_ASYNCIFY_H

#include "ir/graph.h"
#include "passes/pass.h"
#include "support/bits.h"

// What the settings say of a function. It is the function's zone, so that they still mean the same
// after the passes that come first.
typedef enum Realm {
    REALM_ANY = NO_ZONE,
    REALM_UNLISTED, // It may suspend.
    REALM_LISTED,   // On the add list or the only list.
    REALM_REMOVED = FIRST_CLOSED_ZONE,
    REALM_UNWINDER,  // It starts unwinding, or stops rewinding.
    REALM_SCHEDULER, // It stops unwinding, or starts rewinding.
} Realm;

// The value of `--pass-arg asyncify-NAME` under either of its names, or NULL.
const char *asyncify_argument(const PassOptions *options, const char *name, const char *old_name);

static inline bool asyncify_flag(const PassOptions *options, const char *name) {
    return asyncify_argument(options, name, NULL) != NULL;
}

// Lists

// Gives each function its realm, so that it can be optimized without losing its place in the lists.
void asyncify_assign_realms(const PassRun *run, Module *module, bool is_inlined_first);

// Likewise for the functions that were added since, and warns of names that match nothing.
void asyncify_complete_realms(const PassRun *run, Module *module);

BitSet asyncify_suspending_imports(const PassRun *run, const Module *module);

bool asyncify_has_only_list(const PassOptions *options);

// Reach

typedef enum CallKind {
    CALL_NEVER_SUSPENDS,
    CALL_RESUMES, // The callee restores its own parameters, so rewinding may pass it anything.
    CALL_REPEATS, // Rewinding must pass the same arguments.
} CallKind;

// It lives in the main worker's scratch arena.
typedef struct Reach {
    uint8_t *function_kinds; // A CallKind for direct calls to each function.
    uint8_t *type_kinds;     // By canonical type: one for indirect calls through a closed table.
    BitSet open_tables;      // Those that may come to hold anything.
    bool ignores_indirect;
} Reach;

// With `presumes`, the answer is what could suspend if no list or setting ruled anything out.
Reach reach_analyze(const PassRun *run, const Module *module, bool presumes);

static inline bool reach_instruments(const Reach *reach, FunctionId function) {
    return reach->function_kinds[function] == CALL_RESUMES;
}

// For any call of the graph, tail calls included.
CallKind reach_call_kind(const Reach *reach, const Graph *graph, const Node *call);

// Runtime

enum { MOST_PUSHED = 8 };

// The helpers are reserved, and only those that code calls are defined in the end.
typedef struct Runtime {
    GlobalId state;
    GlobalId data;
    MemoryId memory;
    FunctionId first_export;
    FunctionId first_helper;
    TypeId first_type; // Of those that were added for the helpers, as is the end.
    TypeId end_type;
} Runtime;

// Keeps the only memory from being optimized away, until `runtime_add`.
void runtime_hold_memory(Module *module);

Runtime runtime_add(const PassOptions *options, Module *module);
void runtime_define_helpers(const Runtime *runtime, Module *module);

// Pushes its parameters, which are `count` of one type, to the saved stack.
FunctionId runtime_pusher(const Runtime *runtime, ValueType type, uint32_t count);
FunctionId runtime_popper(const Runtime *runtime, ValueType type);

// Traps unless the state equals its parameter.
FunctionId runtime_checker(const Runtime *runtime);

// Instrumenting

typedef struct Asyncify {
    Reach reach;
    Runtime runtime;
    bool asserts;
} Asyncify;

// Takes a graph whose locals are all variables. Leaves it for `graph_tidy`.
void asyncify_instrument(const Asyncify *asyncify, Graph *graph);

// A value of the type, for where any will do. Fails if there is none to be had.
ValueId asyncify_dummy(Graph *graph, ValueType type);

// Runs just before Asyncify.
extern const Pass asyncify_callees_pass;

#endif
