#include "driver/optimize_component.h"

#include "binary/component.h"
#include "binary/format.h"
#include "driver/interface.h"
#include "passes/registry.h"

static bool may_change_interface(const Options *options) {
    for (uint32_t i = 0; i < options->steps.count; i++) {
        const Pass *const pass = options->steps.items[i].pass;
        if (pass != NULL && (pass->changes_behaviour || pass == &eval_ctors_pass)) {
            return true;
        }
    }
    return false;
}

static void optimize_core_module(void *state) {
    Run *const run = state;
    Worker *const worker = context_main_worker(run->context);
    if (run->input.size < MAGIC_SIZE || memcmp(run->input.data, MODULE_HEADER, MAGIC_SIZE) != 0) {
        fail(&worker->failure, "a core module section must hold a module");
    }
    optimize(run);
    if (run->options->pass.files->outputs.count != 0) {
        fail(&worker->failure, "'%s' can describe one module, and the input is a component",
             run->options->pass.files->outputs.items[0].path);
    }
    if (may_change_interface(run->options)) {
        const Module *const before = binary_read(run->context, run->input, ANY_FEATURES);
        const Module *const after = binary_read(run->context, run->output, ANY_FEATURES);
        interface_check_kept(before, after, &worker->lasting);
    }
}

// Only the result stays, in the scratch arena, so that many modules need no more than the largest.
static Bytes optimize_part(Run *whole, const Options *options, Bytes module) {
    Worker *const worker = context_main_worker(whole->context);
    const ArenaMark mark = arena_mark(&worker->lasting);
    Run run = *whole;
    run.options = options;
    run.input = module;
    if (!failure_guard(&worker->failure, optimize_core_module, &run)) {
        Diagnostic cause = worker->failure.diagnostic;
        cause.offset = (size_t)(module.data - whole->input.data) +
                       (cause.offset != NO_OFFSET ? cause.offset : 0);
        whole->module = run.module;
        fail_with(&worker->failure, &cause);
    }
    const Bytes result = {arena_copy(&worker->scratch, run.output.data, run.output.size),
                          run.output.size};
    arena_release(&worker->lasting, mark);
    return result;
}

void optimize_component(Run *run) {
    Worker *const worker = context_main_worker(run->context);
    if (run->options->emit_text) {
        fail(&worker->failure, "a component cannot be written as text: --print shows its modules");
    }
    if (run->options->input_source_map != NULL || run->options->output_source_map != NULL) {
        fail(&worker->failure, "a source map describes one module, and the input is a component");
    }
    if (run->options->input_source_map != NULL) {
        fail(&worker->failure, "'%s' can describe one module, and the input is a component",
             run->options->input_source_map);
    }
    const Component component = component_read(run->input, &worker->scratch);
    Options options = *run->options;
    for (uint32_t i = 0; i < component.parts.count; i++) {
        ComponentPart *const part = &component.parts.items[i];
        if (part->is_module) {
            part->replacement = optimize_part(run, &options, part->contents);
            options.names_passes = true; // One warning that there are none is enough.
        }
    }
    run->output = component_write(&component, &worker->lasting);
}
