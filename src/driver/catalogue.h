// The options, features and passes as one list, from which the help, the manual page and the
// shells' completions are all made.
#ifndef DRIVER_CATALOGUE_H
#define DRIVER_CATALOGUE_H

#include "driver/tool.h"

typedef enum EntryKind {
    ENTRY_TITLE,     // Only its summary is set.
    ENTRY_FLAG,      // It is described and completed.
    ENTRY_FAMILY,    // It describes the flags after it. It may have no name.
    ENTRY_OF_FAMILY, // It is only completed.
} EntryKind;

typedef struct Entry {
    EntryKind kind;
    const char *summary;
    const char *name;       // With its dashes, as is the next.
    const char *short_name; // Or NULL.
    const char *value_name; // NULL if it needs no value. Choices have `|` between them.
    bool takes_argument;    // A pass may have one after `=`.
} Entry;

typedef VECTOR(Entry) Catalogue;

Catalogue catalogue_make(Arena *arena, const Tool *tool);

// Appends the entry's names and value, as in `-o, --output FILE`.
void entry_print_forms(Buffer *output, const Entry *entry);

#endif
