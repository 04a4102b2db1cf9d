// The cases that mutation starts from.
#ifndef MUTATE_SEEDS_H
#define MUTATE_SEEDS_H

#include "mutate/trial.h"

typedef VECTOR(Case) Cases;

// A test gives its module, and each of its exported functions alone, with its arguments. A large
// module gives some of its functions. Returns false if the file cannot be read.
bool seeds_add_file(Cases *seeds, const char *path, Arena *arena);

#endif
