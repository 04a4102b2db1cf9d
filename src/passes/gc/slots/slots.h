// A *slot* is a declared place for a value: a field, a global, a parameter or a result. One survey
// of the module finds what each slot is supplied with, and whether anything observable depends on
// it. The stages:
//
//   numbering.c   gives out the slots, and says what the outside and the hierarchy require
//   survey.c      turns bodies and initializers into supplies and clauses, on the workers
//   supplies.c    joins the supplies, and so finds the constant slots
//   horn_solver.c finds the least set of facts that satisfies the clauses
//   reshape.c     declares the new types, signatures and globals
//   rewrite.c     makes bodies and initializers fit them
#ifndef PASSES_GC_SLOTS_SLOTS_H
#define PASSES_GC_SLOTS_SLOTS_H

#include "analysis/contents/lattice.h"
#include "ir/graph.h"
#include "passes/pass.h"
#include "support/bits.h"
#include "types/public_types.h"

typedef uint32_t SlotId;

// It stands for any place that the pass leaves alone, and is always read and kept.
enum { NO_SLOT = 0 };

// What may turn out to be true of a slot. A function has a slot too, which is *read* if a reference
// to it matters and *kept* if it may run; and so has a signature, which is kept if it is called.
typedef enum Aspect {
    READ,       // Something that matters takes a value from it.
    KEPT,       // What is supplied to it matters.
    KEPT_BELOW, // A field is kept in this type or in some subtype.
    ASPECT_COUNT,
} Aspect;

// An aspect of a slot. The numbers past those are private to each Survey.
typedef uint32_t Fact;

enum { ALWAYS = 0 };

static inline Fact fact_about(SlotId slot, Aspect aspect) {
    return slot == NO_SLOT ? ALWAYS : slot * ASPECT_COUNT + aspect;
}

// If the first two hold, so does the third.
typedef struct Clause {
    Fact given;
    Fact also;
    Fact then;
} Clause;

typedef VECTOR(Clause) Clauses;

typedef struct Supply {
    Contents contents;
    SlotId slot;
    bool is_store; // Into an existing object, which may have any subtype.
} Supply;

// An instruction that could go if the slot that it looks at had this type.
typedef struct Check {
    SlotId slot;
    ValueType type;
    uint32_t size;
} Check;

// All that is kept of one body, or of the rest of the module.
typedef struct Survey {
    Clauses clauses; // Those of a body count only if it may run.
    VECTOR(Supply) supplies;
    VECTOR(Check) checks;
    IndexVector cleared; // Struct types that are made with default fields.
    IndexVector exposed; // Heap types whose functions the outside calls.
    uint32_t private_fact_count;
} Survey;

typedef struct Slot {
    Contents contents; // All that a read may see, as far as the types of the supplies tell.
    Contents stored;   // Of a field: what is stored through this type or a supertype.
    uint32_t position; // Among the fields of the new type, if it is kept.
    uint32_t saving;   // The bytes of the checks that its contents decide.
    bool is_written;   // Of a field.
} Slot;

typedef struct Slots {
    Module *module;
    const Module *old; // The module as it was, for lifting. It is the same until something changes.
    const PassOptions *options;
    Arena *arena;
    Hierarchy hierarchy;
    PublicTypes public_types;
    BitSet exposed_heaps;    // By `heap_number`.
    BitSet direct_functions; // Those that are only ever called by name.
    BitSet intrinsics;       // The imports that are `call.without.effects`.

    Slot *items;
    uint32_t count;
    SlotId *of_type;     // By canonical type: the signature's own slot, or the first field.
    SlotId *of_family;   // By canonical signature: the parameters, then the result.
    SlotId *of_function; // By function: likewise. Those of its family, unless it is direct.
    SlotId first_function;
    SlotId first_global;

    Survey outside;
    Survey *bodies; // By function.
    BitSet facts;   // Those that hold.
    BitSet changed[ENTITY_SPACE_COUNT];
} Slots;

static inline TypeId slots_canonical(const Slots *slots, TypeId type) {
    return slots->old->types.items[type].canonical;
}

static inline SlotId field_slot(const Slots *slots, TypeId type, uint64_t field) {
    return slots->of_type[slots_canonical(slots, type)] + (uint32_t)field;
}

// The slots of a call, or of a function from the inside.
typedef struct Interface {
    SlotId parameters;
    uint32_t parameter_count;
    SlotId result; // NO_SLOT unless there is exactly one.
} Interface;

static inline Interface interface_at(SlotId first, const DefinedType *type) {
    const uint32_t count = type->parameters.count;
    return (Interface){first, count, type->results.count == 1 ? first + count : NO_SLOT};
}

static inline Interface function_interface(const Slots *slots, FunctionId function) {
    return interface_at(slots->of_function[function], module_function_type(slots->old, function));
}

static inline Interface signature_interface(const Slots *slots, TypeId type) {
    return interface_at(slots->of_family[slots_canonical(slots, type)],
                        &slots->old->types.items[type]);
}

static inline bool node_is_direct_call(const Node *node) {
    return node->opcode == OP_CALL || node->opcode == OP_RETURN_CALL;
}

static inline Interface call_interface(const Slots *slots, const Node *call) {
    return node_is_direct_call(call) ? function_interface(slots, call->index)
                                     : signature_interface(slots, call->index);
}

// An access counts for the type of its reference, which may be narrower than the one that it names.
static inline TypeId accessed_type(const Graph *graph, const Node *access) {
    const ValueType type = graph_node(graph, access->operands[0])->type;
    return type_names_id(type) ? type_heap(type) : access->index;
}

static inline bool slot_is_constant(const Slots *slots, SlotId slot) {
    return contents_are_single(slots->items[slot].contents);
}

static inline bool slot_is_kept(const Slots *slots, SlotId slot) {
    return bit_set_has(slots->facts, fact_about(slot, KEPT));
}

// Adds a clause about the whole module.
static inline void slots_imply(Slots *slots, Fact given, Fact then) {
    VECTOR_PUSH(slots->arena, slots->outside.clauses, (Clause){given, ALWAYS, then});
}

void slots_number(Slots *slots);

// From now on the outside may call the functions of these heap types.
void slots_expose_signatures(Slots *slots, IndexVector heaps);

void slots_survey_initializers(Slots *slots);
void slots_survey_body(const Slots *slots, FunctionId function, Worker *worker, Arena *arena);

void slots_add_supply(const Slots *slots, Supply supply);
void slots_join_supplies(Slots *slots);

void slots_solve(Slots *slots);

// Edits the declarations of `module`, and fills in `changed`. Returns whether the types need
// regrouping.
bool slots_reshape(Slots *slots);

// Whether the code has to be rewritten for what has changed.
bool slots_affect(const Slots *slots, const Code *code);

Code slots_rewrite_expression(const Slots *slots, const Code *code, Arena *scratch);

// Takes a graph of the old module, and makes it one of the new.
void slots_rewrite_body(const Slots *slots, Graph *graph);

#endif
