// Whatever a pass makes of private types, regrouping gives a valid module with the same graph of
// types, in which no two of them are the same and the public ones are as they were.
#include "types/regroup.h"
#include "unit/random.h"

#include "unit/binary_fixture.h"

// The public types are the simplest that the edits can make, so that private ones fall on them.
static const char BOUNDARY[] =
    "(type (struct)) (type (sub (struct))) (rec (type (struct)) (type (struct)))"
    "(type (struct (field (ref null 4))))"
    "(import \"\" \"a\" (global (ref null 0))) (import \"\" \"b\" (global (ref null 1)))"
    "(import \"\" \"c\" (global (ref null 3))) (import \"\" \"d\" (global (ref null 4)))";

enum { PUBLIC_COUNT = 5, MOST_TYPES = 300, SEEDS = 240 };

typedef struct Model {
    uint32_t count;
    DefinedType types[MOST_TYPES]; // Each is named by its id.
} Model;

static TypeId merged_id(const Model *model, TypeId id) {
    return model->types[id].canonical;
}

static TypeId id_in_model(const Module *module, TypeId id) {
    const Bytes name = module->types.items[id].entity.name;
    return name.size == 0 ? NO_INDEX : (TypeId)(name.data[0] - 'A') * 26 + (name.data[1] - 'A');
}

static Bytes name_for(Arena *arena, TypeId id) {
    const uint8_t name[] = {(uint8_t)('A' + id / 26), (uint8_t)('A' + id % 26)};
    return (Bytes){arena_copy(arena, name, sizeof name), sizeof name};
}

// A few shapes with mentions in any direction, so that cycles and lookalikes abound.
static void add_random_type(Module *module, uint32_t count, uint64_t *seed) {
    static const bool immutable[MOST_TYPES] = {0};
    const TypeId id = module->types.count;
    DefinedType type = {.kind = KIND_STRUCT, .is_final = true, .supertype = NO_INDEX};
    const TypeId kin = module->types.items[random_below(seed, id)].canonical;
    const bool has_kin = random_below(seed, 3) == 0 && (kin >= PUBLIC_COUNT || kin == 1);
    if (has_kin) {
        type.supertype = kin;
        type.fields = module->types.items[kin].fields;
    }
    const uint32_t inherited = type.fields.count;
    ValueType *const fields = ARENA_ARRAY(module->arena, ValueType, inherited + 1);
    for (uint32_t i = 0; i < inherited; i++) {
        fields[i] = type.fields.items[i];
    }
    fields[inherited] =
        type_reference(random_below(seed, 3) == 0 ? id : random_below(seed, count), true);
    type.fields = (TypeList){fields, inherited + random_below(seed, 2)};
    type.is_mutable = immutable;
    types_add(module, type);
    if (has_kin && type.fields.count == inherited && random_below(seed, 3) == 0) {
        module->types.items[id].canonical = kin;
    }
}

static void import_global(Module *module, TypeId type) {
    VECTOR_PUSH(module->arena, module->imports,
                (Import){.space = SPACE_GLOBAL, .id = module->globals.count});
    VECTOR_PUSH(module->arena, module->globals,
                (Global){.entity.imported = true, .type = type_reference(type, true)});
}

static void check_type(const Module *module, const Model *model, TypeId id) {
    const DefinedType *const type = &module->types.items[id];
    const TypeId old = id_in_model(module, id);
    assert_int_equal(type->canonical, id);
    if (old == NO_INDEX) {
        assert_true(type->group_size > 1); // A brand.
        return;
    }
    const DefinedType *const expected = &model->types[old];
    assert_int_equal(type->supertype == NO_INDEX ? NO_INDEX : id_in_model(module, type->supertype),
                     expected->supertype);
    assert_int_equal(type->fields.count, expected->fields.count);
    for (uint32_t i = 0; i < type->fields.count; i++) {
        assert_int_equal(id_in_model(module, type_heap(type->fields.items[i])),
                         merged_id(model, type_heap(expected->fields.items[i])));
    }
    if (old < PUBLIC_COUNT) {
        assert_int_equal(type->is_final, expected->is_final);
        assert_int_equal(type->group_size, expected->group_size);
        assert_int_equal(id - type->group, old - expected->group);
    }
}

static void check_seed(Context *context, uint64_t seed, Grouping grouping) {
    Arena *const arena = &context_main_worker(context)->temporary;
    Module *const module = read_text(context, BOUNDARY);
    const PublicTypes public_types = public_types_find(module, true, arena);
    Model *const model = ARENA_ARRAY(arena, Model, 1);
    model->count =
        PUBLIC_COUNT + random_below(&seed, seed % 4 == 0 ? MOST_TYPES - PUBLIC_COUNT : 12);
    while (module->types.count < model->count) {
        add_random_type(module, model->count, &seed);
    }
    TypeId *const held = ARENA_ARRAY(arena, TypeId, model->count);
    const uint32_t first_global = module->globals.count;
    for (TypeId id = 0; id < model->count; id++) {
        module->types.items[id].entity.name = name_for(module->arena, id);
        model->types[id] = module->types.items[id];
        held[id] = random_below(&seed, model->count);
        import_global(module, held[id]);
    }
    types_regroup(module, &public_types, grouping, arena);

    const Bytes bytes = binary_write(module, (WriteOptions){.keep_names = true});
    const Module *const read = binary_read(context, bytes, (FeatureFlags){0});
    for (TypeId id = 0; id < read->types.count; id++) {
        check_type(read, model, id);
        assert_int_equal(module->types.items[id].depth, read->types.items[id].depth);
        assert_int_equal(module->types.items[id].canonical, id);
    }
    for (uint32_t i = 0; i < model->count; i++) {
        assert_int_equal(id_in_model(read, type_heap(read->globals.items[first_global + i].type)),
                         merged_id(model, held[i]));
    }
}

static void regrouping_keeps_the_graph_and_its_distinctions(Context *context) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        check_seed(context, seed, (Grouping)(seed % (GROUPS_CHEAPEST + 1)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(regrouping_keeps_the_graph_and_its_distinctions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
