// Reads JSON a token at a time. Malformed text fails the thread, with its offset.
#ifndef JSON_JSON_H
#define JSON_JSON_H

#include "binary/reader.h"
#include "support/bytes.h"

// A whole file, which messages call `what`, lies between these two.
Reader json_open(Bytes text, const char *what, Failure *failure);
void json_close(Reader *reader, const char *what);

void json_skip_space(Reader *reader);

// These first pass over white space.
bool json_take(Reader *reader, char punctuation);
void json_expect(Reader *reader, char punctuation);
void json_skip_value(Reader *reader, Arena *scratch);
bool json_read_boolean(Reader *reader);

// Whether an array or object that ends with `closer` has an item after its first `count`.
bool json_has_item(Reader *reader, char closer, size_t count);

// In WTF-8. Unless it has escapes, the result points into the text. With no arena it is only
// checked.
Bytes json_read_string(Reader *reader, Arena *arena);

#endif
