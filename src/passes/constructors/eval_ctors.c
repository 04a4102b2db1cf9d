// Constructor evaluation (pre-initialization): runs the start function and the named exports now,
// and makes the state that they leave the initial one. What could not run stays behind as code.
//
//     g = 0; start() { g = 6 * 7; log(g); }  =>  g = 42; start() { log(42); }
//
// The original functions are never edited, since other code may call them too: an export or the
// start section is pointed at a new function instead, and dead code removal takes the rest.
#include "code/entities.h"
#include "eval/instance.h"
#include "passes/constructors/rehearsal.h"
#include "passes/constructors/remainder.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "support/name_list.h"
#include "wasm/names.h"

typedef struct Evaluation {
    Module *module;
    Arena *arena;
    NameSet exports; // As they were at the start.
    Names names;
    NameSet kept;
    IndexVector functions; // The start function, if there is one, and then one for each name.
    uint32_t first_named;  // Where in `functions` the names begin.
    Rehearsal *rehearsal;
} Evaluation;

static void find_functions(Evaluation *evaluation) {
    const Module *const module = evaluation->module;
    if (module->start != NO_INDEX) {
        VECTOR_PUSH(evaluation->arena, evaluation->functions, module->start);
    }
    evaluation->first_named = evaluation->functions.count;
    const BitSet listed = bit_set_make(evaluation->arena, module->exports.count);
    for (uint32_t i = 0; i < evaluation->names.count; i++) {
        const Bytes name = evaluation->names.items[i];
        const uint32_t index = name_set_find(&evaluation->exports, name);
        const char *problem = NULL;
        if (index == NO_INDEX) {
            problem = "export not found";
        } else if (module->exports.items[index].space != SPACE_FUNCTION) {
            problem = "export is not a function";
        } else if (!bit_set_add(listed, index)) {
            problem = "constructor is listed twice";
        } else {
            VECTOR_PUSH(evaluation->arena, evaluation->functions, module->exports.items[index].id);
            continue;
        }
        Buffer text = {.arena = evaluation->arena};
        buffer_append_escaped(&text, name);
        fail(evaluation->arena->failure, "%s: %.*s", problem, (int)text.size,
             (const char *)text.data);
    }
}

static bool is_kept(const Evaluation *evaluation, uint32_t position) {
    return position >= evaluation->first_named &&
           name_set_has(&evaluation->kept,
                        evaluation->names.items[position - evaluation->first_named]);
}

static TypeList result_types(const Evaluation *evaluation, uint32_t position) {
    return module_function_type(evaluation->module, evaluation->functions.items[position])->results;
}

static void keep_results(const Evaluation *evaluation, Snapshot *snapshot) {
    for (uint32_t position = 0; position < evaluation->rehearsal->finished; position++) {
        const TypeList types = result_types(evaluation, position);
        for (uint32_t i = 0; i < types.count && is_kept(evaluation, position); i++) {
            snapshot_keep(snapshot, types.items[i], evaluation->rehearsal->results[position][i]);
        }
    }
}

static void encode_values(const Snapshot *snapshot, CodeWriter *writer, TypeList types,
                          const Value *values) {
    for (uint32_t i = 0; i < types.count; i++) {
        snapshot_encode(snapshot, writer, types.items[i], values[i]);
    }
}

static FunctionId add_constant_function(const Evaluation *evaluation, const Snapshot *snapshot,
                                        uint32_t position) {
    CodeWriter writer = code_writer_make(evaluation->arena);
    write_unsigned(&writer.buffer, 0); // No locals.
    encode_values(snapshot, &writer, result_types(evaluation, position),
                  evaluation->rehearsal->results[position]);
    const FunctionId original = evaluation->functions.items[position];
    return snapshot_add_function(snapshot, evaluation->module->functions.items[original].type,
                                 &writer);
}

// An export of NO_INDEX is left for `module_sweep_exports`.
static void redirect_export(const Evaluation *evaluation, uint32_t position, FunctionId function) {
    const Bytes name = evaluation->names.items[position - evaluation->first_named];
    evaluation->module->exports.items[name_set_find(&evaluation->exports, name)].id = function;
}

static void replay(Snapshot *snapshot, DeferredCall call) {
    CodeWriter *const writer = snapshot_start_statement(snapshot);
    encode_values(snapshot, writer, call.function->signature->parameters, call.arguments);
    encode_indexed(writer, OP_CALL, call.function->id);
    if (call.function->signature->results.count != 0) {
        encode_indexed(writer, OP_DROP, 0);
    }
}

// Returns false, and changes nothing, if the state is too large.
static bool write_back(const Evaluation *evaluation) {
    const Rehearsal *const rehearsal = evaluation->rehearsal;
    const uint32_t finished = rehearsal->finished;
    Snapshot snapshot = snapshot_make(evaluation->module, rehearsal->instance, evaluation->arena);
    Remainder remainder = {0};
    if (rehearsal->checkpoint != 0) {
        remainder = remainder_find(&snapshot, evaluation->functions.items[finished],
                                   rehearsal->checkpoint, rehearsal->locals);
    }
    keep_results(evaluation, &snapshot);
    if (!snapshot_write(&snapshot)) {
        return false;
    }

    for (uint32_t position = evaluation->first_named; position < finished; position++) {
        redirect_export(evaluation, position,
                        is_kept(evaluation, position)
                            ? add_constant_function(evaluation, &snapshot, position)
                            : NO_INDEX);
    }
    const FunctionId rest =
        rehearsal->checkpoint != 0 ? remainder_write(&snapshot, &remainder) : NO_INDEX;
    const bool stopped_in_start = finished < evaluation->first_named;
    if (rest != NO_INDEX && !stopped_in_start) {
        redirect_export(evaluation, finished, rest);
    }
    module_sweep_exports(evaluation->module);
    for (uint32_t i = 0; i < rehearsal->deferred.count; i++) {
        replay(&snapshot, rehearsal->deferred.items[i]);
    }
    snapshot_write_start(&snapshot, stopped_in_start ? rest : NO_INDEX);
    return true;
}

static void print_line(Buffer *output, const char *before, Bytes name, const char *after) {
    buffer_append(output, bytes_of(before));
    buffer_append_escaped(output, name);
    buffer_append(output, bytes_of(after));
}

// Emscripten drops its own call of a constructor on seeing "success on".
static void report(const Evaluation *evaluation, Buffer *output) {
    const Rehearsal *const rehearsal = evaluation->rehearsal;
    for (uint32_t position = evaluation->first_named; position < rehearsal->finished; position++) {
        const Bytes name = evaluation->names.items[position - evaluation->first_named];
        print_line(output, "trying to eval ", name, "\n");
        print_line(output, "  ...success on ", name, ".\n");
    }
    if (rehearsal->obstacle == NULL) {
        return;
    }
    print_line(output, "trying to eval ",
               rehearsal->finished < evaluation->first_named
                   ? bytes_of("the start function")
                   : evaluation->names.items[rehearsal->finished - evaluation->first_named],
               "\n");
    buffer_printf(output, "  ...%sstopping since could not eval: %s\n  ...stopping\n",
                  rehearsal->checkpoint != 0 ? "partial evalling successful, but " : "",
                  rehearsal->obstacle);
}

// Warns of a kept name that is no export: the constructor that was meant would lose its export.
static void check_kept_exports(const Evaluation *evaluation, Buffer *log) {
    for (uint32_t i = 0; i < evaluation->kept.names.count; i++) {
        const Bytes name = evaluation->kept.names.items[i];
        if (!name_set_has(&evaluation->exports, name)) {
            print_line(log, "warning: kept-exports names no export: ", name, "\n");
        }
    }
}

static void eval_ctors(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    const Names exports = module_export_names(module, arena);
    const Names kept = name_list_read(arena, "kept-exports", run->options->kept_exports, exports);
    Evaluation evaluation = {.module = module,
                             .arena = arena,
                             .exports = name_set_make(arena, exports),
                             .names = name_list_read(arena, "eval-ctors", run->argument, exports),
                             .kept = name_set_make(arena, kept)};
    if (!run->options->quiet) {
        check_kept_exports(&evaluation, run->log);
    }
    find_functions(&evaluation);
    if (evaluation.functions.count == 0) {
        return;
    }
    Rehearsal *const rehearsal =
        rehearse(evaluation.arena, module, evaluation.functions, run->options);
    evaluation.rehearsal = rehearsal;
    if ((rehearsal->finished != 0 || rehearsal->checkpoint != 0) && !write_back(&evaluation)) {
        *rehearsal = (Rehearsal){.obstacle = "there are too many objects to keep in globals"};
    }
    if (!run->options->omits_progress) {
        report(&evaluation, run->printed);
    }
}

const Pass eval_ctors_pass = {
    .name = "eval-ctors",
    .summary = "Run the start function and these exports now: A,B",
    .run_module = eval_ctors,
    .takes_argument = true,
    .takes_list = true,
};
