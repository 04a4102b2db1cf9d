// What a location can ever hold: a set of values, from a family that is closed under join.
#ifndef ANALYSIS_CONTENTS_LATTICE_H
#define ANALYSIS_CONTENTS_LATTICE_H

#include "analysis/contents/hierarchy.h"
#include "wasm/numeric.h"

typedef enum ContentsKind {
    CONTENTS_NONE,
    CONTENTS_LITERAL, // One number, null or function.
    CONTENTS_GLOBAL,  // The value of one immutable global.
    CONTENTS_CONE,    // References to a type and to those at most `depth` levels below it.
    CONTENTS_MANY,
} ContentsKind;

// Equal sets have equal fields, and zeros are none. A literal or global that is a reference also
// has the smallest cone that is known to hold it; for null, the empty type of its hierarchy.
typedef struct Contents {
    Number value;   // The bits of a number, or in `low` a FunctionId or GlobalId.
    ValueType type; // Canonical, and never exact. TYPE_NONE for none and many.
    uint16_t depth; // At most the height of the type.
    uint8_t kind;   // A ContentsKind.
    bool is_unique; // It is an object or function that no other unique contents stand for.
} Contents;

#define NO_CONTENTS ((Contents){.kind = CONTENTS_NONE})
#define MANY_CONTENTS ((Contents){.kind = CONTENTS_MANY})

static inline Contents contents_number(ValueType type, Number value) {
    return (Contents){.value = value, .type = type, .kind = CONTENTS_LITERAL};
}

// The depth is cut to what the hierarchy has. The cone of an empty type is null or none.
Contents contents_cone(const Hierarchy *hierarchy, ValueType type, uint32_t depth);

// All that a type allows: its whole cone, or many.
static inline Contents contents_of_type(const Hierarchy *hierarchy, ValueType type) {
    return type_is_reference(type) ? contents_cone(hierarchy, type, UINT32_MAX) : MANY_CONTENTS;
}

// What a local or field of this type starts as: zero or null.
Contents contents_default(const Hierarchy *hierarchy, ValueType type);

// A reference to a function. An import may really have any subtype of its type, so where there are
// subtypes it is only a cone.
Contents contents_function(const Hierarchy *hierarchy, FunctionId function);

// The result of a `const`, `ref.null` or `ref.func` instruction.
Contents contents_constant(const Hierarchy *hierarchy, const Instruction *instruction);

// An immutable global, whose value is among `within`: a cone, or many.
Contents contents_global(const Hierarchy *hierarchy, GlobalId global, Contents within,
                         bool is_unique);

static inline bool contents_equal(Contents a, Contents b) {
    return a.kind == b.kind && a.type == b.type && a.depth == b.depth &&
           a.value.low == b.value.low && a.value.high == b.value.high;
}

static inline bool contents_are_single(Contents contents) {
    return contents.kind == CONTENTS_LITERAL || contents.kind == CONTENTS_GLOBAL;
}

// Whether some reference among them is not null, so that the heap type has a place.
static inline bool contents_have_objects(Contents contents) {
    return type_is_reference(contents.type) && !heap_is_empty(type_heap(contents.type));
}

static inline bool contents_are_function(Contents contents) {
    return contents.kind == CONTENTS_LITERAL && contents_have_objects(contents);
}

// The least contents that contain both.
Contents contents_join(const Hierarchy *hierarchy, Contents a, Contents b);

// Holds every value that is in both, and is the greatest that both contain, but for one case. A
// global may happen to equal a literal or another global: then the result names one of the two.
Contents contents_intersect(const Hierarchy *hierarchy, Contents a, Contents b);

static inline bool contents_overlap(const Hierarchy *hierarchy, Contents a, Contents b) {
    return contents_intersect(hierarchy, a, b).kind != CONTENTS_NONE;
}

static inline bool contents_contain(const Hierarchy *hierarchy, Contents outer, Contents inner) {
    return contents_equal(contents_join(hierarchy, outer, inner), outer);
}

// A quick test for the commonest case of that: objects that lie in a cone.
static inline bool contents_lie_in_cone(const Hierarchy *hierarchy, Contents inner, Contents cone) {
    if (cone.kind != CONTENTS_CONE || !contents_have_objects(inner) ||
        type_is_nullable(inner.type & ~cone.type)) {
        return false;
    }
    const HeapPlace *const tip = hierarchy_place(hierarchy, type_heap(cone.type));
    const HeapPlace *const place = hierarchy_place(hierarchy, type_heap(inner.type));
    return place_covers(tip, place) && place->level + inner.depth <= tip->level + cone.depth;
}

// Whether they all have the type. A cone may hide subtypes that the module does not declare.
static inline bool contents_have_type(const Hierarchy *hierarchy, Contents contents,
                                      ValueType type) {
    return !(type_is_exact(type) && contents_have_objects(contents)) &&
           contents_contain(hierarchy, contents_of_type(hierarchy, type), contents);
}

// The part that a location of this type can hold. A packed field truncates.
Contents contents_filter(const Hierarchy *hierarchy, Contents contents, ValueType type);

#endif
