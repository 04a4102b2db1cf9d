// Function merging: functions that differ only in constants share one body, which takes those as
// parameters.
//
//     f() { ... 1 ... }  g() { ... 2 ... }  =>  h(k) { ... k ... }  f() { h(1); }  g() { h(2); }
//
// Functions are grouped by the hash of their shape, and a worker divides each group into families.
// A member of a family then either goes, if its callers can pass the constants in fewer bytes, or
// stays as a *thunk* that passes them. So a function that is more than a callee keeps its identity.
#include "analysis/census.h"
#include "analysis/recursion.h"
#include "binary/hints.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "code/prices.h"
#include "code/splice.h"
#include "passes/deduplicate/merging/family.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

enum {
    OPEN_FAMILIES = 8,             // A function may join one of the last few families of its group.
    LEAST_SAVING_FOR_DOWNLOAD = 8, // A compressor does better with short bodies.
};

// A family that will share a body.
typedef struct Merger {
    Code body;
    uint32_t parameter_count;
    FunctionId function; // Once it is added.
} Merger;

// What the pass knows of one function.
typedef struct Candidate {
    uint64_t hash;
    FunctionId next_in_group;
    uint32_t call_count;
    bool is_hopeful; // It may share its shape, and only then has a hash.
    bool is_held;    // Something other than a call refers to it.
    bool is_bypassed;
    Merger *merger;            // Or NULL.
    const Constant *arguments; // For the merger's parameters.
} Candidate;

typedef struct Merging {
    Module *module;
    uint32_t call_size;
    uint32_t least_saving; // For each member.
    uint32_t count;        // Of the functions that there were.
    Candidate *candidates;
    IndexVector groups; // The first function of each that has several.
} Merging;

// In a recursive function, the new parameters and the thunk would take stack at every level.
static bool is_eligible(const Module *module, const Function *function) {
    return function_has_body(function) && function->marks == 0 && function->cycle == NO_CYCLE &&
           function_may_merge(module, function) && code_may_move(function, NULL);
}

// Functions of one shape have the same type and as many references. That rules out most of the
// long ones before they are read.
static void find_hopefuls(const Merging *merging, Arena *arena) {
    HashTable firsts = hash_table_make(arena, merging->count);
    for (FunctionId id = 0; id < merging->count; id++) {
        const Function *const function = &merging->module->functions.items[id];
        if (!is_eligible(merging->module, function)) {
            continue;
        }
        HashProbe probe = hash_table_probe(
            &firsts, hash_mix(hash_mix(0, function->type), function->body.reference_count));
        FunctionId first = NO_INDEX;
        if (hash_probe_next(&probe, &first)) {
            merging->candidates[first].is_hopeful = merging->candidates[id].is_hopeful = true;
        } else {
            hash_probe_insert(&probe, id);
        }
    }
}

static void hash_shape(void *state, Worker *worker, FunctionId id) {
    const Merging *const merging = state;
    if (merging->candidates[id].is_hopeful) {
        const Shape shape = shape_of(merging->module, id, &worker->scratch);
        merging->candidates[id].hash = shape_hash(&shape);
    }
}

static void form_groups(Merging *merging, Arena *arena) {
    HashTable lasts = hash_table_make(arena, merging->count);
    const BitSet followers = bit_set_make(arena, merging->count);
    for (FunctionId id = 0; id < merging->count; id++) {
        merging->candidates[id].next_in_group = NO_INDEX;
        if (!merging->candidates[id].is_hopeful) {
            continue;
        }
        HashProbe probe = hash_table_probe(&lasts, merging->candidates[id].hash);
        FunctionId last = NO_INDEX;
        if (!hash_probe_next(&probe, &last)) {
            hash_probe_insert(&probe, id);
            continue;
        }
        if (!bit_set_has(followers, last)) {
            VECTOR_PUSH(arena, merging->groups, last);
        }
        bit_set_add(followers, id);
        merging->candidates[last].next_in_group = id;
        hash_probe_replace(&probe, id);
    }
}

static void note_held(void *state, Space space, uint32_t id) {
    if (space == SPACE_FUNCTION) {
        ((Candidate *)state)[id].is_held = true;
    }
}

static void count_uses(const Merging *merging) {
    const Module *const module = merging->module;
    module_visit_outside_code(module, note_held, merging->candidates);
    const Mentions *const mentions = census_of(module, SPACE_FUNCTION);
    for (FunctionId id = 0; id < merging->count; id++) {
        merging->candidates[id].call_count = mentions[id].count;
        merging->candidates[id].is_held |= mentions[id].as_value != 0;
    }
}

// Costs, in bytes, for a member whose constants take `argument_size`

static uint64_t thunk_cost(const Merging *merging, FunctionId id, uint32_t argument_size) {
    const uint32_t own_count = module_function_type(merging->module, id)->parameters.count;
    return PRICE_FUNCTION + PRICE_LOCAL_ACCESS * own_count + argument_size + merging->call_size;
}

static uint64_t bypass_cost(const Merging *merging, FunctionId id, uint32_t argument_size) {
    const Candidate *const candidate = &merging->candidates[id];
    return candidate->is_held ? UINT64_MAX : (uint64_t)candidate->call_count * argument_size;
}

// What is saved by giving up the member's own body.
static int64_t member_saving(const Merging *merging, FunctionId id, uint32_t argument_size) {
    const uint64_t thunk = thunk_cost(merging, id, argument_size);
    const uint64_t bypass = bypass_cost(merging, id, argument_size);
    return (int64_t)merging->module->functions.items[id].body.bytes.size + PRICE_FUNCTION_ENTRY -
           (int64_t)(thunk < bypass ? thunk : bypass) - merging->least_saving;
}

// Dividing a group

typedef struct Family {
    VECTOR(Shape) members; // The first is the leader.
    Parameters parameters;
} Family;

static FunctionId id_of(const Merging *merging, const Shape *shape) {
    return (FunctionId)(shape->function - merging->module->functions.items);
}

static void adopt_if_smaller(const Merging *merging, Worker *worker, const Family *family) {
    const Parameters *const parameters = &family->parameters;
    CodeWriter writer = code_writer_make(&worker->scratch);
    if (family->members.count < 2 ||
        !write_shared_body(merging->module, family->members.items, parameters, &writer)) {
        return;
    }
    const Shape *const end = family->members.items + family->members.count;
    int64_t saving = -(int64_t)(writer.buffer.size + PRICE_FUNCTION_ENTRY + PRICE_SIGNATURE);
    for (const Shape *member = family->members.items; member != end; member++) {
        saving +=
            member_saving(merging, id_of(merging, member), parameters_size(parameters, member));
    }
    if (saving <= 0) {
        return;
    }
    Merger *const merger = ARENA_ARRAY(&worker->step, Merger, 1);
    *merger = (Merger){code_writer_finish(&writer, &worker->bodies), parameters->count, NO_INDEX};
    for (const Shape *member = family->members.items; member != end; member++) {
        Constant *const arguments = ARENA_ARRAY(&worker->step, Constant, parameters->count);
        for (uint32_t i = 0; i < parameters->count; i++) {
            arguments[i] = member->constants.items[parameters->constants[i]];
        }
        Candidate *const candidate = &merging->candidates[id_of(merging, member)];
        candidate->merger = merger;
        candidate->arguments = arguments;
    }
}

// What a newcomer would save, less what the members would pay for further parameters.
static int64_t joining_gain(const Merging *merging, const Family *family, const Shape *newcomer,
                            Parameters *refined) {
    const Shape *const leader = family->members.items;
    if (!shapes_equal(leader, newcomer) ||
        !parameters_refine(&family->parameters, leader, newcomer, refined)) {
        return 0;
    }
    const int64_t added =
        (int64_t)parameters_size(refined, leader) - parameters_size(&family->parameters, leader);
    return member_saving(merging, id_of(merging, newcomer), parameters_size(refined, newcomer)) -
           added * family->members.count;
}

static Parameters no_parameters(const Shape *shape, Arena *arena) {
    return (Parameters){.of_constant = ARENA_ONES(arena, uint8_t, shape->constants.count)};
}

// Returns false if no family gains by it.
static bool join_best_family(const Merging *merging, Family *families, uint32_t count,
                             const Shape *newcomer, Arena *arena) {
    Parameters trial = no_parameters(newcomer, arena);
    Family *best = NULL;
    int64_t best_gain = 0;
    for (Family *family = families; family != families + count; family++) {
        const int64_t gain = joining_gain(merging, family, newcomer, &trial);
        if (gain > best_gain) {
            best = family;
            best_gain = gain;
        }
    }
    if (best == NULL) {
        return false;
    }
    parameters_refine(&best->parameters, best->members.items, newcomer, &trial);
    best->parameters = trial;
    VECTOR_PUSH(arena, best->members, *newcomer);
    return true;
}

static void divide_group(void *state, Worker *worker, uint32_t group) {
    const Merging *const merging = state;
    Arena *const arena = &worker->scratch;
    Family families[OPEN_FAMILIES];
    uint32_t founded = 0;
    for (FunctionId id = merging->groups.items[group]; id != NO_INDEX;
         id = merging->candidates[id].next_in_group) {
        const Shape shape = shape_of(merging->module, id, arena);
        if (join_best_family(merging, families, min_u32(founded, OPEN_FAMILIES), &shape, arena)) {
            continue;
        }
        Family *const family = &families[founded % OPEN_FAMILIES];
        if (founded++ >= OPEN_FAMILIES) {
            adopt_if_smaller(merging, worker, family);
        }
        *family = (Family){.parameters = no_parameters(&shape, arena)};
        VECTOR_PUSH(arena, family->members, shape);
    }
    for (uint32_t i = 0; i < min_u32(founded, OPEN_FAMILIES); i++) {
        adopt_if_smaller(merging, worker, &families[i]);
    }
}

// Rewriting

static void add_shared_function(const Merging *merging, FunctionId leader, Arena *arena) {
    const Candidate *const candidate = &merging->candidates[leader];
    Merger *const merger = candidate->merger;
    const DefinedType *const own = module_function_type(merging->module, leader);
    const uint32_t count = own->parameters.count + merger->parameter_count;
    ValueType *const parameters = ARENA_ARRAY(arena, ValueType, count);
    for (uint32_t i = 0; i < count; i++) {
        parameters[i] = i < own->parameters.count
                            ? own->parameters.items[i]
                            : candidate->arguments[i - own->parameters.count].type;
    }
    const TypeId type =
        module_intern_signature(merging->module, (TypeList){parameters, count}, own->results);
    merger->function = add_derived_function(merging->module, leader, ".merged", type, merger->body);
}

// A callee that becomes an argument is held from then on.
static void add_shared_functions(const Merging *merging, const PassRun *run) {
    uint32_t room = room_for_functions(merging->module);
    for (FunctionId id = 0; id < merging->count; id++) {
        Candidate *const candidate = &merging->candidates[id];
        if (candidate->merger != NULL && candidate->merger->function == NO_INDEX) {
            if (room == 0 || !pass_may_rewrite(run)) {
                candidate->merger = NULL;
                continue;
            }
            room--;
            add_shared_function(merging, id, &run->worker->temporary);
        }
        for (uint32_t i = 0; candidate->merger != NULL && i < candidate->merger->parameter_count;
             i++) {
            if (constant_is_callee(&candidate->arguments[i])) {
                merging->candidates[candidate->arguments[i].value].is_held = true;
            }
        }
    }
}

static void write_arguments(CodeWriter *writer, const Candidate *member) {
    for (uint32_t i = 0; i < member->merger->parameter_count; i++) {
        const Instruction instruction = constant_instruction(&member->arguments[i]);
        encode_instruction(writer, &instruction);
    }
}

static void bypass_or_forward(const Merging *merging, FunctionId id, CodeWriter *writer) {
    Module *const module = merging->module;
    Candidate *const member = &merging->candidates[id];
    code_writer_clear(writer);
    write_arguments(writer, member);
    const uint32_t size = (uint32_t)writer->buffer.size;
    if (bypass_cost(merging, id, size) <= thunk_cost(merging, id, size)) {
        member->is_bypassed = true;
        module->functions.items[id].entity.removed = true;
        return;
    }
    code_writer_clear(writer);
    start_thunk(writer, module, id);
    write_arguments(writer, member);
    finish_thunk(writer, module, member->merger->function);
    module_replace_body(module, id, code_writer_finish(writer, module->arena));
}

static void redirect_calls(void *state, Worker *worker, FunctionId id) {
    const Merging *const merging = state;
    Splice splice = splice_body(merging->module, id, worker);
    for (uint32_t i = 0; i < splice.code->reference_count; i++) {
        const Reference call = splice.code->references[i];
        if (reference_is(call, USES_DIRECT_CALL) && call.id < merging->count &&
            merging->candidates[call.id].is_bypassed) {
            CodeWriter *const writer = splice_replace(
                &splice, anchor_start(call), anchor_end(splice.code, call, &worker->failure));
            write_arguments(writer, &merging->candidates[call.id]);
            encode_indexed(writer, call.use == USE_CALL ? OP_CALL : OP_RETURN_CALL,
                           merging->candidates[call.id].merger->function);
        }
    }
    splice_finish(&splice);
}

static void merge_similar_functions(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    Merging merging = {.module = module,
                       .call_size = usual_call_size(module),
                       .least_saving =
                           run->options->goal == GOAL_DOWNLOAD ? LEAST_SAVING_FOR_DOWNLOAD : 0,
                       .count = module->functions.count,
                       .candidates = ARENA_ZEROS(arena, Candidate, module->functions.count)};
    recursion_ensure_cycles(module);
    find_hopefuls(&merging, arena);
    module_for_each_body(module, hash_shape, &merging);
    form_groups(&merging, arena);
    if (merging.groups.count == 0) {
        return;
    }
    count_uses(&merging);
    context_run(module->context, merging.groups.count, NULL, divide_group, &merging);
    add_shared_functions(&merging, run);
    CodeWriter writer = code_writer_make(arena);
    for (FunctionId id = 0; id < merging.count; id++) {
        if (merging.candidates[id].merger != NULL) {
            bypass_or_forward(&merging, id, &writer);
        }
    }
    module_for_each_body(module, redirect_calls, &merging);
}

const Pass merge_similar_functions_pass = {
    .name = "merge-similar-functions",
    .summary = "Let functions that differ only in constants share a body",
    .run_module = merge_similar_functions,
    .breaks_dwarf = true,
};
