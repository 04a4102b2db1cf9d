// Rebuilds the stack code that wasm-metadce has written: Emscripten's last call names only this
// pass. Lifting dissolves the locals that held long constants, so they are hoisted again.
//
// Code that has been through the back end gains a thousandth from a second trip, which takes eight
// times as long as the rest of wasm-metadce. So that tool runs a form of the pass that, in a large
// module, picks the loose bodies: those that pass many values through locals for no reason.
//
//     local.set $x; local.get $x                          a `local.tee` would do
//     local.set $x ... local.get $x, and no other use     the stack may do
#include "code/cursor.h"
#include "code/locals.h"
#include "passes/registry.h"

// Up to this many bytes of code, the time is too short to matter.
enum { SMALL_MODULE = 256 * 1024 };

// A body is loose if one byte in this many looks needless.
enum { LEAST_SLACK = 128 };

enum { LOCAL_ACCESS_SIZE = 2 };

static bool restore(const PassRun *run, Graph *graph) {
    pass_run_and_tidy(&simplify_control_flow_pass, run, graph);
    return run->options->shrink_level != 0 && run->options->goal != GOAL_DOWNLOAD &&
           const_hoisting_pass.run_function(run, graph);
}

typedef struct Accesses {
    uint32_t reads;
    uint32_t sets;
    uint32_t tees;
} Accesses;

// An estimate, in bytes.
static uint64_t measure_slack(const Module *module, FunctionId function, Worker *worker) {
    const Code *const body = &module->functions.items[function].body;
    const uint32_t parameter_count = module_function_type(module, function)->parameters.count;
    const uint32_t count = parameter_count + locals_count(body, &worker->failure);
    Accesses *const accesses = ARENA_ZEROS(&worker->scratch, Accesses, count);
    uint64_t needless_count = 0;
    uint32_t just_set = NO_INDEX;
    for (Cursor cursor = cursor_at_body(body, &worker->failure); cursor_next(&cursor);) {
        const Opcode opcode = cursor.instruction.opcode;
        if (opcode == OP_LOCAL_GET) {
            accesses[cursor.instruction.index].reads++;
            needless_count += cursor.instruction.index == just_set;
        } else if (opcode == OP_LOCAL_SET) {
            accesses[cursor.instruction.index].sets++;
        } else if (opcode == OP_LOCAL_TEE) {
            accesses[cursor.instruction.index].tees++;
        }
        just_set = opcode == OP_LOCAL_SET ? cursor.instruction.index : NO_INDEX;
    }
    for (uint32_t local = parameter_count; local < count; local++) {
        const Accesses own = accesses[local];
        needless_count += own.reads == 1 && own.sets == 1 && own.tees == 0 ? 2 : 0;
    }
    return needless_count * LOCAL_ACCESS_SIZE;
}

typedef struct Survey {
    const Module *module;
    uint8_t *needs;
} Survey;

static void survey_body(void *state, Worker *worker, FunctionId function) {
    const Survey *const survey = state;
    const size_t size = survey->module->functions.items[function].body.bytes.size;
    const bool is_loose = measure_slack(survey->module, function, worker) * LEAST_SLACK >= size;
    survey->needs[function] = is_loose ? NEED_RUN : NEED_NOTHING;
}

static Preparation find_loose_bodies(const PassRun *run, Module *module) {
    if (module_code_size(module) <= SMALL_MODULE) {
        return (Preparation){0};
    }
    Survey survey = {module, ARENA_ZEROS(&run->worker->scratch, uint8_t, module->functions.count)};
    module_for_each_body(module, survey_body, &survey);
    return (Preparation){.needs = survey.needs};
}

const Pass optimize_stack_ir_pass = {
    .name = "optimize-stack-ir",
    .summary = "Rebuild each body's branches, stack use and locals, even with no other pass",
    .run_function = restore,
};

const Pass optimize_loose_bodies_pass = {
    .name = "optimize-loose-bodies",
    .summary = "Likewise, but in a large module only where locals look needless",
    .run_function = restore,
    .prepare = find_loose_bodies,
    .takes_any_graph = true,
    .hidden = true,
};
