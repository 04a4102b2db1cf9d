#include "check/stage.h"

#include "check/effects.h"
#include "check/twins.h"
#include "check/world.h"
#include "eval/instance.h"
#include "eval/machine.h"
#include "eval/strings.h"

static const StoreLimits CONSTANT_LIMITS = {.call_depth = 1, .bytes = 256 << 20};

static bool lists_equal(TypeList a, TypeList b) {
    return a.count == b.count &&
           (a.count == 0 || memcmp(a.items, b.items, a.count * sizeof *a.items) == 0);
}

static bool definitions_equal(const DefinedType *a, const DefinedType *b) {
    return a->kind == b->kind && a->supertype == b->supertype && a->canonical == b->canonical &&
           a->descriptor == b->descriptor && lists_equal(a->parameters, b->parameters) &&
           lists_equal(a->results, b->results) && lists_equal(a->fields, b->fields);
}

bool stage_is_possible(const Module *before, const Module *after) {
    bool is_possible = before->types.count <= after->types.count;
    for (Space space = SPACE_TABLE; space < ENTITY_SPACE_COUNT; space++) {
        is_possible &= module_entity_count(before, space) == module_entity_count(after, space);
    }
    for (TypeId id = 0; is_possible && id < before->types.count; id++) {
        is_possible = definitions_equal(&before->types.items[id], &after->types.items[id]);
    }
    return is_possible;
}

bool stage_keeps(const Stage *stage, FunctionId id) {
    return stage_has_body(stage, BEFORE, id) && stage_has_body(stage, AFTER, id) &&
           module_function_type(stage->modules[BEFORE], id)->canonical ==
               module_function_type(stage->modules[AFTER], id)->canonical;
}

// As large as it may be, so that most numbers are addresses; but the highest are not.
uint64_t stage_memory_size(const Memory *memory) {
    const uint64_t usual = ((uint64_t)1 << 32) - (1 << 16);
    const uint64_t least = memory_least_size(memory);
    if (memory->limits.has_maximum && memory->limits.maximum < usual >> memory->page_size_log2) {
        return memory->limits.maximum << memory->page_size_log2;
    }
    return least > usual ? least : usual;
}

static uint64_t pointer_mask(const Module *module) {
    const uint64_t size =
        module->memories.count != 0 ? stage_memory_size(&module->memories.items[0]) : UINT32_MAX;
    return low_bits(min_u32(bit_length(size >> 2), 28)) & ~(uint64_t)7;
}

// The passes know what immutable globals hold, so that is the same in every world.
static void evaluate_constants(void *state) {
    Instance *const instance = state;
    const Module *const module = instance->module;
    for (StringId id = 0; id < module->strings.count; id++) {
        instance->strings[id] = string_from_wtf8(instance->store, module->strings.items[id].text);
    }
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, i);
        const Global *const definition = &module->globals.items[id];
        GlobalInstance *const global = instance->globals[id];
        if (definition->is_mutable || definition->entity.removed || definition->entity.imported) {
            continue;
        }
        if (machine_evaluate(instance, &definition->initializer) != OUTCOME_OK) {
            return;
        }
        global->value = machine_values(instance->store)[0];
        global->is_unknown = false;
    }
}

static Instance *instantiate(const Stage *stage, Store *store) {
    const Module *const module = stage->modules[AFTER];
    Instance *const instance = instance_allocate(store, module);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        instance->functions[id]->handle = handle_make(HANDLE_FUNCTION, stage->twins[id]);
    }
    for (GlobalId id = 0; id < module->globals.count; id++) {
        GlobalInstance *const global = instance->globals[id];
        global->value = world_draw(&(World){0}, stage->pointer_mask, global->type, id);
        global->is_unknown =
            !module->globals.items[id].entity.imported || !type_is_inhabited(global->type);
    }
    store->steps_left = INT64_MAX;
    store_guard(store, evaluate_constants, instance);
    return instance;
}

// The two sides share all but the signatures and bodies of functions.
static const Instance *view_before(const Module *before, const Instance *after, Arena *arena) {
    Instance *const instance = ARENA_COPY(arena, Instance, after, 1);
    instance->module = before;
    instance->functions =
        ARENA_COPY(arena, FunctionInstance *, after->functions, after->module->functions.count);
    for (FunctionId id = 0; id < before->functions.count; id++) {
        if (before->functions.items[id].type != after->module->functions.items[id].type) {
            instance->functions[id] = ARENA_COPY(arena, FunctionInstance, after->functions[id], 1);
            instance->functions[id]->signature = module_function_type(before, id);
        }
    }
    return instance;
}

typedef struct Survey {
    const Stage *stage;
    bool *differs;
} Survey;

static void survey_body(void *state, Worker *worker, FunctionId id) {
    (void)worker;
    const Survey *const survey = state;
    const Stage *const stage = survey->stage;
    survey->differs[id] =
        stage_keeps(stage, id) && !code_is_alike(stage->modules[AFTER], stage->twins,
                                                 &stage->modules[BEFORE]->functions.items[id].body,
                                                 &stage->modules[AFTER]->functions.items[id].body);
}

static void classify_functions(Stage *stage, Arena *arena) {
    const Module *const after = stage->modules[AFTER];
    Survey survey = {stage, ARENA_ZEROS(arena, bool, after->functions.count)};
    module_for_each_body(after, survey_body, &survey);
    stage->open = bit_set_make(arena, after->functions.count);
    stage->changed = bit_set_make(arena, after->functions.count);
    for (FunctionId id = 0; id < after->functions.count; id++) {
        const bool is_inlined = stage->licence.inlinees != NULL &&
                                stage_has_body(stage, BEFORE, id) &&
                                stage->licence.inlinees[id] != NULL;
        if (survey.differs[id]) {
            bit_set_add(stage->changed, id);
        }
        if (!after->functions.items[id].entity.imported &&
            (is_inlined || !stage_keeps(stage, stage->twins[id]))) {
            bit_set_add(stage->open, id);
        }
    }
}

Stage *stage_make(const Module *before, const Module *after, Licence licence, Arena *arena) {
    Stage *const stage = ARENA_ARRAY(arena, Stage, 1);
    Store *const store = store_create(arena, CONSTANT_LIMITS);
    *stage = (Stage){
        .modules = {before, after},
        .licence = licence,
        .store = store,
        .pointer_mask = pointer_mask(after),
        .twins = twins_find(before, after, licence.redirects_calls, arena),
        .effects = licence.knows_callee_effects ? effects_of_calls(before, arena) : NULL,
    };
    classify_functions(stage, arena);
    stage->instances[AFTER] = instantiate(stage, store);
    stage->instances[BEFORE] = view_before(before, stage->instances[AFTER], arena);
    return stage;
}

uint32_t *stage_assign_owners(Stage *stage, BitSet subjects, Arena *arena) {
    const Module *const before = stage->modules[BEFORE];
    const uint32_t count = stage->modules[AFTER]->functions.count;
    uint32_t *const sizes = ARENA_ZEROS(arena, uint32_t, count);
    stage->owners = ARENA_ONES(arena, FunctionId, count);
    IndexVector pending = {0};
    for (FunctionId subject = 0; subject < count; subject++) {
        if (bit_set_has(subjects, subject)) {
            VECTOR_PUSH(arena, pending, subject);
        }
        while (pending.count != 0) {
            const Code *const body = &before->functions.items[VECTOR_POP(pending)].body;
            sizes[subject] += (uint32_t)body->bytes.size;
            for (uint32_t i = 0; i < body->reference_count; i++) {
                const FunctionId id = body->references[i].id;
                if (reference_space(body->references[i]) == SPACE_FUNCTION &&
                    bit_set_has(stage->open, id) && stage->owners[id] == NO_INDEX &&
                    !bit_set_has(subjects, id)) {
                    stage->owners[id] = subject;
                    VECTOR_PUSH(arena, pending, id);
                }
            }
        }
    }
    return sizes;
}
