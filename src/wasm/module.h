// A module in memory.
//
// An entity keeps one id from read to write: its index in the input, or the next free one if a pass
// adds it. Only regrouping gives types new ones. Removing an entity only marks it, and the writer
// assigns the final indices. Byte strings point into the input until something changes them; all
// else lives in the workers' arenas.
#ifndef WASM_MODULE_H
#define WASM_MODULE_H

#include <stdatomic.h>

#include "support/context.h"
#include "support/hash.h"
#include "support/vector.h"
#include "wasm/code.h"
#include "wasm/measures.h"

typedef uint32_t FunctionId;
typedef uint32_t TableId;
typedef uint32_t MemoryId;
typedef uint32_t GlobalId;
typedef uint32_t TagId;
typedef uint32_t ElementId;
typedef uint32_t DataId;
typedef uint32_t StringId;

// The name of a local, label or field.
typedef struct InnerName {
    uint32_t index;
    Bytes name;
} InnerName;

// Sorted by index.
typedef struct InnerNames {
    const InnerName *items;
    uint32_t count;
} InnerNames;

// The first member of every entity.
typedef struct Entity {
    Bytes name; // From the name section; `data` is NULL if it has none.
    bool imported;
    bool removed;
} Entity;

typedef enum TypeKind { KIND_FUNCTION, KIND_STRUCT, KIND_ARRAY, KIND_CONTINUATION } TypeKind;

// The abstract type just above the types of a kind.
static inline HeapType kind_heap(TypeKind kind) {
    static const HeapType heaps[] = {HEAP_FUNC, HEAP_STRUCT, HEAP_ARRAY, HEAP_CONT};
    return heaps[kind];
}

typedef struct DefinedType {
    Entity entity;
    TypeKind kind;
    bool is_final;
    bool lacks_default;  // Some field is a reference that cannot be null.
    TypeId supertype;    // Or NO_INDEX.
    TypeId canonical;    // The first type that is the same as this one.
    TypeId group;        // The first member of its recursion group; the others follow it.
    uint32_t group_size; // At least 1.
    uint32_t depth;      // How many supertypes it has.
    TypeList parameters; // Of a function.
    TypeList results;    // Of a function.
    // Of a struct; an array has one. They may be packed. A continuation has its signature as one
    // immutable field, which gives it the right subtypes.
    TypeList fields;
    const bool *is_mutable; // For each field.
    ValueType descriptor;   // Of a struct: a plain reference to that type, or TYPE_NONE.
    ValueType described;    // Likewise.
    InnerNames field_names;
} DefinedType;

// A pass that will treat functions differently can put them in zones beforehand, so that the passes
// in between do not mix their code. Zones below FIRST_CLOSED_ZONE are *open*: equal functions of
// two such zones may still be merged, and the result is in the higher zone.
typedef uint8_t Zone;

enum { NO_ZONE = 0, FIRST_CLOSED_ZONE = 128 };

// What a call takes on the stack of an engine's baseline compiler: see ir/frame.h.
typedef struct FrameSize {
    uint32_t locals; // Without the parameters.
    uint32_t words;  // Of four bytes.
} FrameSize;

// Functions that can reach one another by calls share one. See analysis/recursion.h.
typedef uint32_t CycleId;

enum { NO_CYCLE = 0 };

typedef struct Function {
    Entity entity;
    TypeId type;
    Code body;     // Unless imported.
    Origin origin; // Where its body is in the input, if it is there.
    InnerNames local_names;
    InnerNames label_names;
    FrameSize input_frame; // Zeros until the back end has replaced its body.
    CycleId cycle;
    bool recurs_tightly; // It calls itself, or lies in a small cycle.
    bool never_inline;   // It keeps its own frame: it is neither inlined whole nor merged.
    bool never_split;    // Nor are its first tests inlined.
    bool always_inline;
    bool is_inexact; // If imported: it may really have a subtype of its type.
    Zone zone;
    uint8_t marks; // What the toolchain has said of it: see `function_is_marked`.
} Function;

typedef struct Limits {
    uint64_t minimum;
    uint64_t maximum;
    bool has_maximum;
    ValueType address_type;
} Limits;

typedef struct Table {
    Entity entity;
    ValueType element_type;
    Limits limits;
    Code initializer; // Empty if there is none.
} Table;

typedef struct Memory {
    Entity entity;
    Limits limits; // In pages.
    bool is_shared;
    uint8_t page_size_log2;
} Memory;

typedef struct Global {
    Entity entity;
    ValueType type;
    bool is_mutable;
    Code initializer; // Unless imported.
} Global;

typedef struct Tag {
    Entity entity;
    TypeId type;
} Tag;

typedef enum SegmentMode { SEGMENT_ACTIVE, SEGMENT_PASSIVE, SEGMENT_DECLARATIVE } SegmentMode;

// A plain `ref.func`, which nearly all are, has no expression.
typedef struct ElementItem {
    FunctionId function;
    Code *expression;
} ElementItem;

typedef struct ElementSegment {
    Entity entity;
    SegmentMode mode;
    ValueType type;
    TableId table; // If active, as is the offset.
    Code offset;
    VECTOR(ElementItem) items;
} ElementSegment;

typedef struct DataSegment {
    Entity entity;
    SegmentMode mode;
    MemoryId memory; // If active, as is the offset.
    Code offset;
    Bytes bytes;
} DataSegment;

// What `string.const` names.
typedef struct StringLiteral {
    Entity entity;
    Bytes text; // In WTF-8.
} StringLiteral;

// It goes when its entity is removed.
typedef struct Import {
    Bytes module;
    Bytes name;
    Space space;
    uint32_t id;
} Import;

typedef struct Export {
    Bytes name;
    Space space;
    uint32_t id;
} Export;

typedef struct CustomSection {
    Bytes name;
    Bytes contents;
    // The id of the standard section that it follows, or 0 if it precedes them all. The sections
    // at the end of the input have that of the data section.
    uint8_t after;
} CustomSection;

// See binary/hints.h.
typedef struct InstructionHint {
    Origin origin;
    uint8_t kind;
    uint8_t value;
} InstructionHint;

typedef struct SourceMap SourceMap;

// What the analyses have found, kept for whoever asks again: see analysis/cache.h.
typedef struct AnalysisCache {
    atomic_bool is_stale;
    uint64_t entity_count;
    uint64_t fingerprint;
    const void *answers[ENTITY_SPACE_COUNT + 8];
} AnalysisCache;

typedef struct Module {
    Context *context;
    Arena *arena; // The main worker's lasting arena, for edits between parallel phases.
    Bytes input;
    Bytes input_code; // The contents of the input's code section.
    Bytes name;
    Measures measures; // Of the input.

    VECTOR(DefinedType) types;
    VECTOR(Function) functions;
    VECTOR(Table) tables;
    VECTOR(Memory) memories;
    VECTOR(Global) globals;
    VECTOR(Tag) tags;
    VECTOR(ElementSegment) elements;
    VECTOR(DataSegment) data;
    VECTOR(StringLiteral) strings;
    VECTOR(Import) imports;
    VECTOR(Export) exports;
    VECTOR(CustomSection) custom_sections; // All but `name`, whose contents the entities hold.
    FunctionId start;                      // Or NO_INDEX.

    // The order in which to write each space: each of its first `count` ids once. Any later ids
    // follow in their own order. Imports come first whatever it says, in the order of `imports`.
    // Types must stay with their groups and after what they name, and memory 0 first if accessed.
    IndexVector order[ENTITY_SPACE_COUNT];

    VECTOR(InstructionHint) hints; // By origin.
    bool knows_cycles;             // Functions have their `cycle`.
    bool has_removable_calls;      // See `call_is_removable`.
    const SourceMap *source_map;   // Of the input, or NULL.
    bool tracks_origins;           // Code has a provenance, unless it is new throughout.

    AnalysisCache *analyses;
    size_t bodies_kept;    // In bytes, when `module_compact_bodies` last counted.
    HashTable type_groups; // The first type of each distinct recursion group, by structure.

    FeatureSet used_features;     // What the input really uses.
    FeatureSet declared_features; // What its `target_features` section names.
    FeatureSet allowed_features;  // What a pass may introduce.
    VECTOR(Bytes) other_features; // The entries of that section that we do not know, as encoded.
    // The two forms of exception handling share one feature. Which of them the input uses:
    bool uses_legacy_exceptions; // `try`
    bool uses_exnref;            // `try_table`, `throw_ref` or the type itself
} Module;

Module *module_create(Context *context);

// Likewise, but for a module that need not last: it and its edits live in `arena`.
Module *module_create_in(Context *context, Arena *arena);

// "function", "data segment" and so on, for messages.
const char *space_name(Space space);

// As the text format has it.
const char *heap_name(HeapType abstract);

// How many ids the space has, removed ones included.
uint32_t module_entity_count(const Module *module, Space space);
Entity *module_entity(const Module *module, Space space, uint32_t id);

// The id at a position in the order of its space, counting imports and removed entities.
static inline uint32_t module_id_at(const Module *module, Space space, uint32_t position) {
    return position < module->order[space].count ? module->order[space].items[position] : position;
}

static inline bool module_uses(const Module *module, FeatureSet features) {
    return (module->used_features & features) != 0;
}

static inline bool module_allows(const Module *module, FeatureSet features) {
    return (module->allowed_features & features) == features;
}

// NULL if there is none.
const Export *module_find_export(const Module *module, Bytes name);

// The bytes of all the bodies.
uint64_t module_code_size(const Module *module);

// How many locals a pass may declare in a function with this many parameters.
uint32_t module_local_limit(const Module *module, uint32_t parameter_count);

static inline bool function_has_body(const Function *function) {
    return !function->entity.imported && !function->entity.removed;
}

// Whether code of one function may go into another, or into a new one if that is NULL.
static inline bool code_may_move(const Function *from, const Function *to) {
    return from->zone == NO_ZONE || (to != NULL && from->zone == to->zone);
}

static inline bool zones_may_merge(Zone a, Zone b) {
    return a == b || (a < FIRST_CLOSED_ZONE && b < FIRST_CLOSED_ZONE);
}

static inline const DefinedType *module_function_type(const Module *module, FunctionId function) {
    return &module->types.items[module->functions.items[function].type];
}

// The type of a new object or a defined function. It is exact if the module has exact types.
static inline ValueType module_instance_type(const Module *module, TypeId type) {
    return module_uses(module, FEATURE_CUSTOM_DESCRIPTORS) ? type_exactly(type)
                                                           : type_reference(type, false);
}

static inline bool function_is_exact(const Function *function) {
    return !function->entity.imported || !function->is_inexact;
}

// The type of `ref.func`. Without GC there is none narrower than `funcref` to give a local.
static inline ValueType module_function_reference(const Module *module, FunctionId id) {
    const Function *const function = &module->functions.items[id];
    if (!module_uses(module, FEATURE_GC)) {
        return TYPE_FUNCREF;
    }
    return function_is_exact(function) ? module_instance_type(module, function->type)
                                       : type_reference(function->type, false);
}

static inline bool module_imports_exactly(const Module *module, FunctionId id) {
    return type_is_exact(module_function_reference(module, id));
}

static inline TypeId continuation_signature_id(const DefinedType *continuation) {
    return type_heap(continuation->fields.items[0]);
}

static inline const DefinedType *module_continuation_signature(const Module *module, TypeId type) {
    return &module->types.items[continuation_signature_id(&module->types.items[type])];
}

// Whether the type has a descriptor, or is one. Its partner is in the same recursion group.
static inline bool definition_is_paired(const DefinedType *type) {
    return (type->descriptor | type->described) != TYPE_NONE;
}

// The bytes that a memory starts with at least; UINT64_MAX stands for the whole address space.
static inline uint64_t memory_least_size(const Memory *memory) {
    return memory->limits.minimum > UINT64_MAX >> memory->page_size_log2
               ? UINT64_MAX
               : memory->limits.minimum << memory->page_size_log2;
}

static inline const DefinedType *module_tag_type(const Module *module, TagId tag) {
    return &module->types.items[module->tags.items[tag].type];
}

static inline TypeList module_tag_payload(const Module *module, TagId tag) {
    return module_tag_type(module, tag)->parameters;
}

// Sets the measures of a module that has just been read, given those that each worker took of code.
void module_measure(Module *module, const Measures *by_worker);

// For a pass that changes the module, other than by adding entities or giving functions new code,
// and then asks an analysis again.
static inline void module_invalidate_analyses(const Module *module) {
    // Workers call this often, so it writes only once.
    if (!atomic_load_explicit(&module->analyses->is_stale, memory_order_relaxed)) {
        atomic_store_explicit(&module->analyses->is_stale, true, memory_order_relaxed);
    }
}

// The only two ways to give a function new code, which belongs in a worker's arena for bodies.
// Workers may call them at the same time for different functions.
//
// After an edit, the locals and labels that there were have the same indices, and so their names.
void module_edit_body(Module *module, FunctionId function, Code body);

// The names of its labels, and of its locals after the parameters, go.
void module_replace_body(Module *module, FunctionId function, Code body);

// Runs `task` on the workers for every function that has a body, large ones first. The item is the
// FunctionId, and a failure names that function.
// `sizes`, unless NULL, says how large the work on each is, in bytes of code.
void module_for_each_body_sized(const Module *module, const uint32_t *sizes, Task *task,
                                void *state);

static inline void module_for_each_body(const Module *module, Task *task, void *state) {
    module_for_each_body_sized(module, NULL, task, state);
}

// Long tasks that cannot be divided, numbered from 0.
typedef struct Chores {
    uint32_t count;
    Task *task;
    void *state;
} Chores;

// The chores start first, so that the bodies keep the other workers busy meanwhile.
void module_for_each_body_beside(const Module *module, Chores chores, Task *task, void *state);

static inline TypeList type_list_copy(Arena *arena, TypeList list) {
    return (TypeList){ARENA_COPY(arena, ValueType, list.items, list.count), list.count};
}

#endif
