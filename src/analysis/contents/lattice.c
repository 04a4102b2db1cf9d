#include "analysis/contents/lattice.h"

#include "support/bits.h"
#include "wasm/subtyping.h"

Contents contents_cone(const Hierarchy *hierarchy, ValueType type, uint32_t depth) {
    if (heap_is_empty(type_heap(type))) {
        return type_is_nullable(type) ? (Contents){.type = type, .kind = CONTENTS_LITERAL}
                                      : NO_CONTENTS;
    }
    const bool is_exact = type_is_exact(type);
    type = type_canonical(hierarchy->module, type & ~(ValueType)TYPE_EXACT);
    depth = is_exact ? 0 : min_u32(depth, hierarchy_place(hierarchy, type_heap(type))->height);
    return (Contents){.type = type, .depth = (uint16_t)depth, .kind = CONTENTS_CONE};
}

Contents contents_default(const Hierarchy *hierarchy, ValueType type) {
    if (!type_is_reference(type)) {
        return contents_number(type_unpacked(type), (Number){0, 0});
    }
    const HeapType bottom = heap_bottom(hierarchy->module, type_heap(type));
    return contents_cone(hierarchy, type_reference(bottom, type_is_nullable(type)), 0);
}

Contents contents_function(const Hierarchy *hierarchy, FunctionId function) {
    const Function *const named = &hierarchy->module->functions.items[function];
    Contents contents = contents_cone(hierarchy, type_reference(named->type, false),
                                      function_is_exact(named) ? 0 : UINT32_MAX);
    if (contents.depth == 0) {
        contents.kind = CONTENTS_LITERAL;
        contents.value.low = function;
        contents.is_unique = !named->entity.imported;
    }
    return contents;
}

Contents contents_constant(const Hierarchy *hierarchy, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_REF_NULL:
        return contents_default(hierarchy, instruction->named_type);
    case OP_REF_FUNC:
        return contents_function(hierarchy, instruction->index);
    case OP_STRING_CONST:
        return contents_of_type(hierarchy, type_reference(HEAP_STRING, false));
    case OP_V128_CONST:
        return contents_number(TYPE_V128, number_from_bytes(instruction->bytes));
    default:
        return contents_number(instruction_table[instruction->opcode].result,
                               (Number){instruction->bits, 0});
    }
}

Contents contents_global(const Hierarchy *hierarchy, GlobalId global, Contents within,
                         bool is_unique) {
    return (Contents){.value = {global, 0},
                      .type = within.kind == CONTENTS_MANY
                                  ? hierarchy->module->globals.items[global].type
                                  : within.type,
                      .depth = within.depth,
                      .kind = CONTENTS_GLOBAL,
                      .is_unique = is_unique};
}

static bool name_one_value(Contents a, Contents b) {
    return a.kind == CONTENTS_GLOBAL ? b.kind == CONTENTS_GLOBAL && a.value.low == b.value.low
                                     : a.kind == CONTENTS_LITERAL && contents_equal(a, b);
}

static HeapType root_of(const Hierarchy *hierarchy, Contents contents) {
    const HeapType heap = type_heap(contents.type);
    return heap_is_empty(heap) ? heap_top(hierarchy->module, heap)
                               : hierarchy_place(hierarchy, heap)->root;
}

static bool are_related_references(const Hierarchy *hierarchy, Contents a, Contents b) {
    return type_is_reference(a.type) && type_is_reference(b.type) &&
           root_of(hierarchy, a) == root_of(hierarchy, b);
}

// The literal or global `named`, now known to lie in `cone`.
static Contents place_in(Contents named, Contents cone) {
    named.type = cone.type;
    named.depth = cone.depth;
    return named;
}

static Contents join_cones(const Hierarchy *hierarchy, Contents a, Contents b) {
    const bool nullable = type_is_nullable(a.type | b.type);
    if (!contents_have_objects(a) || !contents_have_objects(b)) {
        const Contents larger = contents_have_objects(a) ? a : b;
        return contents_cone(hierarchy, type_reference(type_heap(larger.type), nullable),
                             larger.depth);
    }
    HeapType heap = type_heap(a.type);
    const HeapPlace *place = hierarchy_place(hierarchy, heap);
    const HeapPlace *const other = hierarchy_place(hierarchy, type_heap(b.type));
    const uint32_t floor = max_u32(place->level + a.depth, other->level + b.depth);
    while (!place_covers(place, other)) {
        heap = place->parent;
        place = hierarchy_place(hierarchy, heap);
    }
    return (Contents){.type = type_reference(heap, nullable),
                      .depth = (uint16_t)(floor - place->level),
                      .kind = CONTENTS_CONE};
}

Contents contents_join(const Hierarchy *hierarchy, Contents a, Contents b) {
    if (a.kind == CONTENTS_NONE) {
        return b;
    }
    if (b.kind == CONTENTS_NONE || contents_equal(a, b)) {
        return a;
    }
    if (!are_related_references(hierarchy, a, b)) {
        return MANY_CONTENTS;
    }
    const Contents cone = join_cones(hierarchy, a, b);
    return name_one_value(a, b) ? place_in(a, cone) : cone;
}

// Each type has one parent, so two cones share an object only if the tip of one is in the other.
static Contents intersect_cones(const Hierarchy *hierarchy, Contents a, Contents b) {
    const bool nullable = type_is_nullable(a.type & b.type);
    if (contents_have_objects(a) && contents_have_objects(b)) {
        const HeapPlace *const first = hierarchy_place(hierarchy, type_heap(a.type));
        const HeapPlace *const second = hierarchy_place(hierarchy, type_heap(b.type));
        const uint32_t floor = min_u32(first->level + a.depth, second->level + b.depth);
        const uint32_t tip = max_u32(first->level, second->level);
        if (tip <= floor && (place_covers(first, second) || place_covers(second, first))) {
            const HeapType heap = type_heap(tip == first->level ? a.type : b.type);
            return (Contents){.type = type_reference(heap, nullable),
                              .depth = (uint16_t)(floor - tip),
                              .kind = CONTENTS_CONE};
        }
    }
    return nullable ? contents_default(hierarchy, a.type) : NO_CONTENTS;
}

static bool are_surely_distinct(Contents a, Contents b) {
    const bool are_numbers =
        a.kind == CONTENTS_LITERAL && b.kind == CONTENTS_LITERAL && !type_is_reference(a.type);
    return (are_numbers || (a.is_unique && b.is_unique)) && !name_one_value(a, b);
}

// A literal before a global before a cone, and the same one in either order.
static Contents more_telling(Contents a, Contents b) {
    if (a.kind != b.kind) {
        return a.kind < b.kind ? a : b;
    }
    return a.value.low <= b.value.low ? a : b;
}

Contents contents_intersect(const Hierarchy *hierarchy, Contents a, Contents b) {
    if (a.kind == CONTENTS_MANY || b.kind == CONTENTS_MANY) {
        return a.kind == CONTENTS_MANY ? b : a;
    }
    if (are_surely_distinct(a, b)) {
        return NO_CONTENTS;
    }
    const Contents named = more_telling(a, b);
    if (!are_related_references(hierarchy, a, b)) {
        return a.type == b.type ? named : NO_CONTENTS;
    }
    const Contents cone = intersect_cones(hierarchy, a, b);
    return cone.kind == CONTENTS_NONE || named.kind == CONTENTS_CONE ? cone : place_in(named, cone);
}

// Whether all the objects have the type, as they mostly do.
static bool surely_pass(const Hierarchy *hierarchy, Contents contents, ValueType type) {
    return contents_have_objects(contents) && !type_is_exact(type) &&
           !heap_is_empty(type_heap(type)) &&
           place_covers(hierarchy_place(hierarchy, type_heap(type)),
                        hierarchy_place(hierarchy, type_heap(contents.type)));
}

Contents contents_filter(const Hierarchy *hierarchy, Contents contents, ValueType type) {
    if (contents.type == type || contents.kind == CONTENTS_NONE) {
        return contents;
    }
    if (type_is_reference(type)) {
        if (surely_pass(hierarchy, contents, type)) {
            contents.type &= type | ~(ValueType)TYPE_NULLABLE;
            return contents;
        }
        return contents_intersect(hierarchy, contents, contents_of_type(hierarchy, type));
    }
    if (contents.kind != CONTENTS_LITERAL || contents.type != type_unpacked(type)) {
        return MANY_CONTENTS;
    }
    contents.value.low &= low_bits(type == TYPE_I8 ? 8 : 16);
    return contents;
}
