// Go's calling convention, and the stages of `--assume-go`.
//
// A Go function takes the number of the place at which to start, and returns whether the stack is
// unwinding. Its arguments and its return address are on a stack in memory. A *PC* is the
// function's slot in the table, shifted left by 16, plus the number of a place. To switch
// goroutines every function returns 1, and a loop in the runtime then calls the PC that is on top
// of the other stack.
//
// Go's assembler cuts a body into *segments*, after each call and each basic block. One `br_table`
// leads to them all, and every jump goes through it:
//
//     (block $unwind (loop $jump
//       (block $1 (block $0 (br_table $0 $0 $1 (local.get $place)))
//         SEGMENT 0)
//       SEGMENT 1))
//
//   parse.c    finds the segments of a body, and its jumps and calls
//   callees.c  learns from all the calls of a function how it comes back
//   layout.c   finds the resume points and the loops
//   emit.c     writes the body anew
#ifndef PASSES_GO_GO_H
#define PASSES_GO_GO_H

#include "code/emit.h"
#include "wasm/module.h"

enum {
    GO_PLACE_BITS = 16,
    GO_FIRST_SLOT = 4096,
    GO_ADDRESS_SIZE = 8,
    GO_PLACE_LOCAL = 0,
    GO_STACK_LOCAL = 1, // A copy of the next, which is read again after every call.
    GO_STACK_GLOBAL = 0,
};

#define GO_I32(value) ((Instruction){.opcode = OP_I32_CONST, .bits = (value)})
#define GO_LOAD_STACK OP_WITH(GLOBAL_GET, GO_STACK_GLOBAL), SET(GO_STACK_LOCAL)
#define GO_SET_STACK TEE(GO_STACK_LOCAL), OP_WITH(GLOBAL_SET, GO_STACK_GLOBAL)
// A return address is pushed by these two, with the address between them.
#define GO_BEGIN_PUSH                                                                              \
    GET(GO_STACK_LOCAL), GO_I32(GO_ADDRESS_SIZE), OP(I32_SUB), GO_SET_STACK, GET(GO_STACK_LOCAL)
#define GO_END_PUSH ((Instruction){.opcode = OP_I64_STORE, .access = {.alignment = 3}})

static inline uint32_t go_place_of(uint64_t pc) {
    return (uint32_t)pc & ((1U << GO_PLACE_BITS) - 1);
}

// Parsing

typedef uint32_t SegmentId;

#define NO_SEGMENT NO_INDEX

typedef enum SiteKind {
    SITE_JUMP,
    SITE_CALL,        // It pushes a return address, and unwinds if the callee does.
    SITE_NIL_CHECK,   // Such a call of `sigpanic`, which never comes back.
    SITE_STACK_CHECK, // Such a call of `morestack`, which comes back only by resuming.
    SITE_FINAL_CALL,  // It pushes a return address, and traps if the callee unwinds.
    SITE_RELOAD,      // Of the stack pointer, after a call that cannot have moved the stack.
} SiteKind;

// A stretch of a segment that is not copied as it is.
typedef struct Site {
    SiteKind kind;
    uint32_t start;
    uint32_t end;
    uint32_t depth;    // How many of the segment's own constructs are around it.
    SegmentId target;  // Of a jump, or of the return address.
    FunctionId callee; // NO_INDEX if the call is indirect.
    uint32_t call_end; // The offset after the call instruction.
    uint64_t return_address;
} Site;

typedef struct Segment {
    uint32_t start; // After any `nop`.
    uint32_t end;
    uint32_t first_site; // Its last is the one before the next segment's first.
    uint32_t first_place;
    bool ends_flow; // By a `return` or an `unreachable`.
    bool is_named;  // Some constant, besides the return addresses, looks like a PC in it.
} Segment;

typedef struct GoBody {
    const Code *code;
    uint32_t locals_end; // The offset after their declarations.
    uint32_t segment_count;
    Segment *segments; // One more than that, for its `first_site`.
    VECTOR(Site) sites;
    // It switches stacks, starts unwinding, calls the host or ends in a call of another function.
    bool leaves_otherwise;
} GoBody;

static inline bool go_site_calls(const Site *site) {
    return site->kind != SITE_JUMP && site->kind != SITE_RELOAD;
}

bool go_has_signature(const Module *module, FunctionId function);

// Whether the body starts by reading the stack pointer, as all do that Go's assembler wrote.
bool go_has_prologue(const Code *code, Failure *failure);

// Returns false unless the function, which is in that slot, has just the shape that Go gives it.
bool go_parse(const Module *module, FunctionId function, uint32_t slot, Arena *arena, GoBody *body);

// Callees

typedef struct Callee {
    bool never_returns;  // Nor is its caller resumed after the call.
    bool never_suspends; // If it unwinds then it has panicked, and likewise.
    bool takes_address;  // Callers pass their return address for a place, and it pushes that.
} Callee;

// Both are by function. Those whose slot is NO_INDEX do not follow the convention. Returns NULL
// unless most of the others have Go's shape: too many calls would go unseen.
const Callee *go_survey_callees(const Module *module, const uint32_t *slots, Arena *arena);

// Whether the code after the call can run at all, and whether a goroutine can be resumed at its
// return address.
bool go_call_returns(const Callee *callees, const Site *call);
bool go_call_resumes(const Callee *callees, const Site *call);

// Layout

// Where a segment goes. Each loop is a stretch of the order, which starts with its header.
typedef struct Placement {
    uint32_t position; // NO_INDEX if it can never run.
    uint32_t size;     // The length of the loop that it heads, or else 1.
    SegmentId parent;  // The header of the innermost other loop around it, or NO_SEGMENT.
    bool is_header;
    bool is_entry; // The function's dispatch must lead there.
    bool falls_through;
} Placement;

typedef struct Layout {
    Placement *placements; // By segment.
    IndexVector order;
    bool has_side_jumps;
} Layout;

Layout go_lay_out(const GoBody *body, const Callee *callees, Arena *arena);

// Whether no branch can do for a jump, because it leads into the middle of a loop. It then goes
// through the function's dispatch, as it did.
bool go_is_side_jump(const Layout *layout, SegmentId from, SegmentId to);

// Emission

void go_emit(const GoBody *body, const Layout *layout, const Callee *callees, FunctionId function,
             CodeWriter *writer);

#endif
