// UTF-8, without overlong forms or surrogates.
#ifndef SUPPORT_UTF8_H
#define SUPPORT_UTF8_H

#include "support/bytes.h"

// The size of the character that `bytes`, which are not empty, start with; 0 if it is malformed.
size_t utf8_decode(Bytes bytes, uint32_t *code_point);

bool bytes_are_utf8(Bytes bytes);

#endif
