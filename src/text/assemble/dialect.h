// The code that Binaryen reads beyond the standard, turned into standard code as it is assembled.
//
//     (block (return))                    =>  block return end unreachable
//     (local.set $x (pop i32))            =>  local.set $x
//     (tuple.extract 2 1 (call $pair))    =>  call $pair  local.set $s  drop  local.get $s
//
// The dialect follows each instruction into the output, where it may rewrite it or add to it.
#ifndef TEXT_ASSEMBLE_DIALECT_H
#define TEXT_ASSEMBLE_DIALECT_H

#include "text/assemble/parser.h"

// Stands for `pop` and the tuple instructions, which have no encoding.
#define OP_EXTENSION OP_PROJECTION

typedef enum ExtensionKind {
    EXTENSION_POP,
    EXTENSION_MAKE,
    EXTENSION_EXTRACT,
    EXTENSION_DROP,
    EXTENSION_KIND_COUNT,
} ExtensionKind;

typedef struct Extension {
    ExtensionKind kind;
    size_t offset;
    uint32_t arity;
    uint32_t index;
    TypeList types; // Of a `pop`.
} Extension;

// An open construct, or the whole body.
typedef struct Construct {
    Opcode arm; // What began its current part.
    BlockType type;
    uint32_t arm_number; // Counts up through the body, from 1.
    uint32_t dead_ends;  // How many instructions of this arm have ended the flow.
    bool is_loop;
    bool is_left; // By a branch, or at the end of an earlier arm.
} Construct;

// Its first part has the local's own index, so that the text's indices hold. The others follow all
// the declared locals, from `rest` on.
typedef struct TupleLocal {
    TypeList types; // Empty for a plain local.
    uint32_t rest;
} TupleLocal;

// For a local that cannot be null: the arm whose write lets the standard read it. 0 before any.
typedef struct LocalWrite {
    bool is_needed;
    bool is_relaxed;
    uint32_t depth;
    uint32_t arm_number;
} LocalWrite;

// What the code turns out to need of the locals, which are declared before it.
typedef struct LocalNeeds {
    IndexVector scratch_types; // Of the locals that `tuple.extract` takes.
    IndexVector relaxed;       // The locals that must be nullable after all.
} LocalNeeds;

struct Dialect {
    bool is_constant;
    VECTOR(Construct) constructs;
    uint32_t arm_count;
    VECTOR(Extension) waiting; // For their folded operands.
    Instruction last;          // For an `end`, with the type of its construct.
    TypeList popped;           // If the last is a `pop`.
    size_t reads_start;        // If the last reads a tuple local, where those reads are.

    VECTOR(TupleLocal) tuples; // By local, up to the last tuple.
    uint32_t first_scratch;
    VECTOR(LocalWrite) writes; // By local.
    LocalNeeds needs;
    Output function_values; // What `ref.func` names: four bytes each.
};

// dialect.c

Dialect *dialect_make(Arena *arena, bool is_constant);

// If the parser is at the keyword of an extension, notes it. Does not advance.
bool dialect_begin_extension(Dialect *dialect, const Parser *parser);

// What follows that keyword.
void dialect_parse_extension(Dialect *dialect, Parser *parser);

// The output has gained an instruction, from `start` on.
void dialect_follow(Dialect *dialect, Parser *parser, Opcode opcode, Output *output, size_t start);

static inline uint32_t dialect_dead_ends(const Dialect *dialect) {
    return VECTOR_LAST(dialect->constructs).dead_ends;
}

// For the folded instruction at `start`, one of whose operands never gives its value.
void dialect_follow_dead_operand(Opcode opcode, Output *output, size_t start);

// Adds a segment for the functions that only bodies have named in `ref.func`.
void dialect_declare_functions(Assembly *assembly);

// non_null_locals.c

// Takes the types of all locals from `first` on, and makes the relaxed ones nullable.
void non_null_locals_declare(Dialect *dialect, Arena *arena, uint32_t first, IndexVector types);

void non_null_locals_encode(Dialect *dialect, Opcode access, uint32_t local, Output *output);

// tuples.c

// A value type, or `(tuple T...)`.
TypeList parse_tuple_type(Parser *parser);

// Takes the type of the local with this index. Returns that of its first part.
ValueType tuples_parse_local(Dialect *dialect, Parser *parser, uint32_t local);

// Appends the types of the locals that the text does not declare. `first` is the first's index.
void tuples_add_locals(Dialect *dialect, Arena *arena, uint32_t first, IndexVector *types);

// Replaces the access at `start` by one for each part of the local.
void tuples_access_local(Dialect *dialect, Instruction access, Output *output, size_t start);

void tuples_extract(Dialect *dialect, Parser *parser, const Extension *extract, Output *output);
void tuples_drop(uint32_t count, Output *output);

#endif
