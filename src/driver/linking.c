#include "driver/linking.h"

#include "driver/debug_information.h"

void linking_read(Run *run) {
    run->module = NULL;
    run->module = run_read_input(run);
    debug_information_read(run, &(Plan){0});
}

void linking_run_pass(const Run *run, Module *module, const Pass *pass, const char *argument) {
    Worker *const worker = context_main_worker(run->context);
    const ArenaMark mark = arena_mark(&worker->temporary);
    module_invalidate_analyses(module);
    pass->run_module(
        &(PassRun){&run->options->pass, argument, worker, run->printed, run->log, NULL, NULL},
        module);
    module_invalidate_analyses(module);
    arena_release(&worker->temporary, mark);
}

void linking_require(const Run *run, Module *module, FeatureSet features, FeatureSet presumed) {
    const FeatureFlags flags = run->options->features;
    const FeatureSet enabled =
        features_with_implied(module->declared_features | flags.enabled | presumed) &
        features_accepted(module->declared_features, flags);
    const FeatureSet missing = features & ~(enabled | module->allowed_features);
    if (missing != FEATURE_MVP) {
        const char *const name = feature_name(missing & -missing);
        fail(module->arena->failure, "the result needs the feature %s: pass --enable-%s", name,
             name);
    }
    module->allowed_features |= features;
}
