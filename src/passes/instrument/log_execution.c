// Execution tracing: calls `log_execution(id)` on entering a function, on each iteration of a loop,
// and before returning.
#include "passes/instrument/hooks.h"
#include "passes/registry.h"

static bool may_report(Opcode opcode) {
    return opcode == OP_LOOP || opcode == OP_RETURN || opcode == OP_END ||
           (opcode_calls(opcode) && (instruction_table[opcode].traits & ENDS_FLOW) != 0);
}

static bool reports(Site *site) {
    return site->instruction.opcode != OP_END || site_is_last(site);
}

static void instrument(Site *site) {
    EMIT(site->instruction.opcode == OP_LOOP ? site_after(site) : site_before(site), hook_id(site),
         hook_call(site, 0, TYPE_I32));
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
    instrument_bodies(module, &(Instrumentation){
                                  from, &family, 1,
                                  .walk = {may_report, instrument, .visits_entry = true}, reports});
}

const Pass log_execution_pass = {
    .name = "log-execution",
    .summary = "Report entries, loops and returns to an import, from the module that is named",
    .run_module = run,
    .changes_behaviour = true,
    .takes_argument = true,
};
