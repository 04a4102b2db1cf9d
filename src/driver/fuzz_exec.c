#include "driver/fuzz_exec.h"

#include <inttypes.h>

#include "analysis/host_calls.h"
#include "binary/binary.h"
#include "passes/registry.h"
#include "support/name_list.h"
#include "wasm/names.h"

ComparisonOptions comparison_options(const Module *before, const PassOptions *options,
                                     const char *constructor_list) {
    const Names constructors = name_list_read(before->arena, eval_ctors_pass.name, constructor_list,
                                              module_export_names(before, before->arena));
    return (ComparisonOptions){
        .traps_never_happen = pass_may_drop_traps(options),
        .zero_filled_memory = options->zero_filled_memory,
        .ignores_nan_bits = options->fast_math,
        .ignores_external_input = options->ignore_external_input,
        // Go's runtime cannot be entered again once it has trapped or exited.
        .renews_instance = options->assumes_go,
        .table_calls = host_calls_find(before, options->host_table_calls, before->arena).types,
        .constructors = constructors.items,
        .constructor_count = constructors.count,
    };
}

void fuzz_exec(const Run *run, Bytes output) {
    const Options *const options = run->options;
    const char *constructor_list = NULL;
    PassOptions promises = options->pass;
    for (uint32_t i = 0; i < options->steps.count; i++) {
        const Pass *const pass = options->steps.items[i].pass;
        if (pass != NULL && pass->changes_behaviour) {
            if (!options->quiet) {
                buffer_printf(run->log, "fuzz-exec: nothing compared, since %s changes behaviour\n",
                              pass->name);
            }
            return;
        }
        if (pass == &eval_ctors_pass) {
            constructor_list = options->steps.items[i].argument;
        }
        promises.assumes_go |= pass == &assume_go_pass;
    }
    // The passes edited the module in place, so the input is read anew.
    const Module *const before = binary_read(run->context, run->module->input, options->features);
    const Module *const after = binary_read(run->context, output, ANY_FEATURES);
    ComparisonOptions assumed = comparison_options(before, &promises, constructor_list);
    assumed.is_brief = options->fuzz_exec_briefly;
    const ComparisonCounts counts =
        modules_compare(context_main_worker(run->context), before, after, &assumed);
    if (!options->quiet) {
        buffer_printf(run->log, "fuzz-exec: %" PRIu32 " calls agree, %" PRIu32 " inconclusive\n",
                      counts.compared, counts.inconclusive);
    }
}
