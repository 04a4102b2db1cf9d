// A function body in SSA form: a control-flow graph whose blocks take parameters for phis.
//
// Locals, `drop`, `tee` and labels do not exist here. A node is one WebAssembly instruction and
// names the value that it yields. Constants belong to no block, and equal ones are one node.
//
// A local that SSA cannot describe stays a *variable*, read and written by `local.get` and
// `local.set` nodes: see ir/promote.h.
//
// Edits are cheap and loose: a pass forwards a value to its replacement, or redirects an edge, and
// leaves the rest to `graph_tidy`. Ids outlive growth of the graph; pointers to nodes and blocks
// do not.
#ifndef IR_GRAPH_H
#define IR_GRAPH_H

#include "ir/frame.h"
#include "ir/trace.h"

typedef uint32_t ValueId;
typedef uint32_t BlockId;
typedef uint32_t LoopId;
typedef uint32_t ScopeId;
typedef uint32_t VariableId;

#define NO_VALUE NO_INDEX
#define NO_BLOCK NO_INDEX

enum { ENTRY_BLOCK = 0, EXIT_BLOCK = 1, ROOT_SCOPE = 0, NO_LOOP = 0 };

typedef VECTOR(ValueId) ValueVector;
typedef VECTOR(BlockId) BlockVector;

// The immediates are those of Instruction, but for these:
//   parameter                 index: its place among the parameters of its block
//   projection                index: which result; a tuple has at most one node for each
//   forward                   index: the value that replaces it
//   local.get, local.set      index: a VariableId
//   br_table                  cases: `index` edge numbers, the last being the default
//   try, try_table, rethrow   index: a ScopeId
//   resume                    resume.clauses: its place among the `resume_clauses` of the graph
typedef struct Node {
    uint16_t opcode;
    uint16_t operand_count;
    union {
        uint32_t index;
        MemoryAccess access;
        ValueType named_type;
    };
    union {
        uint64_t bits;
        uint64_t offset;
        uint64_t second;
        const uint8_t *bytes;
        uint32_t *cases;
        Resumption resume;
    };
    ValueId *operands;
    ValueType type; // What validation derives for the result, or a supertype of it.
    BlockId block;  // NO_BLOCK for a constant.
} Node;

typedef struct Edge {
    BlockId from;
    BlockId to;
    ValueId *arguments; // One for each parameter of `to`; NULL if the terminator supplies them.
} Edge;

typedef enum BlockKind {
    BLOCK_PLAIN,
    BLOCK_ENTRY, // Its parameters are the function's.
    BLOCK_EXIT,  // Its parameters are the function's results. It is empty, and alone in returning.
    // The target of one edge of a `try`, a `br_on_*` or a `resume`, and of no other. The
    // instruction supplies its parameters, such as an exception's payload, or a reference with a
    // refined type.
    BLOCK_LANDING,
} BlockKind;

// The edges of each terminator:
//   br               the target
//   br_if            when the condition is not zero; when it is
//   br_table         each distinct target
//   br_on_*          when it branches; when it does not
//   try, try_table   the body; then the handler of each clause
//   resume           the handler of each clause that has a label; then when it returns
// All others have none. No terminator with edges has effects: a `barrier` before a `resume` has its
// effects, and a null check before a `br_on_*` the trap on its descriptor.
typedef struct Block {
    ValueVector parameters;
    ValueVector nodes; // In order, without the terminator.
    Edge *edges;
    uint32_t edge_count;
    ValueId terminator;
    ScopeId scope;
    BlockKind kind;

    // The rest is set by `cfg_analyze`.
    Edge **incoming; // By the position of their source.
    uint32_t incoming_count;
    uint32_t position;  // In the graph's order; NO_INDEX if unreachable.
    BlockId dominator;  // The immediate one; NO_BLOCK for the entry.
    BlockId shortcut;   // A further dominator, for searching upwards in logarithmic time.
    uint32_t depth;     // In the dominator tree.
    uint32_t tree_rank; // In a preorder walk of that tree.
    uint32_t tree_size;
    LoopId loop; // The innermost one around it.
} Block;

// Loops form a tree, whose root is NO_LOOP. Each is a stretch of the order, which holds every block
// from which its header can be reached again, by an exception too, and may hold others.
typedef struct Loop {
    BlockId header; // Its first block.
    uint32_t end;   // The position of its last.
    LoopId parent;
} Loop;

typedef enum ScopeKind {
    SCOPE_FUNCTION,
    SCOPE_TRY,   // The body of a `try` or `try_table`.
    SCOPE_CATCH, // The body of a legacy catch, which its `rethrow` never leaves.
} ScopeKind;

// Scopes form a tree. One is entered only through its landing block, and left by any edge.
//
// An exception has no edge from the place where it is thrown: a handler hangs off the `try` itself.
// So it sees the values from before the `try` and none from inside, and whatever is live in a
// handler is live throughout the body.
typedef struct Scope {
    ScopeKind kind;
    ScopeId parent;
    // The SCOPE_TRY that is next to see what is thrown here and not caught, or ROOT_SCOPE. Only
    // `delegate` makes this skip one.
    ScopeId unwinds_to;
    BlockId owner;        // The block that ends in the `try`. Set by `cfg_analyze`.
    CatchClause *clauses; // One for each handler edge of the owner; their labels mean nothing.
    bool delegates;
} Scope;

typedef VECTOR(ResumeClause) ResumeClauses;

typedef struct Graph {
    const Module *module;
    FunctionId function;
    Arena *arena;     // Holds the graph.
    Arena *temporary; // For side tables; whoever marks it releases it.

    VECTOR(Node) nodes;
    VECTOR(Block) blocks;
    VECTOR(Scope) scopes;
    VECTOR(ResumeClauses) resume_clauses; // Their labels mean nothing.
    // Their types. The first ones start as the function's parameters, and the others as zero.
    VECTOR(ValueType) variables;
    HashTable constants;

    // Every edge goes forward in this order, or back to a block that dominates its source. It
    // starts as the order of the input, with the exit last, and breaks ties in the back end.
    BlockVector order;
    VECTOR(Edge *) incoming; // Room for the lists of all the blocks.
    VECTOR(Loop) loops;
    BlockVector preorder; // The same blocks by `tree_rank`; forward edges go forward here too.
    bool cfg_is_stale;    // Set by whoever changes an edge.

    // How often each value is an operand or argument: exact after `graph_tidy`, a guide after
    // edits.
    IndexVector use_counts;

    size_t input_size; // In bytes, with all that was inlined.
    FrameSurvey frame;
    // The frame came out too large once, so nothing is to be done that takes a local.
    bool is_thrifty;

    bool may_drop_traps;
    bool drops_removable_calls;   // See `call_is_removable`.
    const Traits *callee_effects; // By function; NULL if any call may do anything.
    Trace trace;
} Graph;

// A graph with an entry and an exit block, both with their parameters, and nothing in its order.
// It has room for about `size` bytes of code.
Graph *graph_create(const Module *module, FunctionId function, uint32_t size, Arena *arena,
                    Arena *temporary);

static inline Node *graph_node(const Graph *graph, ValueId value) {
    return &graph->nodes.items[value];
}

static inline Block *graph_block(const Graph *graph, BlockId block) {
    return &graph->blocks.items[block];
}

// By its position in `order`.
static inline Block *graph_block_at(const Graph *graph, uint32_t position) {
    return graph_block(graph, graph->order.items[position]);
}

static inline Node *graph_terminator(const Graph *graph, BlockId block) {
    return graph_node(graph, graph_block(graph, block)->terminator);
}

static inline uint32_t graph_use_count(const Graph *graph, ValueId value) {
    return graph->use_counts.items[value];
}

static inline bool node_is_constant(const Node *node) {
    return node->block == NO_BLOCK;
}

static inline Traits node_traits(const Node *node) {
    return instruction_table[node->opcode].traits;
}

static inline Instruction node_instruction(const Node *node) {
    return (Instruction){.opcode = node->opcode, .index = node->index, .bits = node->bits};
}

// Whether they are one instruction on the same operands.
static inline bool nodes_are_equal(const Node *a, const Node *b) {
    if (a->opcode != b->opcode || a->index != b->index || a->bits != b->bits ||
        a->type != b->type) {
        return false;
    }
    for (uint32_t i = 0; i < a->operand_count; i++) {
        if (a->operands[i] != b->operands[i]) {
            return (node_traits(a) & COMMUTES) != 0 && a->operands[0] == b->operands[1] &&
                   a->operands[1] == b->operands[0];
        }
    }
    return true;
}

static inline bool node_opens_scope(const Node *node) {
    return node->opcode == OP_TRY || node->opcode == OP_TRY_TABLE;
}

static inline bool node_branches_on_reference(const Node *node) {
    return opcode_is(node->opcode, FAMILY_REFERENCE_BRANCH);
}

// Whether the type of its reference, and nothing else, can decide such a branch.
static inline bool node_branches_on_type(const Node *node) {
    return node_branches_on_reference(node) && !opcode_takes_descriptor(node->opcode);
}

static inline bool node_is_cast(const Node *node) {
    return opcode_is(node->opcode, FAMILY_CAST);
}

// Tail calls are calls too.
static inline bool node_is_call(const Node *node) {
    return opcode_calls(node->opcode);
}

static inline bool node_is_tail_call(const Node *node) {
    return node_is_call(node) && (node_traits(node) & ENDS_FLOW) != 0;
}

// Whether a local costs more than the few bytes that it might save.
static inline bool graph_spares_locals(const Graph *graph) {
    return graph->is_thrifty || frame_recurs(graph->frame);
}

static inline bool graph_is_traced(const Graph *graph) {
    return graph->trace.provenance != NULL;
}

static inline Origin graph_origin(const Graph *graph, ValueId value) {
    return trace_lookup(&graph->trace.origins, value);
}

static inline void graph_set_origin(Graph *graph, ValueId value, Origin origin) {
    if (graph_is_traced(graph)) {
        *trace_entry(&graph->trace.origins, value, graph->arena) = origin;
    }
}

// Gives an origin to the nodes from `first` on, which have just been made. They have none
// otherwise, unless they come to replace a node that has.
static inline void graph_attribute(Graph *graph, ValueId first, Origin origin) {
    for (ValueId value = first; graph_is_traced(graph) && value < graph->nodes.count; value++) {
        const bool is_shared = node_is_constant(graph_node(graph, value));
        graph_set_origin(graph, value, is_shared ? NO_ORIGIN : origin);
    }
}

// Notes that a variable holds the value, for the sake of its name.
static inline void graph_note_variable(Graph *graph, ValueId value, VariableId variable) {
    if (graph->trace.local_names.count != 0 && trace_lookup(&graph->trace.locals, value) == 0) {
        *trace_entry(&graph->trace.locals, value, graph->arena) = variable + 1;
    }
}

// The type of the reference that a `catch_ref` gives. Without GC there is no narrower one.
static inline ValueType caught_exception_type(const Module *module) {
    return type_reference(HEAP_EXN, (module->used_features & FEATURE_GC) == 0);
}

// Whether the constant is what a local of its type starts as.
bool constant_is_default(const Node *node);

// Pointers to nodes stay valid over the next `count` additions.
static inline void graph_reserve_nodes(Graph *graph, uint32_t count) {
    VECTOR_RESERVE(graph->arena, graph->nodes, count);
    VECTOR_RESERVE(graph->arena, graph->use_counts, count);
}

// Makes a node for `block`, copying the operands. The caller lists it there.
static inline ValueId graph_add_node(Graph *graph, BlockId block, Instruction instruction,
                                     ValueType type, const ValueId *operands, uint32_t count) {
    ValueId *const copy = ARENA_ARRAY(graph->arena, ValueId, count);
    for (uint32_t i = 0; i < count; i++) {
        copy[i] = operands[i];
    }
    graph_reserve_nodes(graph, 1);
    graph->use_counts.items[graph->use_counts.count++] = 0;
    graph->nodes.items[graph->nodes.count] = (Node){.opcode = (uint16_t)instruction.opcode,
                                                    .operand_count = (uint16_t)count,
                                                    .index = instruction.index,
                                                    .bits = instruction.bits,
                                                    .operands = copy,
                                                    .type = type,
                                                    .block = block};
    return graph->nodes.count++;
}

// Makes a node and lists it last in `block`.
ValueId graph_append(Graph *graph, BlockId block, Instruction instruction, ValueType type,
                     const ValueId *operands, uint32_t count);

// The node of a `const`, `ref.null` or `ref.func` instruction.
ValueId graph_constant(Graph *graph, Instruction instruction);

// A scalar constant; bits beyond the width of the type are ignored.
ValueId graph_number(Graph *graph, ValueType type, uint64_t bits);

// Zero or null.
ValueId graph_default_value(Graph *graph, ValueType type);

// The caller lists it in the order and terminates it.
BlockId graph_add_block(Graph *graph, BlockKind kind, ScopeId scope);

// The caller extends the arguments of the incoming edges.
ValueId graph_add_parameter(Graph *graph, BlockId block, ValueType type);

// Gives a block its terminator, in place of any that it had. The caller fills in the targets and
// arguments of the edges.
Edge *graph_terminate(Graph *graph, BlockId block, Instruction instruction, const ValueId *operands,
                      uint32_t operand_count, uint32_t edge_count);

// Ends the block with a `br` along a copy of `edge`.
void graph_terminate_with_jump(Graph *graph, BlockId block, Edge edge);

// Exchanges the targets of a `br_if`. The caller inverts the condition.
void graph_swap_edges(Graph *graph, BlockId block);

// Makes every use of `value` a use of `replacement`, which dominates it and has its type or a
// subtype. The old node goes, with any effect that it had.
static inline void graph_forward(Graph *graph, ValueId value, ValueId replacement) {
    Node *const node = graph_node(graph, value);
    node->opcode = OP_FORWARD;
    node->operand_count = 0;
    node->index = replacement;
    graph->use_counts.items[replacement] += graph->use_counts.items[value];
    if (graph_is_traced(graph) && graph_origin(graph, replacement) == NO_ORIGIN &&
        replacement > value && !node_is_constant(graph_node(graph, replacement))) {
        graph_set_origin(graph, replacement, graph_origin(graph, value));
    }
}

ValueId graph_follow_forwards(Graph *graph, ValueId value);

// What `value` has become.
static inline ValueId graph_resolve(Graph *graph, ValueId value) {
    return graph_node(graph, value)->opcode == OP_FORWARD ? graph_follow_forwards(graph, value)
                                                          : value;
}

static inline void graph_resolve_operands(Graph *graph, const Node *node) {
    for (uint32_t i = 0; i < node->operand_count; i++) {
        node->operands[i] = graph_resolve(graph, node->operands[i]);
    }
}

// How many arguments the edge carries.
static inline uint32_t edge_argument_count(const Graph *graph, const Edge *edge) {
    return edge->arguments == NULL ? 0 : graph_block(graph, edge->to)->parameters.count;
}

#endif
