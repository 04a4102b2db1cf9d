// Dead argument elimination (DAE): removes the parameters and results that nothing uses, or that
// are always one constant.
//
//     f(unused, k) { g(k); }  f(x, 7); f(y, 7);  =>  f() { g(7); }  f(); f();
//
// Every slot is taken to be removable until something keeps it: a read that stays and has no
// constant to use, a supply that cannot be discarded, or the price. Keeping a slot keeps its
// supplies, and so the reads in those. A parameter that only goes round a recursion is never kept.
#include "passes/interprocedural/dae/dae.h"

#include "analysis/exposure.h"
#include "code/constants.h"
#include "code/cursor.h"
#include "code/locals.h"
#include "code/prices.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "wasm/limits.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

// A parameter that is passed on unchanged, as a link in the list of its slot.
typedef struct Forward {
    Slot *target;
    uint32_t next; // Or NO_INDEX.
} Forward;

typedef struct Elimination {
    Module *module;
    const PassRun *run;
    Arena *arena;
    Summary *summaries; // By FunctionId.
    IndexVector candidates;
    Slot *slots; // Those of all the candidates.
    uint32_t slot_count;
    VECTOR(Forward) forwards;
    uint32_t *first_forwards; // By slot.
    VECTOR(Slot *) pending;   // Changed, and the change not yet passed on.
} Elimination;

// Finding the candidates

static void pin_function(void *state, Space space, uint32_t id) {
    if (space == SPACE_FUNCTION) {
        bit_set_remove(*(const BitSet *)state, id);
    }
}

// Whether edits might take a body past what engines accept. At worst each call of two bytes gains a
// constant of nine, and each argument a `drop`.
static bool is_near_limit(const Code *body) {
    return body->bytes.size > ENGINE_MAX_BODY_SIZE / 8;
}

// The functions whose types may change.
static BitSet free_functions(const Module *module, Arena *arena) {
    BitSet direct = directly_called_functions(module, arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        if (function_has_body(function) && is_near_limit(&function->body)) {
            bit_set_remove(direct, id);
            code_visit_references(&function->body, pin_function, &direct);
        }
    }
    return direct;
}

static void find_candidates(Elimination *elimination) {
    const Module *const module = elimination->module;
    const BitSet direct = free_functions(module, elimination->arena);
    size_t slot_count = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const DefinedType *const type = module_function_type(module, id);
        if (bit_set_has(direct, id) && type->parameters.count <= MAX_CANDIDATE_PARAMETERS &&
            (type->parameters.count != 0 || type->results.count == 1)) {
            VECTOR_PUSH(elimination->arena, elimination->candidates, id);
            elimination->summaries[id].parameter_count = type->parameters.count;
            slot_count += type->parameters.count + 1;
        }
    }
    elimination->slots = ARENA_ZEROS(elimination->arena, Slot, slot_count);
    elimination->first_forwards = ARENA_ONES(elimination->arena, uint32_t, slot_count);
    for (uint32_t i = 0; i < elimination->candidates.count; i++) {
        const FunctionId id = elimination->candidates.items[i];
        Summary *const summary = &elimination->summaries[id];
        summary->slots = &elimination->slots[elimination->slot_count];
        for (uint32_t j = 0; j <= summary->parameter_count; j++) {
            elimination->slots[elimination->slot_count++].function = id;
        }
    }
}

static void make_room_for_sites(const Elimination *elimination, FunctionId function, Arena *arena) {
    const Code *const body = &elimination->module->functions.items[function].body;
    Summary *const summary = &elimination->summaries[function];
    size_t argument_count = 0;
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference call = body->references[i];
        if (reference_is(call, USES_DIRECT_CALL)) {
            summary->site_count += elimination->summaries[call.id].slots != NULL;
            argument_count += elimination->summaries[call.id].parameter_count;
        }
    }
    summary->sites = ARENA_ARRAY(arena, CallSite, summary->site_count);
    summary->arguments = ARENA_ARRAY(arena, Operand, argument_count);
}

// Supplies and constants

// Returns whether the slot changed.
static bool join(Slot *slot, Certainty certainty, const Instruction *constant) {
    if (certainty == NEVER_SUPPLIED || slot->certainty == VARIES) {
        return false;
    }
    if (certainty == ALWAYS_CONSTANT && slot->certainty == NEVER_SUPPLIED) {
        slot->certainty = ALWAYS_CONSTANT;
        slot->constant = *constant;
        return true;
    }
    if (certainty == ALWAYS_CONSTANT && instructions_equal(constant, &slot->constant)) {
        return false;
    }
    slot->certainty = VARIES;
    return true;
}

static void price_supply(Slot *slot, const Operand *operand, bool may_stay) {
    if (operand_is_pure(operand)) {
        slot->saving += operand->end - operand->start;
    } else if (operand->origin == FROM_CALL || operand->origin == FROM_OTHER) {
        slot->saving -= !may_stay;
    } else if (operand->origin == FROM_BURIED) {
        slot->is_kept |= !may_stay;
    }
}

static void join_supply(Slot *slot, const Operand *operand, const Code *body, Failure *failure) {
    if (operand->origin == FROM_CONSTANT && slot->certainty != VARIES) {
        Cursor cursor = cursor_at(body, operand->start, failure);
        const Instruction constant = cursor_read(&cursor);
        join(slot, ALWAYS_CONSTANT, &constant);
    } else if (operand->origin != FROM_NOWHERE) {
        slot->certainty = VARIES;
    }
}

static void survey_body(void *state, Worker *worker, FunctionId function) {
    const Elimination *const elimination = state;
    const Module *const module = elimination->module;
    const Summary *const summary = &elimination->summaries[function];
    make_room_for_sites(elimination, function, &worker->step);
    if (summary->slots == NULL && summary->site_count == 0) {
        return;
    }
    const Exits exits = dae_scan(module, elimination->summaries, function, worker);
    if (summary->slots == NULL) {
        return;
    }
    Slot *const result = summary_result(summary);
    for (uint32_t i = 0; i < exits.count; i++) {
        const Exit *const exit = &exits.items[i];
        price_supply(result, &exit->operand, exit->may_stay);
        join_supply(result, &exit->operand, &module->functions.items[function].body,
                    &worker->failure);
    }
    const DefinedType *const type = module_function_type(module, function);
    result->is_kept |= summary->fixes_result || type->results.count != 1;
    // A removed parameter may become a local, so there must be room for one. A non-nullable one
    // that is written stays: as a local it would have to pass the rules on initialization.
    const bool has_room = locals_count(&module->functions.items[function].body, &worker->failure) +
                              summary->parameter_count <=
                          module_local_limit(module, 0);
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        summary->slots[i].is_kept = !has_room || ((summary->written >> i & 1) != 0 &&
                                                  !type_is_defaultable(type->parameters.items[i]));
    }
}

static void add_site(Elimination *elimination, CallSite *site) {
    const Summary *const caller = &elimination->summaries[site->caller];
    Summary *const callee = &elimination->summaries[site->callee];
    site->next = callee->first_caller;
    callee->first_caller = site;

    Slot *const result = summary_result(callee);
    result->is_kept |= site->is_tail_call;
    result->is_read |= site->fate == FATE_USED;
    result->saving += site->fate == FATE_DROPPED;
    result->read_count += site->fate != FATE_DROPPED && site->fate != FATE_ABANDONED;

    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const Operand *const argument = &site->arguments[i];
        Slot *const slot = &callee->slots[i];
        price_supply(slot, argument, false);
        if (slot->certainty != VARIES && argument->origin == FROM_PARAMETER &&
            (argument->reads & caller->written) == 0) {
            const Slot *const source = &caller->slots[count_trailing_zeros(argument->reads)];
            uint32_t *const list = &elimination->first_forwards[source - elimination->slots];
            VECTOR_PUSH(elimination->arena, elimination->forwards, (Forward){slot, *list});
            *list = elimination->forwards.count - 1;
        } else {
            join_supply(slot, argument, &elimination->module->functions.items[site->caller].body,
                        elimination->arena->failure);
        }
    }
}

static void forward_constants(Elimination *elimination) {
    for (uint32_t i = 0; i < elimination->slot_count; i++) {
        VECTOR_PUSH(elimination->arena, elimination->pending, &elimination->slots[i]);
        while (elimination->pending.count != 0) {
            const Slot *const source = VECTOR_POP(elimination->pending);
            for (uint32_t link = elimination->first_forwards[source - elimination->slots];
                 link != NO_INDEX; link = elimination->forwards.items[link].next) {
                Slot *const target = elimination->forwards.items[link].target;
                if (join(target, source->certainty, &source->constant)) {
                    VECTOR_PUSH(elimination->arena, elimination->pending, target);
                }
            }
        }
    }
}

// What must stay

static void keep(Elimination *elimination, Slot *slot) {
    if (!slot->is_kept) {
        slot->is_kept = true;
        VECTOR_PUSH(elimination->arena, elimination->pending, slot);
    }
}

static void read_slot(Elimination *elimination, Slot *slot) {
    slot->is_read = true;
    if (slot->certainty != ALWAYS_CONSTANT) {
        keep(elimination, slot);
    }
}

static void read_parameters(Elimination *elimination, const Summary *summary, ParameterSet set) {
    for (; set != 0; set &= set - 1) {
        read_slot(elimination, &summary->slots[count_trailing_zeros(set)]);
    }
}

static void read_result(Elimination *elimination, const CallSite *site) {
    read_slot(elimination, summary_result(&elimination->summaries[site->callee]));
}

static void keep_returned(Elimination *elimination, const Summary *summary) {
    read_parameters(elimination, summary, summary->returned);
    for (uint32_t i = 0; i < summary->site_count; i++) {
        if (summary->sites[i].fate == FATE_RETURNED) {
            read_result(elimination, &summary->sites[i]);
        }
    }
}

// The callers lie all over memory, so one walk serves every parameter that is kept by now.
static void keep_arguments(Elimination *elimination, Summary *summary) {
    ParameterSet fresh = 0;
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        fresh |= (ParameterSet)summary->slots[i].is_kept << i;
    }
    fresh &= ~summary->supplied;
    summary->supplied |= fresh;
    for (const CallSite *site = summary->first_caller; fresh != 0 && site != NULL;
         site = site->next) {
        const Summary *const caller = &elimination->summaries[site->caller];
        ParameterSet reads = 0;
        for (ParameterSet left = fresh; left != 0; left &= left - 1) {
            const Operand *const argument = &site->arguments[count_trailing_zeros(left)];
            reads |= argument->reads;
            if (argument->origin == FROM_CALL) {
                read_result(elimination, &caller->sites[argument->start]);
            }
        }
        read_parameters(elimination, caller, reads);
    }
}

static void propagate(Elimination *elimination) {
    while (elimination->pending.count != 0) {
        const Slot *const slot = VECTOR_POP(elimination->pending);
        Summary *const summary = &elimination->summaries[slot->function];
        if (slot == summary_result(summary)) {
            keep_returned(elimination, summary);
        } else {
            keep_arguments(elimination, summary);
        }
    }
}

static void keep_needed(Elimination *elimination) {
    for (uint32_t i = 0; i < elimination->slot_count; i++) {
        Slot *const slot = &elimination->slots[i];
        if (slot->is_kept) {
            VECTOR_PUSH(elimination->arena, elimination->pending, slot);
        } else if (slot->is_read) {
            read_slot(elimination, slot);
        }
    }
    for (uint32_t i = 0; i < elimination->candidates.count; i++) {
        const Summary *const summary = &elimination->summaries[elimination->candidates.items[i]];
        read_parameters(elimination, summary, summary->used);
    }
    propagate(elimination);
}

// What pays

// What the function passes go on to save, as measured: for each read that has become a constant,
// and in computing the arguments of a parameter that has gone.
enum { FOLDING_GAIN = 2, PARAMETER_GAIN = 2 };

static int64_t slot_gain(const Summary *summary, uint32_t index) {
    const Slot *const slot = &summary->slots[index];
    const int64_t constant_reads = slot->is_read ? slot->read_count : 0;
    const int64_t gain = slot->saving + FOLDING_GAIN * constant_reads;
    if (index == summary->parameter_count) {
        return gain - constant_reads * constant_size(&slot->constant);
    }
    if (dae_needs_local(summary, index)) {
        return gain + PARAMETER_GAIN - dae_local_cost(slot);
    }
    return gain + PARAMETER_GAIN - dae_substitution_cost(slot);
}

// Keeps the slots that would cost bytes to remove, and returns what the others save.
static int64_t keep_costly_slots(Elimination *elimination, const Summary *summary) {
    int64_t total = 0;
    for (uint32_t i = 0; i <= summary->parameter_count; i++) {
        if (summary->slots[i].is_kept) {
            continue;
        }
        const int64_t gain = slot_gain(summary, i);
        if (gain < 0) {
            keep(elimination, &summary->slots[i]);
        } else {
            total += gain;
        }
    }
    return total;
}

static bool loses_slots(const Summary *summary) {
    for (uint32_t i = 0; i <= summary->parameter_count; i++) {
        if (!summary->slots[i].is_kept) {
            return true;
        }
    }
    return false;
}

// The type that a function would have now. It is added to the module if need be.
static TypeId reduced_type(const Elimination *elimination, FunctionId function) {
    const Summary *const summary = &elimination->summaries[function];
    const DefinedType *const type = module_function_type(elimination->module, function);
    ValueType parameters[MAX_CANDIDATE_PARAMETERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        if (summary->slots[i].is_kept) {
            parameters[count++] = type->parameters.items[i];
        }
    }
    return module_intern_signature(elimination->module, (TypeList){parameters, count},
                                   summary_result(summary)->is_kept ? type->results
                                                                    : (TypeList){NULL, 0});
}

static int64_t type_size(const DefinedType *type) {
    int64_t size = 3;
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        size += type_names_id(type->parameters.items[i]) ? 3 : 1;
    }
    for (uint32_t i = 0; i < type->results.count; i++) {
        size += type_names_id(type->results.items[i]) ? 3 : 1;
    }
    return size;
}

// The types that the module had before the pass tried others.
typedef struct OldTypes {
    BitSet present;
    uint32_t count;
    uint32_t *function_counts;
} OldTypes;

static OldTypes list_types(const Module *module, Arena *arena) {
    const OldTypes types = {bit_set_make(arena, module->types.count), module->types.count,
                            ARENA_ZEROS(arena, uint32_t, module->types.count)};
    for (TypeId id = 0; id < types.count; id++) {
        if (!module->types.items[id].entity.removed) {
            bit_set_add(types.present, id);
        }
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        types.function_counts[function->type] += !function->entity.removed;
    }
    return types;
}

static bool type_is_new(const OldTypes *types, TypeId id) {
    return id >= types->count || !bit_set_has(types->present, id);
}

// The functions that want one new type pay for it together. An old type is taken to go with its
// last function.
static void keep_unprofitable(Elimination *elimination, const OldTypes *old_types) {
    const Module *const module = elimination->module;
    const IndexVector candidates = elimination->candidates;
    TypeId *const wanted = ARENA_ONES(elimination->arena, TypeId, candidates.count);
    int64_t *const gains =
        ARENA_ZEROS(elimination->arena, int64_t, (size_t)old_types->count + candidates.count);
    for (uint32_t i = 0; i < candidates.count; i++) {
        const FunctionId function = candidates.items[i];
        const int64_t gain = keep_costly_slots(elimination, &elimination->summaries[function]);
        if (loses_slots(&elimination->summaries[function])) {
            const TypeId old = module->functions.items[function].type;
            const bool frees_type =
                old_types->function_counts[old] == 1 && module->types.items[old].group_size == 1;
            wanted[i] = reduced_type(elimination, function);
            gains[wanted[i]] += gain + (frees_type ? type_size(&module->types.items[old]) : 0);
        }
    }
    for (uint32_t i = 0; i < candidates.count; i++) {
        const TypeId type = wanted[i];
        if (type == NO_INDEX) {
            continue;
        }
        const bool pays =
            !type_is_new(old_types, type) || gains[type] >= type_size(&module->types.items[type]);
        if (!pays || !pass_may_rewrite(elimination->run)) {
            const Summary *const summary = &elimination->summaries[candidates.items[i]];
            for (uint32_t j = 0; j <= summary->parameter_count; j++) {
                keep(elimination, &summary->slots[j]);
            }
        }
    }
    propagate(elimination);

    for (TypeId id = 0; id < module->types.count; id++) {
        module->types.items[id].entity.removed = type_is_new(old_types, id);
    }
}

// The pass

static void rewrite_body(void *state, Worker *worker, FunctionId function) {
    const Elimination *const elimination = state;
    dae_rewrite(elimination->module, elimination->summaries, function, worker);
}

static void remove_slots(Elimination *elimination) {
    const IndexVector candidates = elimination->candidates;
    bool changes = false;
    for (uint32_t i = 0; i < candidates.count; i++) {
        Summary *const summary = &elimination->summaries[candidates.items[i]];
        summary->changes = loses_slots(summary);
        changes |= summary->changes;
    }
    if (!changes) {
        return;
    }
    module_for_each_body(elimination->module, rewrite_body, elimination);
    for (uint32_t i = 0; i < candidates.count; i++) {
        const FunctionId function = candidates.items[i];
        if (elimination->summaries[function].changes) {
            elimination->module->functions.items[function].type =
                reduced_type(elimination, function);
        }
    }
}

static void eliminate_dead_arguments(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    Elimination elimination = {module, run, arena,
                               .summaries = ARENA_ZEROS(arena, Summary, module->functions.count)};
    find_candidates(&elimination);
    if (elimination.candidates.count == 0) {
        return;
    }
    module_for_each_body(module, survey_body, &elimination);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        for (uint32_t i = 0; i < elimination.summaries[id].site_count; i++) {
            add_site(&elimination, &elimination.summaries[id].sites[i]);
        }
    }
    forward_constants(&elimination);
    keep_needed(&elimination);
    const OldTypes old_types = list_types(module, arena);
    keep_unprofitable(&elimination, &old_types);
    remove_slots(&elimination);
}

const Pass dae_pass = {
    .name = "dae",
    .summary = "Remove unused and constant arguments and results",
    .run_module = eliminate_dead_arguments,
    .breaks_dwarf = true,
};

const Pass dae_optimizing_pass = {
    .name = "dae-optimizing",
    .summary = "Run dae, and then optimize the instructions and the control flow",
    .plain_form = &dae_pass,
};
