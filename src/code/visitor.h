// Edits code at rest one instruction at a time. A visitor sees each instruction that it wants as a
// site, and may put code before it, after it or in its place:
//
//     EMIT(site_after(site), OP(I64_EXTEND_I32_U));
#ifndef CODE_VISITOR_H
#define CODE_VISITOR_H

#include "code/entities.h"
#include "code/splice.h"

typedef struct Site {
    const Module *module;
    void *state; // The pass's, which all workers share.
    Worker *worker;
    FunctionId function; // NO_INDEX in a constant expression.
    Instruction instruction;
    uint32_t start; // The instruction's offsets in the original code.
    uint32_t end;
    Splice splice;

    // The rest is the walk's own.
    uint32_t local_count; // With the parameters, and without scratch locals.
    TypeList local_types; // Once asked for.
    VECTOR(ValueType) scratch_types;
    IndexVector scratch_roles;
    IndexVector tops;    // For each operand on the stack, the last offset at which it was on top.
    IndexVector spilled; // The locals that hold operands of this instruction, the top one first.
} Site;

typedef void SiteVisitor(Site *site);

typedef struct SiteWalk {
    bool (*wants)(Opcode opcode);
    SiteVisitor *visit;
    void *state;
    // Code for an operand may run before the later operands are computed, which spares locals.
    bool edits_operands_early;
    bool keeps_labels; // No edit opens a construct, so the names of labels stay.
    bool is_in_order;  // One body after another, on the main worker.
    UseSet uses;       // Unless empty, code that has none of these is passed over.
    bool visits_entry; // As a `nop` that takes no room, before the first instruction of a body.
} SiteWalk;

// Visits every body, on the workers. Names of locals stay.
void sites_visit_bodies(Module *module, SiteWalk walk);

// On the main worker: one constant expression, or all that the module has.
void sites_visit_expression(Module *module, Code *code, SiteWalk walk);
void sites_visit_expressions(Module *module, SiteWalk walk);

// Each writer serves until the next is asked for. Code in one place runs in the order of asking.
CodeWriter *site_before(Site *site);
CodeWriter *site_instead(Site *site);
CodeWriter *site_after(Site *site);

// For code that replaces an operand of the instruction, which it finds on top of the stack. The
// last operand is at depth 0. Ask for deeper operands first, and before any other writer. The
// instruction must be one that `instruction_signature` describes without help.
CodeWriter *site_at_operand(Site *site, uint32_t depth);

// Where operands are not edited early, the local that holds one above that being edited.
static inline uint32_t site_spilled_operand(const Site *site, uint32_t depth) {
    return site->spilled.items[depth];
}

// A local that is free for use within what one writer is given.
uint32_t site_scratch_local(Site *site, ValueType type);

// Another one, even if the type is the same.
uint32_t site_second_scratch_local(Site *site, ValueType type);

ValueType site_local_type(Site *site, uint32_t local);

static inline bool site_is_last(const Site *site) {
    return site->end == site->splice.code->bytes.size;
}

#endif
