// Function specialization: calls that pass the same constants, or references of the same narrower
// types, get a copy of their callee that is optimized for those.
//
//     scale(x, 8); scale(y, 8);  =>  scale_by_8(x); scale_by_8(y);
//
// Each such *context* is tried on the workers, and the size of the result decides. The calls are
// then redirected by a function pass, which finds the context of each call again.
#include "analysis/exposure.h"
#include "backend/backend.h"
#include "binary/encode.h"
#include "code/constants.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "code/prices.h"
#include "ir/edit.h"
#include "ir/lift.h"
#include "ir/tidy.h"
#include "passes/registry.h"
#include "support/number.h"
#include "wasm/subtyping.h"

// A larger callee is not tried, which bounds the work for each call.
enum { LARGEST_CALLEE = 2048 };

// What is known of an argument is a constant, or a `nop` that names its type.
typedef struct CallContext {
    FunctionId callee;
    const Instruction *arguments;
    uint32_t call_count;
    Lowered lowered; // No bytes if the copy is not worth having.
    FunctionId copy; // Or NO_INDEX.
} CallContext;

typedef VECTOR(CallContext) CallContexts;

typedef struct Specialization {
    const PassRun *run;
    Module *module;
    bool is_eager;
    uint32_t least_benefit;  // From `monomorphize-min-benefit`, or NO_INDEX.
    CallContexts *of_caller; // By function, while they are collected.
    CallContexts contexts;
    HashTable table;
    uint32_t *call_counts; // By callee.
} Specialization;

static TypeList parameters_of(const Module *module, FunctionId function) {
    return module_function_type(module, function)->parameters;
}

// Contexts

// Returns whether the call has a context that says more than its callee's signature.
static bool describe_call(const Graph *graph, const Node *call, const uint32_t *call_counts,
                          Arena *arena, CallContext *context) {
    if (!instruction_names(call->opcode, SPACE_FUNCTION) || call_counts[call->index] == 0) {
        return false;
    }
    const TypeList parameters = parameters_of(graph->module, call->index);
    Instruction *const arguments = ARENA_ARRAY(arena, Instruction, parameters.count);
    bool is_telling = false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Node *const argument = graph_node(graph, call->operands[i]);
        arguments[i] = node_instruction(argument);
        if (!instruction_is_fixed(graph->module, &arguments[i])) {
            arguments[i] = (Instruction){.opcode = OP_NOP, .named_type = argument->type};
        }
        is_telling |= arguments[i].opcode != OP_NOP ||
                      argument->type != type_canonical(graph->module, parameters.items[i]);
    }
    *context = (CallContext){call->index, arguments, .copy = NO_INDEX};
    return is_telling;
}

// Its number, or NO_INDEX with the probe at the place for it.
static uint32_t find_context(const Specialization *specialization, HashTable *table,
                             const CallContext *wanted, HashProbe *probe) {
    const uint32_t count = parameters_of(specialization->module, wanted->callee).count;
    uint64_t hash = hash_mix(0, wanted->callee);
    for (uint32_t i = 0; i < count; i++) {
        hash = hash_mix(hash_mix(hash, wanted->arguments[i].index), wanted->arguments[i].bits);
    }
    *probe = hash_table_probe(table, hash);
    for (uint32_t number; hash_probe_next(probe, &number);) {
        const CallContext *const known = &specialization->contexts.items[number];
        bool is_same = known->callee == wanted->callee;
        for (uint32_t i = 0; is_same && i < count; i++) {
            is_same = instructions_equal(&known->arguments[i], &wanted->arguments[i]);
        }
        if (is_same) {
            return number;
        }
    }
    return NO_INDEX;
}

// The nodes of a block and then its terminator, by number.
static Node *node_at(const Graph *graph, const Block *block, uint32_t index) {
    return graph_node(graph,
                      index < block->nodes.count ? block->nodes.items[index] : block->terminator);
}

static void collect_calls(void *state, Worker *worker, FunctionId function) {
    const Specialization *const specialization = state;
    Arena *const arena = &worker->step;
    const Graph *const graph = graph_lift(specialization->module, function, worker, false);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i <= block->nodes.count; i++) {
            CallContext context;
            if (describe_call(graph, node_at(graph, block, i), specialization->call_counts, arena,
                              &context)) {
                VECTOR_PUSH(arena, specialization->of_caller[function], context);
            }
        }
    }
}

static void add_call(Specialization *specialization, CallContext context, Arena *arena) {
    HashProbe probe;
    uint32_t number = find_context(specialization, &specialization->table, &context, &probe);
    if (number == NO_INDEX) {
        number = specialization->contexts.count;
        context.arguments = ARENA_COPY(arena, Instruction, context.arguments,
                                       parameters_of(specialization->module, context.callee).count);
        VECTOR_PUSH(arena, specialization->contexts, context);
        hash_probe_insert(&probe, number);
    }
    specialization->contexts.items[number].call_count++;
}

// Zero for a function that is not to be copied. A handler would need types of its own.
static uint32_t *count_calls(const Module *module, Arena *arena) {
    const BitSet direct = directly_called_functions(module, arena);
    uint32_t *const counts = ARENA_ZEROS(arena, uint32_t, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const caller = &module->functions.items[id];
        for (uint32_t i = 0; function_has_body(caller) && i < caller->body.reference_count; i++) {
            const Reference call = caller->body.references[i];
            if (reference_space(call) == SPACE_FUNCTION) {
                // A function that is also exported or used as a value counts one more user.
                counts[call.id] += counts[call.id] == 0 && !bit_set_has(direct, call.id) ? 2 : 1;
            }
        }
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const callee = &module->functions.items[id];
        if (!function_has_body(callee) || callee->body.has_try ||
            callee->body.bytes.size > LARGEST_CALLEE) {
            counts[id] = 0;
        }
    }
    return counts;
}

// Copies

static bool has_variables(const Graph *graph) {
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            if (instruction_names(node_at(graph, block, i)->opcode, SPACE_LOCAL)) {
                return true;
            }
        }
    }
    return false;
}

// Returns the bytes that each call saves.
static uint64_t bind_parameters(Graph *graph, const CallContext *context) {
    const ValueVector old = graph_block(graph, ENTRY_BLOCK)->parameters;
    graph_block(graph, ENTRY_BLOCK)->parameters = (ValueVector){0};
    CodeWriter constants = code_writer_make(graph->temporary);
    for (uint32_t i = 0; i < old.count; i++) {
        const Instruction argument = context->arguments[i];
        ValueId value;
        if (argument.opcode == OP_NOP) {
            value = graph_add_parameter(graph, ENTRY_BLOCK, argument.named_type);
        } else if (argument.opcode == OP_GLOBAL_GET) {
            const ValueType type = graph->module->globals.items[argument.index].type;
            value = graph_add_node(graph, ENTRY_BLOCK, argument,
                                   type_canonical(graph->module, type), NULL, 0);
            graph_prepend(graph, value);
        } else {
            value = graph_constant(graph, argument);
        }
        if (argument.opcode != OP_NOP) {
            encode_instruction(&constants, &argument);
        }
        graph_forward(graph, old.items[i], value);
    }
    graph->trace.local_names.count = 0;
    return constants.buffer.size;
}

// `saving` is what the rest of the module loses with the copy, in bytes.
static bool is_worth_having(const Specialization *specialization, const CallContext *context,
                            uint64_t saving) {
    if (specialization->is_eager) {
        return true;
    }
    const uint64_t size = context->lowered.code.bytes.size;
    if (specialization->least_benefit != NO_INDEX) {
        const Function *const callee = &specialization->module->functions.items[context->callee];
        return 100 * size < (100 - specialization->least_benefit) * callee->body.bytes.size;
    }
    return size + PRICE_FUNCTION_ENTRY + PRICE_SIGNATURE < saving;
}

static void try_context(void *state, Worker *worker, uint32_t number) {
    const Specialization *const specialization = state;
    CallContext *const context = &specialization->contexts.items[number];
    const PassRun run = {.options = specialization->run->options, .worker = worker};
    Graph *const graph = graph_lift(specialization->module, context->callee, worker,
                                    pass_may_drop_traps(run.options));
    if (has_variables(graph)) {
        return;
    }
    uint64_t saving = bind_parameters(graph, context) * context->call_count;
    graph_tidy(graph);
    if (clean_up(&run, graph)) {
        graph_tidy(graph);
    }
    if (context->call_count == specialization->call_counts[context->callee]) {
        saving += specialization->module->functions.items[context->callee].body.bytes.size +
                  PRICE_FUNCTION_ENTRY;
    }
    const ArenaMark mark = arena_mark(&worker->bodies);
    context->lowered = backend_lower(graph, CARE_PLAIN, &worker->bodies);
    if (!frame_fits(context->lowered.frame,
                    frame_allowance(graph->module, graph->function, graph->frame)) ||
        !is_worth_having(specialization, context, saving)) {
        context->lowered = (Lowered){0};
        arena_release(&worker->bodies, mark);
    }
}

static void add_copy(Module *module, CallContext *context, Arena *arena) {
    const DefinedType type = *module_function_type(module, context->callee);
    ValueType *const parameters = ARENA_ARRAY(arena, ValueType, type.parameters.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < type.parameters.count; i++) {
        parameters[count] = context->arguments[i].named_type;
        count += context->arguments[i].opcode == OP_NOP;
    }
    const TypeId signature =
        module_intern_signature(module, (TypeList){parameters, count}, type.results);
    context->copy = add_derived_function(module, context->callee, ".specialized", signature,
                                         context->lowered.code);
    module->functions.items[context->copy].never_inline =
        module->functions.items[context->callee].never_inline;
    module->functions.items[context->copy].zone = module->functions.items[context->callee].zone;
}

// The pass

static const uint8_t *list_callers(const Specialization *specialization, uint32_t old_count,
                                   Arena *arena) {
    const Module *const module = specialization->module;
    const BitSet copied = bit_set_make(arena, module->functions.count);
    for (uint32_t i = 0; i < specialization->contexts.count; i++) {
        if (specialization->contexts.items[i].copy != NO_INDEX) {
            bit_set_add(copied, specialization->contexts.items[i].callee);
        }
    }
    uint8_t *const needs = ARENA_ARRAY(arena, uint8_t, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Code *const body = &module->functions.items[id].body;
        needs[id] = NEED_NOTHING;
        for (uint32_t i = 0; id < old_count && i < body->reference_count; i++) {
            if (reference_space(body->references[i]) == SPACE_FUNCTION &&
                bit_set_has(copied, body->references[i].id)) {
                needs[id] = NEED_RUN;
            }
        }
    }
    return needs;
}

// By how many percent a copy must be smaller than its original.
static uint32_t choose_least_benefit(const PassRun *run) {
    static const char key[] = "monomorphize-min-benefit";
    const char *const text = pass_shared_argument(run->options, key);
    return text != NULL ? (uint32_t)number_parse(&run->worker->failure, key, text, 0, 100)
                        : NO_INDEX;
}

static Preparation prepare_with(const PassRun *run, Module *module, bool is_eager) {
    Arena *const arena = &run->worker->scratch;
    const uint32_t count = module->functions.count;
    Specialization specialization = {run,
                                     module,
                                     is_eager,
                                     choose_least_benefit(run),
                                     ARENA_ZEROS(arena, CallContexts, count),
                                     .table = hash_table_make(arena, count),
                                     .call_counts = count_calls(module, arena)};
    module_for_each_body(module, collect_calls, &specialization);
    for (FunctionId id = 0; id < count; id++) {
        for (uint32_t i = 0; i < specialization.of_caller[id].count; i++) {
            add_call(&specialization, specialization.of_caller[id].items[i], arena);
        }
    }
    context_release_step(module->context);
    const IndexVector handler_types = backend_add_handler_types(module, module);
    context_run(module->context, specialization.contexts.count, NULL, try_context, &specialization);
    for (uint32_t i = 0; i < specialization.contexts.count; i++) {
        CallContext *const context = &specialization.contexts.items[i];
        if (context->lowered.code.bytes.size != 0 && room_for_functions(module) != 0) {
            add_copy(module, context, arena);
        }
    }
    backend_remove_unused_handler_types(module, handler_types);
    return (Preparation){.state = ARENA_COPY(arena, Specialization, &specialization, 1),
                         .needs = list_callers(&specialization, count, arena)};
}

static Preparation prepare(const PassRun *run, Module *module) {
    return prepare_with(run, module, false);
}

static Preparation prepare_eagerly(const PassRun *run, Module *module) {
    return prepare_with(run, module, true);
}

static bool redirect_call(const Specialization *specialization, const Graph *graph, Node *call) {
    CallContext wanted;
    if (!describe_call(graph, call, specialization->call_counts, graph->temporary, &wanted)) {
        return false;
    }
    HashTable table = specialization->table;
    HashProbe probe;
    const uint32_t number = find_context(specialization, &table, &wanted, &probe);
    if (number == NO_INDEX || specialization->contexts.items[number].copy == NO_INDEX) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        call->operands[count] = call->operands[i];
        count += wanted.arguments[i].opcode == OP_NOP;
    }
    call->operand_count = (uint16_t)count;
    call->index = specialization->contexts.items[number].copy;
    return true;
}

static bool redirect_calls(const PassRun *run, Graph *graph) {
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i <= block->nodes.count; i++) {
            changed |= redirect_call(run->preparation, graph, node_at(graph, block, i));
        }
    }
    return changed;
}

const Pass monomorphize_pass = {
    .name = "monomorphize",
    .summary = "Copy a function for the constants and types that calls pass, where that is smaller",
    .run_function = redirect_calls,
    .prepare = prepare,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};

const Pass monomorphize_always_pass = {
    .name = "monomorphize-always",
    .summary = "Run monomorphize, and keep every copy whatever its size",
    .run_function = redirect_calls,
    .prepare = prepare_eagerly,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
