// Decodes instructions, by the instruction table. Checks their encoding, not their meaning.
#ifndef BINARY_DECODE_H
#define BINARY_DECODE_H

#include "binary/reader.h"
#include "wasm/instructions.h"

// Leaves the reader after the instruction and all its immediates.
void decode_instruction(Reader *reader, Instruction *instruction);

// Passes over the declarations at the start of a valid body, and returns how many locals they make.
uint32_t decode_local_count(Reader *reader);

// For walking the vector of a `try_table`, with `reader_at(reader, instruction->bytes)`.
CatchClause decode_catch_clause(Reader *reader);

// The vector of a `resume` that `reader` has just decoded.
static inline Reader resume_clauses(const Reader *reader, const Instruction *instruction) {
    return reader_at(reader, reader->next - instruction->resume.clauses);
}

ResumeClause decode_resume_clause(Reader *reader);

#endif
