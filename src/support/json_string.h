// Writes any bytes as a JSON string.
#ifndef SUPPORT_JSON_STRING_H
#define SUPPORT_JSON_STRING_H

#include "support/bytes.h"

// With its quotes. The result is printable ASCII without `<`, so it is as safe on a terminal or in
// a page's script element as in a file. Each byte that is not UTF-8 becomes U+FFFD.
void buffer_append_json_string(Buffer *buffer, Bytes text);

// Likewise, but a lone surrogate stays itself.
void buffer_append_json_wtf8(Buffer *buffer, Bytes text);

#endif
