// The outer layer of a component: just enough to find its core modules, and to replace them.
//
// Sections refer to one another by index and by name, never by offset. So all that a new module
// changes is the size of its own section, and of those around it.
#ifndef BINARY_COMPONENT_H
#define BINARY_COMPONENT_H

#include "support/bytes.h"
#include "support/vector.h"

// A section that holds a core module or a nested component.
typedef struct ComponentPart {
    Bytes size_field;
    Bytes contents;
    uint32_t parent; // The part that it is in, or NO_INDEX.
    bool is_module;
    Bytes replacement; // For a module: what to write. It starts as the contents.
} ComponentPart;

typedef struct Component {
    Bytes input;
    VECTOR(ComponentPart) parts; // In the order of the file.
} Component;

// Whether the header is a component's, of any version.
bool component_is_likely(Bytes input);

// Checks how the sections are framed, at every depth, but not what is in them. Bad input fails the
// arena's thread.
Component component_read(Bytes input, Arena *arena);

// Copies every other byte, down to the encoding of a size that has not changed.
Bytes component_write(const Component *component, Arena *arena);

#endif
