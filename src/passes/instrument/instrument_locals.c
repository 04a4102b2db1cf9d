// Instruments locals: `local.get 2` becomes `get_i32(id, 2, local.get 2)`, and likewise a write.
#include "passes/instrument/hooks.h"
#include "passes/registry.h"

enum { GET_HOOK, SET_HOOK };

// Both take the id, the local's index and the value.
static const HookFamily FAMILIES[] = {[GET_HOOK] = {"get_", 2, 1}, [SET_HOOK] = {"set_", 2, 1}};

static bool names_local(Opcode opcode) {
    return instruction_names(opcode, SPACE_LOCAL);
}

static bool reports(Site *site) {
    return type_has_hooks(site_local_type(site, site->instruction.index));
}

static void instrument(Site *site) {
    const ValueType type = site_local_type(site, site->instruction.index);
    const Instruction id = hook_id(site);
    const Instruction index = INTEGER(TYPE_I32, site->instruction.index);
    if (site->instruction.opcode == OP_LOCAL_GET) {
        EMIT(site_instead(site), id, index, site->instruction, hook_call(site, GET_HOOK, type));
    } else {
        PASS_THROUGH_HOOK(site, site_before(site), SET_HOOK, type, id, index);
    }
}

static void run(const PassRun *run, Module *module) {
    (void)run;
    instrument_bodies(module,
                      &(Instrumentation){bytes_of("env"), FAMILIES, COUNT_OF(FAMILIES),
                                         .walk = {names_local, .visit = instrument}, reports});
}

const Pass instrument_locals_pass = {
    .name = "instrument-locals",
    .summary = "Pass what locals are given and give through imports",
    .run_module = run,
    .changes_behaviour = true,
};
