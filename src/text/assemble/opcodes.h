// Finds an instruction by its keyword. Most tokens are such a keyword, so this has a table of its
// own, which compares two words where a symbol table would hash and compare strings.
#ifndef TEXT_ASSEMBLE_OPCODES_H
#define TEXT_ASSEMBLE_OPCODES_H

#include "wasm/instructions.h"

typedef struct OpcodeTable OpcodeTable;

const OpcodeTable *opcode_table_make(Arena *arena);

// OPCODE_COUNT for another word. Where two rows share a keyword this gives the first, and the
// immediates decide.
Opcode opcode_table_find(const OpcodeTable *table, Bytes word);

#endif
