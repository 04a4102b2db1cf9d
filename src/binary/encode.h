// Writes the primitives of the binary format, and instructions as Code.
#ifndef BINARY_ENCODE_H
#define BINARY_ENCODE_H

#include "support/vector.h"
#include "wasm/code.h"
#include "wasm/leb128.h"

// LEB128, in its shortest form. A signed value is given as bits, sign-extended to 64.
static inline void write_unsigned(Buffer *buffer, uint64_t value) {
    const uint8_t *const end = put_unsigned(buffer_reserve(buffer, MAX_LEB128_SIZE), value);
    buffer->size = (size_t)(end - buffer->data);
}

static inline void write_signed(Buffer *buffer, uint64_t bits) {
    const uint8_t *const end = put_signed(buffer_reserve(buffer, MAX_LEB128_SIZE), bits);
    buffer->size = (size_t)(end - buffer->data);
}

// The first byte of a value or field type. The id follows, signed, if `type_names_id`, and so does
// the byte of an abstract heap type if the reference is not nullable.
uint8_t type_first_byte(ValueType type);

// Builds Code, noting each entity id as it is written.
typedef struct CodeWriter {
    Buffer buffer;
    VECTOR(Reference) references;
    VECTOR(Landmark) landmarks;
    const Provenance *watcher; // The one whose watched locals this code has, or NULL.
    bool accesses_first_memory;
    bool has_try;
} CodeWriter;

static inline CodeWriter code_writer_make(Arena *scratch) {
    return (CodeWriter){.buffer = {.arena = scratch}};
}

// Writes all but the vectors of `br_table`, `try_table` and `resume`, which the caller appends.
void encode_instruction(CodeWriter *writer, const Instruction *instruction);
void encode_catch_clause(CodeWriter *writer, CatchClause clause);
void encode_resume_clause(CodeWriter *writer, ResumeClause clause);
void encode_value_type(CodeWriter *writer, ValueType type);

// For an instruction whose only immediate is an index.
static inline void encode_indexed(CodeWriter *writer, Opcode opcode, uint32_t index) {
    encode_instruction(writer, &(Instruction){.opcode = opcode, .index = index});
}

// Writes `i32.const` or `i64.const`.
static inline void encode_integer(CodeWriter *writer, ValueType type, uint64_t value) {
    encode_instruction(
        writer,
        &(Instruction){.opcode = type == TYPE_I64 ? OP_I64_CONST : OP_I32_CONST, .bits = value});
}

// What is written from here on has this origin.
void code_writer_mark(CodeWriter *writer, Origin origin);

// Appends the whole instructions of `code` between two offsets, with their references and origins.
// What is written next has the origin of the instruction at `end`, which it is taken to replace.
// The writer takes on the flags of all of `code`; and with its start, its watched locals.
void code_writer_copy(CodeWriter *writer, const Code *code, size_t start, size_t end);

// Empties the writer, and keeps its memory.
static inline void code_writer_clear(CodeWriter *writer) {
    writer->buffer.size = 0;
    writer->references.count = 0;
    writer->landmarks.count = 0;
    writer->watcher = NULL;
    writer->accesses_first_memory = false;
    writer->has_try = false;
}

// The same as `encode_instruction`, for the third of all instructions that need no table.
static inline void encode_local_access(CodeWriter *writer, Opcode opcode, uint32_t local) {
    uint8_t *const next = buffer_reserve(&writer->buffer, 1 + MAX_LEB128_SIZE);
    *next = (uint8_t)instruction_table[opcode].encoding;
    writer->buffer.size += (size_t)(put_unsigned(next + 1, local) - next);
}

// Copies the result into `arena`.
Code code_writer_finish(const CodeWriter *writer, Arena *arena);

#endif
