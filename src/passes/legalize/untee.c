// Removes `local.tee`, for tools that read the code and do not know it.
//
//     (local.tee $x V)  =>  (local.set $x V) (local.get $x)
#include "code/visitor.h"
#include "passes/registry.h"

static bool is_tee(Opcode opcode) {
    return opcode == OP_LOCAL_TEE;
}

static void split_tee(Site *site) {
    EMIT(site_instead(site), SET(site->instruction.index), GET(site->instruction.index));
}

static void untee(const PassRun *run, Module *module) {
    (void)run;
    sites_visit_bodies(module, (SiteWalk){is_tee, split_tee, .keeps_labels = true});
}

const Pass untee_pass = {
    .name = "untee",
    .summary = "Replace each local.tee by a local.set and a local.get",
    .run_module = untee,
};
