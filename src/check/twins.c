// Functions start in classes by all but the functions that they name. Classes are then split by the
// classes of those, until none splits.
#include "check/twins.h"

#include "check/world.h"
#include "support/bits.h"

enum { MOST_SWEEPS = 100 };

// With `twins` NULL, all functions are the same.
static uint32_t meaning(const Module *module, const FunctionId *twins, Reference reference) {
    if (reference_space(reference) == SPACE_FUNCTION) {
        return twins != NULL ? twins[reference.id] : 0;
    }
    return reference_space(reference) == SPACE_TYPE ? module->types.items[reference.id].canonical
                                                    : reference.id;
}

bool code_is_alike(const Module *module, const FunctionId *twins, const Code *a, const Code *b) {
    if (a->bytes.data == b->bytes.data && a->bytes.size == b->bytes.size) {
        return true;
    }
    bool is_alike = a->reference_count == b->reference_count;
    for (uint32_t i = 0; is_alike && i < a->reference_count; i++) {
        is_alike =
            bytes_equal(code_bytes_before(a, i), code_bytes_before(b, i)) &&
            meaning(module, twins, a->references[i]) == meaning(module, twins, b->references[i]);
    }
    return is_alike && bytes_equal(code_bytes_before(a, a->reference_count),
                                   code_bytes_before(b, b->reference_count));
}

typedef struct Classes {
    const Module *module;
    uint64_t *hashes;   // By function: equal within a class.
    FunctionId *firsts; // By function: of its class.
    IndexVector shared; // The functions that are not known to be alone in theirs.
} Classes;

static void hash_shape(void *state, Worker *worker, FunctionId id) {
    (void)worker;
    const Classes *const classes = state;
    const Function *const function = &classes->module->functions.items[id];
    const Code *const body = &function->body;
    uint64_t hash = scramble(module_function_type(classes->module, id)->canonical, function->marks);
    for (uint32_t i = 0; i < body->reference_count; i++) {
        hash = scramble(hash_bytes(hash, code_bytes_before(body, i)),
                        meaning(classes->module, NULL, body->references[i]));
    }
    classes->hashes[id] = hash_bytes(hash, code_bytes_before(body, body->reference_count));
}

// Returns whether any function has moved to another class.
static bool regroup(Classes *classes, Arena *arena) {
    const ArenaMark mark = arena_mark(arena);
    HashTable table = hash_table_make(arena, classes->shared.count);
    const BitSet has_company = bit_set_make(arena, classes->module->functions.count);
    bool has_moved = false;
    for (uint32_t i = 0; i < classes->shared.count; i++) {
        const FunctionId id = classes->shared.items[i];
        HashProbe probe = hash_table_probe(&table, classes->hashes[id]);
        FunctionId first = id;
        for (FunctionId other = NO_INDEX; first == id && hash_probe_next(&probe, &other);) {
            first = classes->hashes[other] == classes->hashes[id] ? other : id;
        }
        if (first == id) {
            hash_probe_insert(&probe, id);
        } else {
            bit_set_add(has_company, first);
        }
        has_moved |= classes->firsts[id] != first;
        classes->firsts[id] = first;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < classes->shared.count; i++) {
        if (bit_set_has(has_company, classes->firsts[classes->shared.items[i]])) {
            classes->shared.items[kept++] = classes->shared.items[i];
        }
    }
    classes->shared.count = kept;
    arena_release(arena, mark);
    return has_moved;
}

static void hash_callees(const Classes *classes) {
    for (uint32_t i = 0; i < classes->shared.count; i++) {
        const FunctionId id = classes->shared.items[i];
        const Code *const body = &classes->module->functions.items[id].body;
        for (uint32_t r = 0; r < body->reference_count; r++) {
            if (reference_space(body->references[r]) == SPACE_FUNCTION) {
                classes->hashes[id] =
                    scramble(classes->hashes[id], classes->firsts[body->references[r].id]);
            }
        }
    }
}

static bool is_retyped(const Module *before, const Module *after, FunctionId id) {
    return !after->functions.items[id].entity.removed &&
           module_function_type(before, id)->canonical !=
               module_function_type(after, id)->canonical;
}

const FunctionId *twins_find(const Module *before, const Module *after, bool is_wanted,
                             Arena *arena) {
    const uint32_t count = after->functions.count;
    FunctionId *const twins = ARENA_ARRAY(arena, FunctionId, count);
    for (FunctionId id = 0; id < count; id++) {
        twins[id] = id;
    }
    if (!is_wanted) {
        return twins;
    }
    Classes classes = {before, ARENA_ARRAY(arena, uint64_t, count),
                       ARENA_COPY(arena, FunctionId, twins, count), .shared = {0}};
    for (FunctionId id = 0; id < before->functions.count; id++) {
        if (function_has_body(&before->functions.items[id]) && !is_retyped(before, after, id)) {
            VECTOR_PUSH(arena, classes.shared, id);
        }
    }
    module_for_each_body(before, hash_shape, &classes);
    for (uint32_t sweep = 0; regroup(&classes, arena); sweep++) {
        if (sweep == MOST_SWEEPS) {
            return twins;
        }
        hash_callees(&classes);
    }
    for (uint32_t i = 0; i < classes.shared.count; i++) {
        const FunctionId id = classes.shared.items[i];
        FunctionId *const chosen = &twins[classes.firsts[id]];
        *chosen = after->functions.items[*chosen].entity.removed ? id : *chosen;
    }
    for (uint32_t i = 0; i < classes.shared.count; i++) {
        twins[classes.shared.items[i]] = twins[classes.firsts[classes.shared.items[i]]];
    }
    return twins;
}
