// Reads the lists of names, or of patterns, that options and passes take.
//
// Line ends separate entries, and so do commas outside brackets. Spaces around an entry, empty
// entries and a byte-order mark do not count. Since a name may hold any of these, the reader is
// told the names that are `known` to exist, and leaves each of those as it is.
#ifndef SUPPORT_NAME_LIST_H
#define SUPPORT_NAME_LIST_H

#include "support/name_set.h"

// The entries point into `text`, which may be NULL. Among several lines, one is a single entry if
// it matches a known name as a pattern, or if its brackets do not balance. On a lone line, such
// brackets fail the arena's thread, with a message about the list of `option`.
Names name_list_read(Arena *arena, const char *option, const char *text, Names known);

// For an option that usually takes one pattern: a lone line is read like one of several.
Names name_list_read_lines(Arena *arena, const char *text, Names known);

bool name_list_is_empty(const char *text);

#endif
