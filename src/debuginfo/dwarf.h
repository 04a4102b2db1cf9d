// DWARF 2 to 5: read before the passes, and rewritten for the code that they leave.
#ifndef DEBUGINFO_DWARF_H
#define DEBUGINFO_DWARF_H

#include "binary/binary.h"

typedef struct Dwarf Dwarf;

bool module_has_dwarf(const Module *module);

// For a module whose every instruction is its own origin. If it `follows_variables`, the locals
// that hold them are watched from here on; otherwise they lose their locations.
//
// What cannot be parsed is no error yet, since the code may never change.
const Dwarf *dwarf_read(Module *module, bool follows_variables);

// The sections for the code as it is now; none if the module's own still serve.
CustomSections dwarf_update(const Dwarf *dwarf);

#endif
