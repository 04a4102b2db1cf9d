// What the parts of the assembler share.
//
// A name may be used before it is defined, so the text is read in steps:
//
//  1. outline.c finds the fields and binds their identifiers, skipping what is inside them;
//  2. types.c assembles the type definitions;
//  3. functions.c assembles the functions, on the workers;
//  4. fields.c assembles the other fields, in order;
//  5. assemble.c lays out the sections.
//
// A signature that no type has adds one, in the order of the text, and so with string literals. A
// function that needs to do so, or that has an error, is left by step 3 for its turn in step 4.
#ifndef TEXT_ASSEMBLE_PARSER_H
#define TEXT_ASSEMBLE_PARSER_H

#include "support/bits.h"
#include "text/assemble/opcodes.h"
#include "text/assemble/output.h"
#include "text/keywords.h"
#include "text/literals.h"
#include "text/signatures.h"
#include "wasm/module.h"

typedef enum FieldKind {
    FIELD_ENTITY,
    FIELD_RECURSION_GROUP,
    FIELD_EXPORT,
    FIELD_START,
    FIELD_CUSTOM,
} FieldKind;

// A field, with the offsets of its parts in the text.
typedef struct Field {
    FieldKind kind;
    Space space; // Of an entity, as is the index.
    uint32_t index;
    bool is_inside_import; // It is `(import "m" "n" (func ...))`.
    Hints hints;           // Of a function.
    size_t start;
    size_t exports;    // Where any `(export "n")` would be, or NO_OFFSET.
    size_t import;     // The two names, or NO_OFFSET.
    size_t definition; // What follows the keyword and all these.
    size_t end;        // Where the next field starts.
} Field;

typedef struct AssembledFunction {
    const Output *body; // NULL until it has been assembled.
    const Output *local_names;
    const Output *label_names;
    const Output *hints[HINT_KIND_COUNT];
    const Output *function_values; // See `Dialect`; NULL in standard text.
    TypeId type;
    bool uses_data;
    bool is_exact;       // As an import.
    bool is_provisional; // It names a type that a later field may yet add.
} AssembledFunction;

typedef struct TextType {
    SignatureKey signature; // Empty unless it is a function type.
    uint32_t parameter_count;
    TypeList parameters; // Only in the dialect, as are the results.
    TypeList results;
    ValueType continued; // Of a continuation type: a reference to its function type.
} TextType;

// Custom sections go in slots: one before them all, one on each side of every standard section, and
// one after them all.
enum { CUSTOM_SLOT_COUNT = 2 * SECTION_ID_COUNT };

typedef struct Assembly {
    Context *context;
    Arena *arena; // The main worker's scratch arena.
    Bytes source;
    bool is_dialect; // The text is read as Binaryen reads it: see dialect.h.
    bool is_traced;  // Outputs note their origins.
    // A parenthesis is missing, so a field has swallowed the later ones. Unknown names are then no
    // error, which lets the parser get as far as the cause.
    bool is_unclosed;

    VECTOR(Field) fields;
    uint32_t counts[ENTITY_SPACE_COUNT];
    SymbolTable entities;
    const OpcodeTable *opcodes;
    SymbolTable signatures;
    VECTOR(TextType) types;
    const Field **function_fields;
    const Field **tag_fields;
    AssembledFunction *functions;
    BitSet declared_functions; // Those that a field other than a function names.

    Output sections[SECTION_ID_COUNT];
    Output customs[CUSTOM_SLOT_COUNT];
    Bytes name;
    Output names[ENTITY_SPACE_COUNT];
    Output field_names;
    bool has_own_name_section;
} Assembly;

typedef struct Dialect Dialect;

// The locals and labels of one function or constant expression.
typedef struct Body {
    SymbolTable symbols;
    uint32_t local_count;
    uint32_t label_count;
    Output local_names;
    Output label_names;
    Output hints[HINT_KIND_COUNT];
    bool uses_data;
    Dialect *dialect; // NULL in standard text.
} Body;

// One for each thread that reads the text.
typedef struct Parser {
    Lexer lexer;
    Assembly *assembly;
    Arena *arena;
    bool is_shared; // Other threads are reading the assembly, so it must not change.
    bool met_unknown_type;
} Parser;

// What an entity, local, label or field is called. An absent one has NULL `data`.
typedef struct Binder {
    Bytes identifier;
    Bytes name; // For the name section: from `(@name ...)`, or else the identifier.
    size_t offset;
} Binder;

// parser.c

Parser parser_make(Assembly *assembly, size_t offset, Arena *arena);

static inline bool at_kind(const Parser *parser, TokenKind kind) {
    return parser->lexer.token.kind == kind;
}

static inline bool at_number(const Parser *parser) {
    return at_kind(parser, TOKEN_WORD) && (uint8_t)(parser->lexer.token.text.data[0] - '0') < 10;
}

static inline bool at_index(const Parser *parser) {
    return at_kind(parser, TOKEN_IDENTIFIER) || at_number(parser);
}

static inline void expect_close(Parser *parser) {
    lexer_expect(&parser->lexer, TOKEN_CLOSE);
}

static inline void trace(const Parser *parser, Output *output, size_t text) {
    if (parser->assembly->is_traced) {
        output_origin(output, text);
    }
}

// Starts another item of a vector, which comes from the token at `text`.
Output *begin_item(const Parser *parser, Output *items, size_t text);

Binder parse_binder(Parser *parser);

// Fails if the identifier is taken.
void bind(const Parser *parser, SymbolTable *table, Scope scope, Binder binder, uint32_t index);

// A number, or an identifier in `table`. For a label, an identifier gives what it is bound to.
uint32_t parse_index_in(Parser *parser, const SymbolTable *table, Scope scope);

static inline uint32_t parse_index(Parser *parser, Space space) {
    return parse_index_in(parser, &parser->assembly->entities, space);
}

static inline void note_declared(const Parser *parser, FunctionId function) {
    if (function < parser->assembly->counts[SPACE_FUNCTION]) {
        bit_set_add(parser->assembly->declared_functions, function);
    }
}

// outline.c

// Leaves the parser after the last field.
void outline_fields(Parser *parser);

// The keyword of something that can be imported and exported.
Space parse_external_kind(Parser *parser);

// types.c

ValueType parse_heap_type(Parser *parser, bool nullable); // As a reference to it.
ValueType parse_value_type(Parser *parser);
ValueType parse_reference_type(Parser *parser);

// `T` or `(mut T)`, as a global or a field has.
void assemble_mutable_type(Parser *parser, Output *output, bool may_be_packed);

// Any number of `(result ...)`. Returns whether there was one.
bool parse_results(Parser *parser, IndexVector *types);

// Any number of `(KEYWORD ...)`, each with one named local or with several unnamed ones. With no
// body, names are refused.
void parse_locals(Parser *parser, const char *keyword, Body *body, IndexVector *types);

// `(type x)? (param ...)* (result ...)*`. The parameters become the locals of `body`, if any.
TypeId parse_type_use(Parser *parser, Body *body);
BlockType parse_block_type(Parser *parser);

// For the dialect: the results of a function's type use, or of a type. None if that is unknown.
TypeList parse_results_of_use(Parser *parser);
TypeList results_of_type(const Assembly *assembly, TypeId type);

void assemble_types(Assembly *assembly);

// instructions.c

Body body_make(Arena *arena);

// Instructions up to the closing parenthesis of the form around them, and an `end`.
void assemble_instructions(Parser *parser, Body *body, Output *output);

// One folded instruction, and an `end`.
void assemble_folded_instruction(Parser *parser, Body *body, Output *output);

// immediates.c

// Encodes an instruction from what follows its keyword and any label that it binds. `depth` labels
// are in scope.
void assemble_operator(Parser *parser, Body *body, uint32_t depth, Opcode opcode, Output *output);

// functions.c

void assemble_functions_in_parallel(Assembly *assembly);

// On the main worker.
void assemble_function(Assembly *assembly, FunctionId function);

// segments.c

void assemble_constant(Parser *parser, Output *output);
void assemble_element_segment(Parser *parser, const Field *field);
void assemble_data_segment(Parser *parser, const Field *field);

// The segment inside a table or a memory, after its keyword. Each returns the segment's length.
uint32_t assemble_inline_elements(Parser *parser, const Field *table, ValueType address_type,
                                  ValueType element_type);
size_t assemble_inline_data(Parser *parser, const Field *memory, ValueType address_type);

// fields.c

void assemble_fields(Assembly *assembly);

// locations.c

bool text_may_have_locations(Bytes source);

// Gives the module the source map of its text. `binary` is that text, traced.
void attach_locations(Module *module, Bytes source, const Output *binary);

// Hints.

// Adds the annotation that the parser is at.
Hints parse_hint(Parser *parser, Hints hints);

// Notes them for the instruction at `offset` in the body, or for the function if that is 0.
void body_add_hints(Body *body, size_t offset, Hints hints);

#endif
