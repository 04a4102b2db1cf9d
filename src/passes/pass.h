// What a pass is, and the settings that passes read.
#ifndef PASSES_PASS_H
#define PASSES_PASS_H

#include "ir/lift.h"
#include "passes/side_files.h"

// The first three count instructions, as in wasm-opt.
typedef struct InliningOptions {
    uint64_t always_size;
    uint64_t flexible_size;
    uint64_t one_caller_size;
    uint64_t combined_size; // In bytes.
    uint64_t partial_guards;
    bool with_loops;
} InliningOptions;

// Some hosts refuse a body of more than 256 KiB, and engines compile it slowly. Inlining a
// large body saves no more than inlining a small one, and costs memory and parallelism.
#define DEFAULT_INLINING                                                                           \
    { .flexible_size = 20, .one_caller_size = 1500, .combined_size = 1 << 18 }

// Which size counts: that of the file, or that after compression.
typedef enum Goal { GOAL_SIZE, GOAL_DOWNLOAD } Goal;

// From `--pass-arg KEY@VALUE`, where the key names no pass.
typedef struct SharedArgument {
    const char *key;
    const char *value;
} SharedArgument;

typedef struct PassOptions {
    uint8_t optimize_level; // 0 to 4.
    uint8_t shrink_level;   // 0 to 2.
    Goal goal;
    bool ignore_implicit_traps;
    bool traps_never_happen;
    bool low_memory_unused;
    bool zero_filled_memory;
    bool fast_math;
    bool closed_world;
    bool assumes_go; // The plan sets it, for all passes, if one of them is `--assume-go`.
    const char *host_table_calls; // The list that analysis/host_calls.h reads, or NULL.
    bool keep_names;
    bool keeps_dwarf;         // The pipelines leave out each pass that `breaks_dwarf`.
    bool uses_callee_effects; // Function passes are told the effects of direct calls.
    InliningOptions inlining;
    VECTOR(SharedArgument) shared_arguments;
    SideFiles *files;
    bool quiet; // A pass prints only what it exists to print.

    // For `--eval-ctors`.
    bool ignore_external_input;
    bool omits_progress;        // The lines that say how far each constructor got.
    const char *kept_exports;   // A list of names, or NULL.
    uint64_t constructor_steps; // The budget for them all.
} PassOptions;

// What one run of a pass is given.
typedef struct PassRun {
    const PassOptions *options;
    const char *argument; // From `--NAME=ARG`, or NULL.
    Worker *worker;       // The runner releases its temporary arena after the pass.
    Buffer *printed;      // For standard output. NULL in a function pass.
    Buffer *log;          // For warnings. Only the main worker writes there.
    // How many more rewrites `--rewrite-limit` permits, or NULL if there is no limit.
    uint64_t *rewrites_left;
    void *preparation; // The state that the pass's `prepare` returned.
} PassRun;

// What a prepared pass wants for one function.
typedef enum Need {
    NEED_RUN,
    NEED_NOTHING, // The function is lifted only if another pass wants it.
    NEED_SKIP,    // No pass runs on it: it will be dead, or its turn is in another round.
} Need;

// It lives in the main worker's scratch arena, until the pass has finished.
typedef struct Preparation {
    void *state;
    const uint8_t *needs; // A Need for each function, or NULL to run on all.
    Inlining inlining;    // For the lifter. The pass must have `takes_any_graph`.
    // After the function passes, `prepare` is called again, with this state in `preparation`.
    bool has_next_round;
    // If the pass has changed what the bodies that it needs are valid against: the module as it
    // was, to lift them from. It then has to give each graph the module as it is.
    const Module *former;
} Preparation;

// A module pass has `run_module`, and a function pass `run_function`.
typedef struct Pass {
    const char *name;
    const char *summary;
    void (*run_module)(const PassRun *run, Module *module);
    // Takes a tidy graph and writes nothing else. Returns whether it changed anything. Other
    // functions' bodies are being replaced meanwhile, so it must not read them from the module.
    bool (*run_function)(const PassRun *run, Graph *graph);
    // For a function pass that needs the whole module, before and after. Bisection treats the pass
    // as one step.
    Preparation (*prepare)(const PassRun *run, Module *module);
    void (*finish)(const PassRun *run, Module *module);
    // In place of all those: it stands for this pass, and then a clean-up of every function.
    const struct Pass *plain_form;
    // Otherwise a prepared pass gets each graph straight from `graph_lift`, so that its values have
    // the ids that they had if `prepare` lifted it too.
    bool takes_any_graph;
    bool threads_dispatch_loops; // It asks this of the lifter.
    // A prepared pass asks the lifter to leave every local a variable. No other pass joins it.
    bool keeps_locals;
    // The functions that it needs cannot stay as they were, however large they become.
    bool is_required;
    // The back end is no part of its job: alone, it leaves a body that it does not change as it
    // was.
    bool spares_unchanged;
    // The outside can tell that it ran, so `--fuzz-exec` has nothing to compare.
    bool changes_behaviour;
    // DWARF cannot describe its result: it mixes the code of functions, renumbers locals, deletes
    // stores to the frame, or moves code onto other paths or across writes of variables.
    bool breaks_dwarf;
    // It changes nothing else, so the analyses still hold if it finds no work.
    bool edits_only_bodies;
    // It reads every body, however little has changed, so a round may leave it out.
    bool analyzes_module;
    bool takes_argument;
    bool takes_list; // Its argument may be `@FILE`, and is then the text of that file.
    bool hidden;     // From `--help`.
} Pass;

// The `run_function` of a pass whose work the lifter or the back end does.
bool pass_change_nothing(const PassRun *run, Graph *graph);

// Runs a function pass, and leaves the graph tidy. Returns whether it changed anything.
bool pass_run_and_tidy(const Pass *pass, const PassRun *run, Graph *graph);

// What a pass may do to a tidy graph after its own work: simplify the control flow,
// or the instructions and then that. Each returns whether the graph needs tidying again.
bool clean_up_control_flow(const PassRun *run, Graph *graph);
bool clean_up(const PassRun *run, Graph *graph);

static inline bool pass_needs_plain_graph(const Pass *pass) {
    return pass->prepare != NULL && !pass->takes_any_graph;
}

// Passes that share their preparation are variants of one, as those of inlining are.
static inline bool passes_are_variants(const Pass *a, const Pass *b) {
    return a == b || (a->prepare != NULL && a->prepare == b->prepare);
}

// The last value given for the key, or NULL.
static inline const char *pass_shared_argument(const PassOptions *options, const char *key) {
    for (uint32_t i = options->shared_arguments.count; i-- > 0;) {
        if (strcmp(options->shared_arguments.items[i].key, key) == 0) {
            return options->shared_arguments.items[i].value;
        }
    }
    return NULL;
}

// Whether the user promises that the functions which segments put in a table stay there.
static inline bool pass_trusts_table_segments(const PassOptions *options) {
    return pass_shared_argument(options, "directize-initial-contents-immutable") != NULL;
}

// Whether the level has time for small gains: `-O3`, `-O4`, `-Os` and `-Oz` do.
static inline bool pass_is_thorough(const PassOptions *options) {
    return options->optimize_level >= 3 || options->shrink_level != 0;
}

// Whether bytes may be spent to save time, as they are at `-O3` and `-O4`.
static inline bool pass_favours_speed(const PassOptions *options) {
    return options->optimize_level >= 3 && options->shrink_level == 0 &&
           options->goal != GOAL_DOWNLOAD;
}

// Whether an instruction that may trap can go when its result is unused.
static inline bool pass_may_drop_traps(const PassOptions *options) {
    return options->traps_never_happen || options->ignore_implicit_traps;
}

// A pass asks before each rewrite that it could leave out, so that bisection can find a bad one.
static inline bool pass_may_rewrite(const PassRun *run) {
    if (run->rewrites_left == NULL) {
        return true;
    }
    if (*run->rewrites_left == 0) {
        return false;
    }
    --*run->rewrites_left;
    return true;
}

#endif
