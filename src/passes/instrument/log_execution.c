// Calls `log_execution(id)` on entering a function, on each trip of a loop, and before returning.
#include "passes/instrument/hooks.h"
#include "passes/registry.h"

static bool returns(const Site *site) {
    const Opcode opcode = site->instruction.opcode;
    const Traits tail_call = CALLS | ENDS_FLOW;
    return opcode == OP_RETURN || site_is_last(site) ||
           (instruction_table[opcode].traits & tail_call) == tail_call;
}

static uint32_t count_ids(Site *site) {
    return (uint32_t)site->is_first + (site->instruction.opcode == OP_LOOP || returns(site));
}

static void write_log(const Site *site, CodeWriter *writer) {
    EMIT(writer, hook_take_id(site), hook_call(site, 0, TYPE_I32));
}

static void instrument(Site *site) {
    if (site->is_first) {
        write_log(site, site_before(site));
    }
    if (site->instruction.opcode == OP_LOOP) {
        write_log(site, site_after(site));
    } else if (returns(site)) {
        write_log(site, site_before(site));
    }
}

// `env`, unless the module imports functions and none from there: then where its first comes from.
static Bytes usual_source(const Module *module) {
    Bytes source = bytes_of("env");
    for (uint32_t i = module->imports.count; i-- > 0;) {
        const Import *const import = &module->imports.items[i];
        if (import->space == SPACE_FUNCTION &&
            !module->functions.items[import->id].entity.removed) {
            source = import->module;
            if (bytes_is(source, "env")) {
                break;
            }
        }
    }
    return source;
}

static void run(const PassRun *run, Module *module) {
    static const HookFamily family = {"log_execution", 1, 0};
    const Bytes from = run->argument != NULL ? bytes_of(run->argument) : usual_source(module);
    instrument_bodies(module, &(Instrumentation){from, &family, 1, .count_ids = count_ids,
                                                 .instrument = instrument});
}

const Pass log_execution_pass = {
    .name = "log-execution",
    .summary = "Report entries, loops and returns to an import, from the module that is named",
    .run_module = run,
    .changes_behaviour = true,
    .takes_argument = true,
};
