// Function extraction, for debugging: one function stays, with only what it needs.
//
//     (func $a (call $b))  (func $b ...)  =>  (import "env" "b" (func $b))
//                                             (func $a (export "a") (call $b))
#include <inttypes.h>

#include "binary/binary.h"
#include "code/entities.h"
#include "passes/registry.h"
#include "support/number.h"

// Its name, or else its index.
static Bytes label_of(Module *module, FunctionId id, uint32_t index) {
    if (module->functions.items[id].entity.name.data != NULL) {
        return module->functions.items[id].entity.name;
    }
    Buffer number = {.arena = module->arena};
    buffer_printf(&number, "%" PRIu32, index);
    return buffer_bytes(&number);
}

static void extract(const PassRun *run, Module *module, IndexVector functions, uint32_t chosen) {
    if (module->functions.items[functions.items[chosen]].entity.imported) {
        fail(&run->worker->failure, "cannot extract function %" PRIu32 ": it is an import", chosen);
    }
    module->exports.count = 0;
    for (uint32_t index = 0; index < functions.count; index++) {
        const FunctionId id = functions.items[index];
        const Function function = module->functions.items[id];
        if (index == chosen) {
            VECTOR_PUSH(module->arena, module->exports,
                        (Export){label_of(module, id, index), SPACE_FUNCTION, id});
        } else if (!function.entity.imported) {
            define_import(module, id, bytes_of("env"), label_of(module, id, index), function.type);
            module->functions.items[id].entity.name = function.entity.name;
        }
    }
    module_invalidate_analyses(module);
    remove_unused_module_elements_pass.run_module(run, module);
}

static void extract_by_name(const PassRun *run, Module *module) {
    if (run->argument == NULL) {
        fail(&run->worker->failure, "extract-function needs a name, as in --extract-function=main");
    }
    const IndexVector functions = binary_written_functions(module, &run->worker->temporary);
    for (uint32_t index = 0; index < functions.count; index++) {
        if (bytes_is(label_of(module, functions.items[index], index), run->argument)) {
            extract(run, module, functions, index);
            return;
        }
    }
    fail(&run->worker->failure, "extract-function: no function has the name %s", run->argument);
}

static void extract_by_index(const PassRun *run, Module *module) {
    Failure *const failure = &run->worker->failure;
    if (run->argument == NULL) {
        fail(failure, "extract-function-index needs an index, as in --extract-function-index=7");
    }
    const IndexVector functions = binary_written_functions(module, &run->worker->temporary);
    if (functions.count == 0) {
        fail(failure, "extract-function-index: the module has no functions");
    }
    extract(run, module, functions,
            (uint32_t)number_parse(failure, "extract-function-index", run->argument, 0,
                                   functions.count - 1));
}

const Pass extract_function_pass = {
    .name = "extract-function",
    .summary = "Keep and export only the function with this name, and import the others",
    .run_module = extract_by_name,
    .changes_behaviour = true,
    .takes_argument = true,
};

const Pass extract_function_index_pass = {
    .name = "extract-function-index",
    .summary = "Likewise for the function with this index",
    .run_module = extract_by_index,
    .changes_behaviour = true,
    .takes_argument = true,
};
