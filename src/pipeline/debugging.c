// Bisection, dumps and the checks of the debug levels.
#include <inttypes.h>
#include <stdio.h>

#include "ir/dump.h"
#include "ir/lift.h"
#include "pipeline/running.h"

// Names the last run that `--pass-limit` permits, since that is the one under suspicion.
bool debugging_may_run(Runner *runner, const Pass *pass, FunctionId function) {
    if (runner->debug->pass_limit == NO_LIMIT) {
        return true;
    }
    if (runner->passes_left == 0) {
        return false;
    }
    if (--runner->passes_left == 0) {
        buffer_printf(runner->log, "note: the last pass within the limit is %s", pass->name);
        if (function != NO_INDEX) {
            buffer_printf(runner->log, ", on function %" PRIu32, function);
        }
        buffer_append_byte(runner->log, '\n');
    }
    return true;
}

static bool wants_dump(const Runner *runner, const char *stage, FunctionId function) {
    const DebugOptions *const debug = runner->debug;
    if (debug->dump_after == NULL ||
        (strcmp(debug->dump_after, "all") != 0 && strcmp(debug->dump_after, stage) != 0)) {
        return false;
    }
    char index[16];
    snprintf(index, sizeof index, "%" PRIu32, function);
    return debug->dump_function == NULL || strcmp(debug->dump_function, index) == 0 ||
           bytes_is(runner->module->functions.items[function].entity.name, debug->dump_function);
}

void debugging_inspect_graph(const Runner *runner, const Graph *graph, const char *stage,
                             Bytes before) {
    if (wants_dump(runner, stage, graph->function)) {
        const Bytes name = runner->module->functions.items[graph->function].entity.name;
        buffer_printf(runner->log, ";; after %s: function %" PRIu32 "%s", stage, graph->function,
                      name.size != 0 ? " " : "");
        buffer_append_escaped(runner->log, name);
        buffer_append_byte(runner->log, '\n');
        graph_dump(graph, runner->log);
    }
    if (runner->debug->verify_each) {
        checkpoint_verify_graph(&runner->checkpoint, graph, stage, before);
    }
}

static void dump_function(void *state, Worker *worker, FunctionId function) {
    const Runner *const runner = state;
    const char *const stage = runner->plan->items[runner->step.first].pass->name;
    if (wants_dump(runner, stage, function)) {
        debugging_inspect_graph(runner, graph_lift(runner->module, function, worker, false), stage,
                                (Bytes){0});
    }
}

// Each graph was verified, so only the back end and a leader's edits to the module are suspects.
static void check_step(const Runner *runner, Arena *arena) {
    const Pass *const leader = runner->plan->items[runner->step.first].pass;
    const char *const last = runner->plan->items[runner->step.end - 1].pass->name;
    Buffer culprit = {.arena = arena};
    if (leader->run_module != NULL) {
        buffer_printf(&culprit, "%s", last);
    } else if (leader->prepare != NULL) {
        buffer_printf(&culprit, "%s or the back end after %s", leader->name, last);
    } else {
        buffer_printf(&culprit, "the back end after %s", last);
    }
    checkpoint_after_step(&runner->checkpoint, last, (const char *)culprit.data);
}

void debugging_inspect_step(Runner *runner, Arena *arena) {
    if (runner->debug->dump_after != NULL &&
        runner->plan->items[runner->step.first].pass->run_module != NULL) {
        module_for_each_body(runner->module, dump_function, runner);
    }
    if (runner->debug->level != DEBUG_OFF) {
        check_step(runner, arena);
    }
}
