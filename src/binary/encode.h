// Writes the primitives of the binary format, and instructions as Code.
#ifndef BINARY_ENCODE_H
#define BINARY_ENCODE_H

#include "support/vector.h"
#include "wasm/code.h"

// LEB128, in its shortest form. A signed value is given as bits, sign-extended to 64.
void write_unsigned(Buffer *buffer, uint64_t value);
void write_signed(Buffer *buffer, uint64_t bits);
uint32_t unsigned_size(uint64_t value);
uint32_t signed_size(uint64_t bits);

// Builds Code, noting each entity id as it is written.
typedef struct CodeWriter {
    Buffer buffer;
    VECTOR(Reference) references;
    bool accesses_first_memory;
    bool has_try;
} CodeWriter;

static inline CodeWriter code_writer_make(Arena *scratch) {
    return (CodeWriter){.buffer = {.arena = scratch}};
}

// Writes all but the vectors of `br_table` and `try_table`, which the caller appends.
void encode_instruction(CodeWriter *writer, const Instruction *instruction);
void encode_catch_clause(CodeWriter *writer, CatchClause clause);
void encode_value_type(CodeWriter *writer, ValueType type);

// Copies the result into `arena`.
Code code_writer_finish(const CodeWriter *writer, Arena *arena);

#endif
