// The text format: text to the binary format, and a module to text.
//
// Failures here give offsets in the text. A text module is validated by reading its bytes.
#ifndef TEXT_TEXT_H
#define TEXT_TEXT_H

#include "wasm/module.h"

// Whether input is meant as text. What starts with a control character is mostly not, even if it
// is no binary module either.
bool text_is_likely(Bytes input);

// Assembles a whole text, which is `(module ...)` or only the fields of one, into the main worker's
// lasting arena. Malformed text fails the main worker; an invalid module may not.
Bytes text_assemble(Context *context, Bytes source);

// Likewise for a module within a larger text. Its fields start at `offset`, after `(module` and any
// identifier, and run up to the first unmatched `)` or the end.
Bytes text_assemble_fields(Context *context, Bytes source, size_t offset);

// Assembles a whole text, then reads and validates it. Every failure has its offset in the text.
// Unlike the two above, it also takes text written for Binaryen: see text/assemble/dialect.h.
Module *text_read(Context *context, Bytes source, FeatureFlags flags);

// Likewise, and gives the module a source map if the text has locations in `;;@` comments.
Module *text_read_with_locations(Context *context, Bytes source, FeatureFlags flags);

// Takes a text in pieces. A piece lasts only for the call.
typedef struct TextSink {
    void (*take)(void *state, Bytes piece);
    void *state;
} TextSink;

// The printer works in the workers' scratch and temporary arenas, so the buffer must be elsewhere.
TextSink text_sink_into(Buffer *buffer);

// The text of a module that nothing has changed since it was read, with its names, source
// locations and folded instructions. Little of it is in memory at one time.
void text_stream(const Module *module, TextSink sink);

// Appends the text of a valid binary module.
void text_print_binary(Context *context, Bytes binary, Buffer *output);

// The text of what the writer would make of a module now. The sink may use no worker's arena.
void text_print(const Module *module, TextSink sink);

// Where an offset is, for an error message. Lines and columns count from 1, columns in characters.
typedef struct TextPlace {
    size_t line;
    size_t column;
} TextPlace;

TextPlace text_place(Bytes source, size_t offset);

// Appends two lines: that of `offset`, cut short and made safe for a terminal, and a caret.
void text_quote_line(Bytes source, size_t offset, Buffer *output);

#endif
