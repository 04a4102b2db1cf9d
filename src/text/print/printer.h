// What the parts of the printer share. It works on a module that has just been read, so every id is
// an index and all code is valid.
//
// The functions that print part of a line begin with the space that separates it from the last.
#ifndef TEXT_PRINT_PRINTER_H
#define TEXT_PRINT_PRINTER_H

#include "binary/decode.h"
#include "debuginfo/source_map.h"
#include "text/keywords.h"
#include "text/print/atoms.h"
#include "text/print/forms.h"
#include "text/signatures.h"
#include "text/text.h"

enum { LINE_WIDTH = 100 };

// The start of a folded instruction, as `(i32.add`. It is padded so that one fixed size copies it.
typedef struct Opening {
    uint8_t text[47];
    uint8_t size;
} Opening;

// What is known of the whole module. The workers share it, and only read it.
typedef struct Catalogue {
    const Module *module;
    Identifiers entities[ENTITY_SPACE_COUNT];
    const Identifiers *fields; // By type.
    const bool *is_implied;    // By type: whether its bare signature stands for it.
    HintIndex hints[HINT_KIND_COUNT];
    const Opening *openings; // By opcode.
    const Forms *forms;
    ByteSpelling spellings[UINT8_MAX + 1];
} Catalogue;

typedef struct Printer {
    const Catalogue *catalogue;
    Buffer *output;
    Arena *arena;         // For side tables. Never that of the output.
    const TextSink *sink; // NULL on a worker.
} Printer;

// Passes on the output if there is enough of it.
void print_drain(const Printer *printer);

// Appends finished text, or passes it on directly if it is long.
void print_bulk(const Printer *printer, Bytes text);

static inline void print_index(const Printer *printer, Space space, uint32_t index) {
    print_reference(printer->output, &printer->catalogue->entities[space], index);
}

// ` (KEYWORD index)`
void print_entity_use(const Printer *printer, Space space, uint32_t index);

// `(KEYWORD $identifier` or `(KEYWORD (;index;)`, with no space before it.
void print_entity_opening(const Printer *printer, Space space, uint32_t index);

// One string, or several on lines of their own.
void print_long_string(const Printer *printer, Bytes bytes);

// types.c

void print_heap_type(const Printer *printer, ValueType reference);
void print_value_type(const Printer *printer, ValueType type);
void print_mutable_type(const Printer *printer, ValueType type, bool is_mutable);

// On lines of their own, with indices from `first`.
void print_locals(const Printer *printer, TypeList types, uint32_t first, const Identifiers *names);

// `names`, unless NULL, are those of the parameters.
void print_type_use(const Printer *printer, TypeId type, const Identifiers *names);
void print_block_type(const Printer *printer, BlockType type);

void print_type_definitions(const Printer *printer);

// code.c

// The lines of a function's body after its locals, at which `code` stands.
void print_function_code(const Printer *printer, FunctionId function, const Identifiers *locals,
                         Reader code);

// One folded instruction, on the current line if it is short. If it has operands it goes inside
// `(WRAPPER ...)`, unless that is NULL: some tools read only a lone instruction without.
void print_constant(const Printer *printer, const Code *code, const char *wrapper);

// A `;;@` comment, which takes the rest of its line.
void print_location(Buffer *output, const SourceMap *map, SourcePlace place);

// functions.c

// Its type, with the names of its parameters.
void print_imported_function(const Printer *printer, FunctionId id);
void print_defined_functions(const Printer *printer);

// fields.c

// Every field but the custom sections.
void print_fields(const Printer *printer);

// custom_sections.c

// Each hint's annotation, and a space after it.
void print_hints(Buffer *output, Hints hints);

void print_custom_sections(const Printer *printer);

#endif
