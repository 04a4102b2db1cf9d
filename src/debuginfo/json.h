// Reads as much of JSON as source maps need. Malformed text fails the thread, with its offset.
#ifndef DEBUGINFO_JSON_H
#define DEBUGINFO_JSON_H

#include "binary/reader.h"
#include "support/bytes.h"

void json_skip_space(Reader *reader);

// These first pass over white space.
bool json_take(Reader *reader, char punctuation);
void json_expect(Reader *reader, char punctuation);
void json_skip_value(Reader *reader, Arena *scratch);

// In WTF-8. Unless it has escapes, the result points into the text. With no arena it is only
// checked.
Bytes json_read_string(Reader *reader, Arena *arena);

#endif
