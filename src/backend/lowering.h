// The state that the stages of the back end share. In order, they are:
//
//   prepare.c    decides which block parameters travel on the operand stack
//   structure.c  lays the blocks out as a list of steps, inside nested constructs
//   stackify.c   reorders the steps so that values meet their uses on the stack, and adds a
//                `local.set` and `local.get` for those that do not
//   liveness.c   finds where in that list each such value is live
//   coalesce.c   joins block parameters and their arguments into webs, which share a local
//   moves.c      spells out the copies that are left on edges, and the branches
//   holding.c    keeps on the stack what only such a copy reads
//   polish.c     shortens neighbouring steps
//   colour.c     gives each web a local; polish.c then drops the zeros that are there anyway
//   abandon.c    leaves out each `drop` that a later trap or return makes needless
//   emit.c       encodes
//   retrace.c    tells where the code came from, if that is wanted
#ifndef BACKEND_LOWERING_H
#define BACKEND_LOWERING_H

#include "ir/cfg.h"

typedef uint32_t ConstructId;

// What needs a local: a value, or a variable, numbered after the values. Once they are coalesced,
// one member of each web stands for it.
typedef uint32_t RegisterId;

enum { FUNCTION_CONSTRUCT = 0 };

typedef struct Construct {
    // `block`, `loop`, `if`, `try` or `try_table`; or `br_table`, for the place around one where
    // blocks go if its edges turn out to need copies.
    Opcode opcode;
    BlockType type;
    BlockId block;      // Whose terminator it is; for a loop, the header.
    bool is_inverted;   // An `if` whose first arm runs on zero.
    uint8_t first_edge; // Of an `if`: the edge that its first arm takes.
    bool is_targeted;
    union {
        uint32_t back_edges_left; // While structuring.
        uint32_t open_step;       // While stackifying.
        uint32_t depth;           // While emitting.
    };
} Construct;

typedef enum StepKind {
    // The subject is a block.
    STEP_START,
    STEP_RESUME, // What follows, up to the next start, runs straight after the block's terminator.
    STEP_JUMP,   // Takes one of its edges, by a `br` or by falling through.
    STEP_BRANCH, // Its terminator: a `br_if` along one edge, a `br_table`, `br_on_*` or `resume`.

    // The subject is a construct.
    STEP_OPEN,
    STEP_ELSE,
    STEP_CATCH,
    STEP_END,
    STEP_BR,    // This and the next replace jumps and conditional branches, from moves.c on.
    STEP_BR_IF, // With `is_inverted`.

    STEP_NODE,   // The subject is a value.
    STEP_OPCODE, // The subject is an Opcode that has no immediates.

    // The subject is a virtual register.
    STEP_GET,
    STEP_SET,
    STEP_TEE,
} StepKind;

typedef struct Step {
    uint8_t kind;
    uint8_t edge; // Of a jump or a `br_if`.
    bool falls_through;
    bool is_inverted;
    uint32_t subject;
} Step;

typedef VECTOR(Step) StepVector;

// The subject if `is_wanted`, and otherwise zero. Kinds follow each other unpredictably, so a scan
// that indexes with this is faster than one that branches.
static inline uint32_t subject_if(Step step, bool is_wanted) {
    return step.subject & (0 - (uint32_t)is_wanted);
}

// A copy made just before a terminator, on behalf of edges that it dominates.
typedef struct Preload {
    RegisterId destination;
    ValueId source;
    struct Preload *next;
} Preload;

// What the back end knows of a block.
typedef struct Placement {
    // These parameters arrive on the operand stack, and the others in locals.
    uint32_t first_stacked;
    uint32_t stacked_count;

    ConstructId label;        // What a forward branch to it names.
    ConstructId loop;         // What a backward branch to it names.
    ConstructId scope;        // The `try` that it ends in.
    ConstructId *edge_labels; // For its `br_table`.
    bool has_room[2];         // Whether copies on an edge need no construct of their own.
    uint32_t rank;            // In the layout.
    uint32_t body_end;        // The rank after the body of its `try`.
    uint32_t terminator_step;
    Preload *preloads;
} Placement;

// The steps from `start` up to `end`, in which a virtual register is live. See backend/ranges.h.
typedef uint32_t RangeId;

typedef struct Range {
    uint32_t start;
    uint32_t end;
    RangeId next; // Of the same virtual register, in no order.
    RangeId children[2];
} Range;

typedef struct VirtualRegister {
    ValueType type;    // TYPE_NONE if it needs no local.
    ValueType widest;  // Its local may have any type from that up to this.
    RegisterId parent; // Towards the one that stands for its web.
    RangeId ranges;
    RangeId tree; // The same ranges, once they have been searched.
    uint32_t range_count;
    uint32_t parameter; // The function parameter whose local it must have, or NO_INDEX.
    uint32_t local;
    bool needs_null_checks; // Its local is nullable, and its uses are not.
} VirtualRegister;

typedef struct Lowering {
    Graph *graph;
    Arena *arena;
    bool shortens_constants;
    bool has_fast_loops;
    Placement *placements; // By block.
    BlockVector layout;
    VECTOR(Construct) constructs;
    StepVector steps;

    uint32_t *start_steps; // By rank, and one more for the end.
    VirtualRegister *vregs;
    uint32_t vreg_count;
    IndexVector
        held; // The virtual registers that need a local, in the order in which they are written.
    VECTOR(Range) ranges;

    uint32_t most_waiting;      // Values on the stack across a call.
    VECTOR(ValueType) locals;   // After the parameters.
    IndexVector write_origins;  // Of each write of a watched local, from the last.
    IndexVector branch_origins; // If traced: of each STEP_BR and STEP_BR_IF, in order.
} Lowering;

typedef struct LiveWalk LiveWalk;

void lowering_prepare(Lowering *lowering);
void lowering_structure(Lowering *lowering);
void lowering_stackify(Lowering *lowering);
LiveWalk *lowering_find_ranges(Lowering *lowering);
void lowering_coalesce(Lowering *lowering, LiveWalk *walk);
void lowering_spell_moves(Lowering *lowering);
void lowering_hold_copied_values(Lowering *lowering, const uint32_t *reads); // Reads by web.
void lowering_polish(Lowering *lowering);
void lowering_colour(Lowering *lowering);
void lowering_drop_initial_zeros(Lowering *lowering);
void lowering_abandon_dropped_values(Lowering *lowering);
Code lowering_emit(Lowering *lowering, Arena *arena);

// `offsets` says where each step starts in the code, and then where the last `end` does.
const Provenance *lowering_provenance(const Lowering *lowering, const uint32_t *offsets,
                                      Arena *arena);
InnerNames lowering_local_names(const Lowering *lowering, Arena *arena);

static inline ConstructId lowering_add_construct(Lowering *lowering, Opcode opcode, BlockId block) {
    VECTOR_PUSH(lowering->arena, lowering->constructs,
                (Construct){.opcode = opcode, .block = block});
    return lowering->constructs.count - 1;
}

static inline Construct *lowering_construct(const Lowering *lowering, ConstructId construct) {
    return &lowering->constructs.items[construct];
}

static inline const Edge *step_edge(const Lowering *lowering, Step step) {
    return &graph_block(lowering->graph, step.subject)->edges[step.edge];
}

// The construct that a branch along the edge names.
static inline ConstructId edge_label(const Lowering *lowering, const Edge *edge) {
    const Graph *const graph = lowering->graph;
    const Placement *const target = &lowering->placements[edge->to];
    return graph_block(graph, edge->to)->position <= graph_block(graph, edge->from)->position
               ? target->loop
               : target->label;
}

// Whether what the edge needs is better made on the edge itself, than in `block` on every turn of a
// loop.
static inline bool edge_leaves_fast_loop(const Lowering *lowering, BlockId block,
                                         const Edge *edge) {
    const Graph *const graph = lowering->graph;
    return lowering->has_fast_loops &&
           !loop_contains(graph, graph_block(graph, block)->loop, edge->to);
}

// The origin of an instruction that takes this edge of the block when its condition holds.
static inline Origin branch_origin(const Lowering *lowering, BlockId block, uint8_t edge) {
    const Graph *const graph = lowering->graph;
    const Origin origin = graph_origin(graph, graph_block(graph, block)->terminator);
    return edge == 0 ? origin : origin_inverse(origin);
}

static inline bool parameter_is_stacked(const Placement *placement, uint32_t index) {
    return index - placement->first_stacked < placement->stacked_count;
}

static inline bool has_parameters_in_locals(const Lowering *lowering, BlockId block) {
    return graph_block(lowering->graph, block)->parameters.count >
           lowering->placements[block].stacked_count;
}

static inline RegisterId vreg_of_variable(const Lowering *lowering, VariableId variable) {
    return lowering->graph->nodes.count + variable;
}

// The virtual register that stands for the web of this one.
static inline RegisterId vreg_web(const Lowering *lowering, RegisterId vreg) {
    VirtualRegister *const vregs = lowering->vregs;
    do {
        vreg = vregs[vreg].parent = vregs[vregs[vreg].parent].parent;
    } while (vregs[vreg].parent != vreg);
    return vreg;
}

// The block type that yields what the block takes on the stack; NO_INDEX if the module has none.
BlockType stacked_block_type(const Lowering *lowering, BlockId block);

#endif
