// Identical code folding (ICF): merges functions that have the same type and the same code.
//
//     f(x) { return x + 1; }  g(x) { return x + 1; }  g(a);  =>  f(a);
//
// The workers hash each body's *shape*: all but which functions it names. Only functions that share
// a shape can be equal. Those are sorted into classes, callees first, so that one walk also finds
// the callers that become equal once their callees are merged.
//
// Each class keeps one body. A further member that the host could tell apart by its identity stays
// a function of its own, and forwards to that body if this is shorter.
#include "analysis/exposure.h"
#include "binary/hints.h"
#include "code/entities.h"
#include "passes/registry.h"
#include "wasm/mentions.h"

enum { RECURSION = -2 }; // In place of the class of a function that names itself.

// A function whose callees are being classified, and the next reference to look at.
typedef struct Frame {
    FunctionId function;
    uint32_t position;
} Frame;

typedef struct Merger {
    Module *module;
    Arena *arena;
    uint64_t *shapes;    // 0 for a function that has no body, or must keep its own frame.
    BitSet unclassified; // Shares its shape, and the walk has not come to it.
    BitSet exposed;
    FunctionId *classes; // For each function, the first of its class to be classified.
    HashTable class_table;
    VECTOR(Frame) stack;
} Merger;

static TypeId canonical_type(const Module *module, TypeId type) {
    return module->types.items[type].canonical;
}

static uint32_t shape_of_reference(const Module *module, Reference reference) {
    if (reference_space(reference) == SPACE_TYPE) {
        return canonical_type(module, reference.id);
    }
    return reference_space(reference) == SPACE_FUNCTION ? 0 : reference.id;
}

static void hash_shape(void *state, Worker *worker, FunctionId id) {
    (void)worker;
    const Merger *const merger = state;
    const Function *const function = &merger->module->functions.items[id];
    if (!function_may_merge(merger->module, function)) {
        return;
    }
    const Code *const body = &function->body;
    uint64_t hash = canonical_type(merger->module, function->type);
    for (uint32_t i = 0; i < body->reference_count; i++) {
        hash = hash_bytes(hash, code_bytes_before(body, i));
        hash = hash_mix(hash, shape_of_reference(merger->module, body->references[i]));
    }
    merger->shapes[id] = hash_bytes(hash, code_bytes_before(body, body->reference_count));
}

// Returns whether any two functions share a shape.
static bool find_shared_shapes(Merger *merger) {
    const Module *const module = merger->module;
    HashTable table = hash_table_make(merger->arena, module->functions.count);
    bool found = false;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (merger->shapes[id] == 0) {
            continue;
        }
        HashProbe probe = hash_table_probe(&table, merger->shapes[id]);
        FunctionId first = NO_INDEX;
        if (hash_probe_next(&probe, &first)) {
            bit_set_add(merger->unclassified, first);
            bit_set_add(merger->unclassified, id);
            found = true;
        } else {
            hash_probe_insert(&probe, id);
        }
    }
    return found;
}

// What must be equal in two bodies for reference number `index` to mean the same in both.
static uint32_t meaning_of_reference(const Merger *merger, FunctionId id, uint32_t index) {
    const Code *const body = &merger->module->functions.items[id].body;
    const Reference reference = body->references[index];
    if (reference_space(reference) != SPACE_FUNCTION) {
        return shape_of_reference(merger->module, reference);
    }
    if (reference.use == USE_REF_FUNC && bit_set_has(merger->exposed, reference.id)) {
        return merger->module->functions.count + reference.id;
    }
    return reference.id == id ? (uint32_t)RECURSION : merger->classes[reference.id];
}

static bool functions_equal(const Merger *merger, FunctionId a, FunctionId b) {
    const Function *const left = &merger->module->functions.items[a];
    const Function *const right = &merger->module->functions.items[b];
    const uint32_t count = left->body.reference_count;
    if (canonical_type(merger->module, left->type) != canonical_type(merger->module, right->type) ||
        count != right->body.reference_count || left->never_split != right->never_split ||
        left->always_inline != right->always_inline || left->marks != right->marks ||
        !zones_may_merge(left->zone, right->zone)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!bytes_equal(code_bytes_before(&left->body, i), code_bytes_before(&right->body, i)) ||
            meaning_of_reference(merger, a, i) != meaning_of_reference(merger, b, i)) {
            return false;
        }
    }
    return bytes_equal(code_bytes_before(&left->body, count),
                       code_bytes_before(&right->body, count));
}

static void classify(Merger *merger, FunctionId id) {
    uint64_t hash = merger->shapes[id];
    for (uint32_t i = 0; i < merger->module->functions.items[id].body.reference_count; i++) {
        hash = hash_mix(hash, meaning_of_reference(merger, id, i));
    }
    HashProbe probe = hash_table_probe(&merger->class_table, hash);
    for (FunctionId other = NO_INDEX; hash_probe_next(&probe, &other);) {
        if (functions_equal(merger, id, other)) {
            merger->classes[id] = other;
            return;
        }
    }
    hash_probe_insert(&probe, id);
}

static void enter(Merger *merger, FunctionId id) {
    if (bit_set_has(merger->unclassified, id)) {
        bit_set_remove(merger->unclassified, id);
        VECTOR_PUSH(merger->arena, merger->stack, (Frame){id, 0});
    }
}

// Within a cycle a callee is still in a class of its own, which can only keep functions apart.
static void classify_callees_first(Merger *merger, FunctionId root) {
    enter(merger, root);
    while (merger->stack.count != 0) {
        Frame *const frame = &VECTOR_LAST(merger->stack);
        const Code *const body = &merger->module->functions.items[frame->function].body;
        if (frame->position == body->reference_count) {
            classify(merger, VECTOR_POP(merger->stack).function);
            continue;
        }
        const Reference reference = body->references[frame->position++];
        if (reference_space(reference) == SPACE_FUNCTION) {
            enter(merger, reference.id);
        }
    }
}

// For each class, its first exposed member, which has to stay anyway; failing that, its first.
static FunctionId *choose_survivors(const Merger *merger) {
    const uint32_t count = merger->module->functions.count;
    FunctionId *const survivors = ARENA_ONES(merger->arena, FunctionId, count);
    for (FunctionId id = 0; id < count; id++) {
        FunctionId *const survivor = &survivors[merger->classes[id]];
        if (*survivor == NO_INDEX ||
            (bit_set_has(merger->exposed, id) && !bit_set_has(merger->exposed, *survivor))) {
            *survivor = id;
        }
    }
    return survivors;
}

static void forward_if_shorter(const Merger *merger, FunctionId id, FunctionId target) {
    Module *const module = merger->module;
    const ArenaMark mark = arena_mark(merger->arena);
    CodeWriter writer = code_writer_make(merger->arena);
    start_thunk(&writer, module, id);
    finish_thunk(&writer, module, target);

    if (writer.buffer.size < code_patched_size(&module->functions.items[id].body, &(IdMaps){0})) {
        module_replace_body(module, id, code_writer_finish(&writer, module->arena));
    }
    arena_release(merger->arena, mark);
}

static void merge_classes(const Merger *merger) {
    Module *const module = merger->module;
    const FunctionId *const survivors = choose_survivors(merger);
    FunctionId *const map = ARENA_ARRAY(merger->arena, FunctionId, module->functions.count);
    bool removes_any = false;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const FunctionId survivor = survivors[merger->classes[id]];
        map[id] = id;
        if (survivor == id) {
            continue;
        }
        Zone *const zone = &module->functions.items[survivor].zone;
        *zone = (Zone)max_u32(*zone, module->functions.items[id].zone);
        if (bit_set_has(merger->exposed, id)) {
            forward_if_shorter(merger, id, survivor);
        } else {
            map[id] = survivor;
            module->functions.items[id].entity.removed = true;
            removes_any = true;
        }
    }
    if (removes_any) {
        module_redirect(module, SPACE_FUNCTION, map);
    }
}

static void eliminate_duplicate_functions(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    const uint32_t count = module->functions.count;
    Merger merger = {.module = module,
                     .arena = arena,
                     .shapes = ARENA_ZEROS(arena, uint64_t, count),
                     .unclassified = bit_set_make(arena, count)};
    module_for_each_body(module, hash_shape, &merger);
    if (!find_shared_shapes(&merger)) {
        return;
    }

    merger.exposed = exposed_functions(module, run->options->closed_world, arena);
    merger.class_table = hash_table_make(arena, 0);
    merger.classes = ARENA_ARRAY(arena, FunctionId, count);
    for (FunctionId id = 0; id < count; id++) {
        merger.classes[id] = id;
    }
    for (FunctionId id = 0; id < count; id++) {
        classify_callees_first(&merger, id);
    }
    merge_classes(&merger);
}

const Pass duplicate_function_elimination_pass = {
    .name = "duplicate-function-elimination",
    .summary = "Merge functions that have the same type and code",
    .run_module = eliminate_duplicate_functions,
    .breaks_dwarf = true,
};
