// What the driver needs to know about `--eval-ctors`.
#ifndef PASSES_CONSTRUCTORS_EVAL_CTORS_H
#define PASSES_CONSTRUCTORS_EVAL_CTORS_H

#include "support/bytes.h"
#include "support/vector.h"

typedef VECTOR(Bytes) NameList;

// Appends the names between commas or line breaks. `list` may be NULL.
void name_list_append(Arena *arena, NameList *names, const char *list);

bool name_list_has(NameList names, Bytes name);

#endif
