// The insides of the possible-contents analysis: a network of cells, joined by rules.
//
// A cell is a location, whose contents only grow. A rule watches one cell and runs whenever that
// changes. The rules of a body are grouped in regions, and start only when their region is found
// to be reached, so that dead code adds nothing. The stages:
//
//   network.c       makes the cells of the module's entities, and the ways to connect cells
//   initializers.c  evaluates the constant expressions
//   boundary.c      models the outside
//   collect.c       turns each body into rules, on the workers
//   solve.c         runs the rules to their fixed point
//   targets.c       finds what the targets of an indirect call let in, and whether there is only
//   one
#ifndef ANALYSIS_CONTENTS_NETWORK_H
#define ANALYSIS_CONTENTS_NETWORK_H

#include "analysis/possible_contents.h"
#include "analysis/tables.h"
#include "support/bits.h"

typedef struct Rule Rule;

// A *flag* is a cell that goes from none to many when something is found to happen.
typedef struct Cell {
    Contents contents;
    Rule *watchers;
    ValueType type; // Filters what arrives, unless it is TYPE_NONE.
    bool is_queued;
    bool is_fixed; // Nothing more will arrive.
} Cell;

// The cells of a function. Its results follow its parameters.
enum { FUNCTION_REFERENCE, FUNCTION_REACHED, FUNCTION_PARAMETERS };

// The cells of a tag.
enum { TAG_THROWN, TAG_PAYLOAD };

// The cells of a heap type, about the objects of exactly that type.
enum {
    HEAP_SEEN,     // A flag: the outside can read and write them, or call them.
    HEAP_FOREIGN,  // A flag: the outside can make them.
    HEAP_INSTANCE, // Fixed as the exact type; but for a signature, the functions in its cones.
    HEAP_CALLED,   // A flag: an indirect call reaches them.
    HEAP_MEMBERS,  // The fields, or the parameters and then the results.
};

typedef struct Region {
    Rule *rules; // Until it opens.
    bool is_open;
} Region;

// A call whose target is a value.
typedef struct Call {
    Cell *callee;
    Cell **arguments;
    Cell *admitted; // By argument: the part of it that some target lets in. Or NULL.
    Cell *results;
    uint32_t argument_count;
    uint32_t result_count;
    Cell targets;   // What is called; many if the outside may have made it.
    Cell *position; // Of a `call_indirect`; otherwise NULL.
    TableId table;
    ValueId value;
    FunctionId intrinsic; // The `call.without.effects` that it goes through, or NO_INDEX.
} Call;

typedef enum RuleKind {
    RULE_COPY,     // To `target`.
    RULE_SPREAD,   // Connects `index` cells, the `sources`, to those from `target` onwards.
    RULE_OPEN,     // Opens `region` when the source meets the Gate `index`.
    RULE_FOLD,     // Applies `opcode`, with the immediate `index`, to the source and any `other`.
    RULE_TEST,     // Whether the source has the type `index`.
    RULE_EXCLUDE,  // Copies what does not have the type `index`.
    RULE_NARROW,   // Copies what the cell `other` would let in.
    RULE_DESCRIBE, // Gives the descriptors of the source, which has the type `index`.
    RULE_READ,     // Connects field `index` of the source to `target`.
    RULE_WRITE,    // Connects `other` to field `index` of the source.
    RULE_CLEAR,    // An object of type `index` is made with default fields.
    RULE_PICK,     // Copies the entry of table `index` at the source.
    RULE_CALL,     // Connects `call` to the functions in the source.
    RULE_ADMIT,    // Tries the arguments of `call` on its targets.
    RULE_BLUR,     // Connects function `index` to its signature.
    RULE_GATHER,   // Connects the hub number `index` to the cells of its cone.
    RULE_TAKE_IN,  // The outside supplies `target`.
    RULE_ESCAPE,   // The outside gets the source; if `index` is set, it can look inside.
    RULE_SEEN,     // The flag HEAP_SEEN of type `index` is raised.
    RULE_FOREIGN,  // Likewise HEAP_FOREIGN.
} RuleKind;

typedef enum Gate { GATE_NONZERO, GATE_ZERO, GATE_ANY } Gate;

// No rule runs while its source is empty. One that is to run once has the cell `many` for a source.
struct Rule {
    Rule *next; // In its region, and then among the watchers of its source.
    Cell *source;
    union {
        Cell *target;
        Region *region;
        Call *call;
    };
    union {
        Cell *other;
        Cell **sources;
    };
    uint32_t index;
    uint16_t opcode;
    uint8_t kind;    // A RuleKind.
    bool is_swapped; // The source of a RULE_FOLD is its second operand.
};

// One cell of every type in a cone, behind a single cell. All that read or write through that cone
// share it, and it is built from the hubs of the subtypes, which keeps large hierarchies linear.
typedef struct Hub {
    Cell *cell;
    HeapType heap;
    uint32_t slot; // Which cell of each type.
    uint16_t depth;
    bool is_written;
} Hub;

typedef struct ValueCell {
    const Cell *cell;
    ValueId value;
    ValueType type;
    uint16_t opcode;
} ValueCell;

typedef struct Landing {
    const Region *region;
    BlockId block;
} Landing;

// All that is kept of a body.
typedef struct Summary {
    Region entry;
    VECTOR(ValueCell) values;
    VECTOR(Call *) calls;
    VECTOR(Landing) landings;
    bool traps_on_entry; // Only looked for if traps never happen.
} Summary;

// Functions, ordered by the rank of their types.
typedef struct Candidates {
    FunctionId *functions;
    uint32_t *starts; // By rank, and one more.
} Candidates;

typedef struct Network {
    const Module *module;
    Assumptions assumptions;
    Hierarchy hierarchy;
    Cell **functions;
    Cell **heaps; // By `heap_number`.
    Cell **tags;
    Cell *globals;
    Cell *tables;
    Cell *elements;
    Cell many;

    // The rest lasts only until the answers are drawn.
    Arena *arena;
    Summary *summaries;
    const Contents **global_fields;  // For a global that is a new struct, what its fields start as.
    const TableImage **table_images; // By table; NULL unless it is exact and never changes.
    BitSet intrinsics;               // The imports that are `call.without.effects`.
    BitSet cleared;                  // The types whose fields have had their defaults.
    BitSet blurred;                  // The functions that some cone holds.
    BitSet exposed;                  // The functions that the outside can call.
    bool has_js_callees;             // JavaScript calls some of the references that it gets.
    Candidates referenced; // All that a cone could come to hold; empty until a RULE_ADMIT asks.
    VECTOR(Rule *) fresh;  // Lists of rules that have yet to start.
    VECTOR(Cell *) changed;
    VECTOR(Hub) hubs;
    HashTable hub_numbers;
} Network;

// The cells of the entities go in `lasting`, and all else in `arena`.
Network *network_create(const Module *module, Assumptions assumptions, Arena *lasting,
                        Arena *arena);

static inline Cell *network_heap(const Network *network, HeapType heap) {
    const DefinedType *const types = network->module->types.items;
    return network->heaps[heap_number(heap_is_defined(heap) ? types[heap].canonical : heap)];
}

static inline Cell *network_parameters(const Network *network, FunctionId function) {
    return network->functions[function] + FUNCTION_PARAMETERS;
}

static inline Cell *network_results(const Network *network, FunctionId function) {
    return network_parameters(network, function) +
           module_function_type(network->module, function)->parameters.count;
}

static inline bool cell_is_many(const Cell *cell) {
    return cell->contents.kind == CONTENTS_MANY;
}

static inline bool cell_is_final(const Cell *cell) {
    return cell->is_fixed || cell_is_many(cell);
}

// Adds to the contents of a cell.
void network_pour(Network *network, Cell *cell, Contents contents);

// All that is ever in `source` goes to `target`.
void network_connect(Network *network, Cell *source, Cell *target);

// Adds zero or null to each field of a type, once for all its `new_default`s.
void network_clear(Network *network, TypeId type);

void network_add_rule(Network *network, Rule rule);

// From now on a cone of its signature may hold the function. Until then, only its literal does.
void network_blur(Network *network, FunctionId function);

// The hub for one cell of the types that `objects` may have.
Cell *network_hub(Network *network, Contents objects, uint32_t slot, bool is_written);
void network_gather(Network *network, uint32_t hub_number);

void initializers_evaluate(Network *network);

void boundary_add_roots(Network *network);
void boundary_take_in(Network *network, Cell *cell);
void boundary_run_rule(Network *network, const Rule *rule);

// The summary lives in the worker's `step` arena.
void collect_body(Network *network, FunctionId function, Worker *worker);

void solve(Network *network);

// Adds to the `admitted` of a call.
void targets_admit(Network *network, Call *call);

// Once the network is solved: the functions that its cones hold, and with those the `calls` of one
// function.
Candidates targets_callable(const Network *network);
void targets_find(const Network *network, const Candidates *callable, const Summary *summary,
                  FunctionFacts *facts, Arena *arena);

#endif
