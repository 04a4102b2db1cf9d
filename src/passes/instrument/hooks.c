#include "passes/instrument/hooks.h"

#include "analysis/census.h"

static const struct {
    ValueType type;
    const char *name;
} HOOK_TYPES[] = {{TYPE_I32, "i32"}, {TYPE_I64, "i64"},         {TYPE_F32, "f32"},
                  {TYPE_F64, "f64"}, {TYPE_FUNCREF, "funcref"}, {TYPE_EXTERNREF, "externref"}};

enum { HOOK_TYPE_COUNT = COUNT_OF(HOOK_TYPES) };

typedef struct Hooks {
    const Instrumentation *instrumentation;
    uint32_t *ids;         // For each function: first how many it needs, then its next.
    FunctionId first_hook; // There is one for each family and type.
} Hooks;

static uint32_t find_hook_type(ValueType type) {
    uint32_t i = 0;
    while (i < HOOK_TYPE_COUNT && HOOK_TYPES[i].type != type) {
        i++;
    }
    return i;
}

bool type_has_hooks(ValueType type) {
    return find_hook_type(type) < HOOK_TYPE_COUNT;
}

uint32_t hook_choices(const Site *site) {
    const Hooks *const hooks = site->state;
    return hooks->instrumentation->choices;
}

Instruction hook_id(const Site *site) {
    const Hooks *const hooks = site->state;
    return INTEGER(TYPE_I32, hooks->ids[site->function]);
}

Instruction hook_call(const Site *site, uint32_t family, ValueType type) {
    const Hooks *const hooks = site->state;
    return CALL(hooks->first_hook + family * HOOK_TYPE_COUNT + find_hook_type(type));
}

void pass_through_hook(Site *site, CodeWriter *writer, uint32_t family, ValueType type,
                       const Instruction *arguments) {
    const Hooks *const hooks = site->state;
    const HookFamily *const shape = &hooks->instrumentation->families[family];
    const uint32_t value = site_scratch_local(site, type);
    encode_local_access(writer, OP_LOCAL_SET, value);
    emit_instructions(writer, arguments, shape->i32_count + shape->value_count - 1);
    encode_local_access(writer, OP_LOCAL_GET, value);
    EMIT(writer, hook_call(site, family, type));
}

static void count_site(Site *site) {
    const Hooks *const hooks = site->state;
    hooks->ids[site->function] += hooks->instrumentation->reports(site);
}

static void instrument_site(Site *site) {
    const Hooks *const hooks = site->state;
    if (hooks->instrumentation->reports(site)) {
        hooks->instrumentation->walk.visit(site);
        hooks->ids[site->function]++;
    }
}

static void import_hook(const Hooks *hooks, Module *module, FunctionId id) {
    const uint32_t key = id - hooks->first_hook;
    const HookFamily *const family = &hooks->instrumentation->families[key / HOOK_TYPE_COUNT];
    const ValueType type = HOOK_TYPES[key % HOOK_TYPE_COUNT].type;
    ValueType parameters[] = {type, type, type, type};
    for (uint32_t i = 0; i < family->i32_count; i++) {
        parameters[i] = TYPE_I32;
    }
    const TypeId signature = module_intern_signature(
        module, (TypeList){parameters, family->i32_count + family->value_count},
        (TypeList){&type, family->value_count != 0});
    const bool names_type = family->name[strlen(family->name) - 1] == '_';
    const Bytes suffix = bytes_of(names_type ? HOOK_TYPES[key % HOOK_TYPE_COUNT].name : "");
    define_import(module, id, hooks->instrumentation->from,
                  prefixed_name(module, family->name, suffix), signature);
}

void instrument_bodies(Module *module, const Instrumentation *instrumentation) {
    const uint32_t function_count = module->functions.count;
    Arena *const arena = &context_main_worker(module->context)->temporary;
    Hooks hooks = {instrumentation, .ids = ARENA_ZEROS(arena, uint32_t, function_count)};
    SiteWalk walk = instrumentation->walk;
    sites_visit_bodies(
        module, (SiteWalk){walk.wants, count_site, &hooks, .visits_entry = walk.visits_entry});
    for (uint32_t id = 0, next = instrumentation->first_id; id < function_count; id++) {
        const uint32_t count = hooks.ids[id];
        hooks.ids[id] = next;
        next += count;
    }
    hooks.first_hook = reserve_functions(module, instrumentation->family_count * HOOK_TYPE_COUNT);
    walk.visit = instrument_site;
    walk.state = &hooks;
    sites_visit_bodies(module, walk);
    const IndexVector used = census_used_functions(module, hooks.first_hook,
                                                   &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < used.count; i++) {
        import_hook(&hooks, module, used.items[i]);
    }
}
