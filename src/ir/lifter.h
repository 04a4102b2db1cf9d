// The state of the lifter, which lift.c and lift_control.c share.
#ifndef IR_LIFTER_H
#define IR_LIFTER_H

#include "binary/decode.h"
#include "ir/lift.h"

// Where the cases of a `br_table` lead, when that is all that a loop's header does.
typedef struct DispatchTarget {
    uint32_t frame; // Counted from the outermost.
    const uint8_t *place;
} DispatchTarget;

typedef struct Dispatch {
    VariableId selector;
    uint32_t count; // With the default.
    DispatchTarget targets[];
} Dispatch;

// An open `block`, `loop`, `if`, `try` or `try_table`, or the function.
typedef struct Frame {
    Opcode opcode;
    BlockType type;
    uint32_t height;    // Of the operand stack, below the parameters.
    BlockId label;      // Where a branch goes; NO_BLOCK until one does.
    BlockId opener;     // Of an `if` or `try`: the block that ends in it.
    ValueId *arguments; // Of an `if`, for its second arm.
    ScopeId outside;
    ScopeId inside;
    BlockVector landings; // Those that lead to the label, to be placed just before it.
    VECTOR(Edge) handlers;
    VECTOR(CatchClause) clauses;
    BlockId table_source; // The last block whose `br_table` came here, and by which edge.
    uint32_t table_edge;
    const Dispatch *dispatch; // Of a loop, or NULL.
    const uint8_t *place;     // In the code. It tells this frame from later ones at its depth.
} Frame;

// The value that a variable is known to have in a run of blocks with no merge among them.
typedef struct Known {
    ValueId value;
    uint32_t run;
} Known;

// One body being read: the function's own, or one that is inlined.
typedef struct Activation {
    FunctionId function;
    Reader reader;
    OriginCursor origins;
    VariableId first_variable;
    uint32_t frame; // Its outermost.
    bool is_last;   // Its return is the function's, so its tail calls can stay so.
    // With handlers, any variable may have to stay one, and then each of its reads is better left a
    // read than replaced by the value last written.
    bool has_try;
    uint32_t saved_words; // See FrameSurvey.
} Activation;

typedef struct Lifter {
    Graph *graph;
    const Module *module;
    const LiftOptions *options;
    Activation active;
    VECTOR(Activation) callers;
    ValueVector stack;
    VECTOR(Frame) frames;
    ValueVector listed; // The nodes of the current block.
    BlockId block;      // NO_BLOCK in unreachable code.
    ScopeId scope;
    uint32_t loop_depth;
    uint32_t newest_loop;   // The frame of the last loop to open; it may have closed since.
    uint32_t skipped_depth; // Constructs opened in unreachable code.
    VECTOR(Known) known;    // By variable.
    uint32_t run;
    uint32_t most_waiting; // Values on the stack across a call of the function's own body.
    Origin origin;         // Of the instruction being lifted.
} Lifter;

static inline void push(Lifter *lifter, ValueId value) {
    VECTOR_PUSH(lifter->graph->temporary, lifter->stack, value);
}

static inline void push_all(Lifter *lifter, const ValueId *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        push(lifter, values[i]);
    }
}

// The values stay readable until the next push.
static inline const ValueId *pop_many(Lifter *lifter, uint32_t count) {
    lifter->stack.count -= count;
    return lifter->stack.items + lifter->stack.count;
}

static inline ValueId *copy_top(const Lifter *lifter, uint32_t count) {
    const ValueId *const top = lifter->stack.items + lifter->stack.count - count;
    return ARENA_COPY(lifter->graph->arena, ValueId, top, count);
}

static inline ValueId emit(Lifter *lifter, Instruction instruction, ValueType type,
                           const ValueId *operands, uint32_t count) {
    Graph *const graph = lifter->graph;
    const ValueId value = graph_add_node(graph, lifter->block, instruction, type, operands, count);
    VECTOR_PUSH(graph->temporary, lifter->listed, value);
    return value;
}

static inline Frame *frame_at(const Lifter *lifter, uint32_t depth) {
    return &lifter->frames.items[lifter->frames.count - 1 - depth];
}

// Makes the block current, and pushes its parameters.
void lifter_start_block(Lifter *lifter, BlockId block);

// Ends the current block; what follows is unreachable. Returns its edges to fill in.
Edge *lifter_terminate(Lifter *lifter, Instruction instruction, const ValueId *operands,
                       uint32_t operand_count, uint32_t edge_count);

// A `br` to the frame's label, unless the code is unreachable.
void lifter_jump(Lifter *lifter, Frame *frame);

Frame *lifter_open_frame(Lifter *lifter, const Instruction *instruction);

void lift_br_if(Lifter *lifter, uint32_t depth);
void lift_br_table(Lifter *lifter, const Instruction *instruction);
void lift_br_on(Lifter *lifter, Instruction instruction);
// Returns false, having only noted its clauses, if it has no label: then it is an ordinary node.
bool lift_resume(Lifter *lifter, Instruction *instruction);
void lift_loop(Lifter *lifter, const Instruction *instruction);
void lift_if(Lifter *lifter, const Instruction *instruction);
void lift_else(Lifter *lifter);
void lift_try(Lifter *lifter, const Instruction *instruction);
void lift_catch(Lifter *lifter, CatchClause clause);
void lift_end(Lifter *lifter);
void lift_delegate(Lifter *lifter, uint32_t depth);

#endif
