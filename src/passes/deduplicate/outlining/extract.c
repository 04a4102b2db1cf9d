#include "passes/deduplicate/outlining/extract.h"

#include "code/locals.h"
#include "wasm/signature.h"

typedef struct Extractor {
    const Module *module;
    TypeList locals;
    Extraction *extraction;
    Sequence whole;
    Sequence done; // The part before the instruction at hand.
    Instruction instructions[MAX_SEQUENCE_LENGTH];
    Origin origins[MAX_SEQUENCE_LENGTH];
    ValueType stack[MAX_SEQUENCE_LENGTH]; // Up to the height of `done`.
    ValueType own_locals[MAX_SEQUENCE_LENGTH];
    uint32_t own_local_count;
    uint32_t escaping_local; // In the new function.
} Extractor;

static void rename_local(Extractor *extractor, Token token, Instruction *access) {
    Extraction *const extraction = extractor->extraction;
    const Sequence *const whole = &extractor->whole;
    const uint32_t local = access->index;
    const ValueType type = extractor->locals.items[local];
    if (sequence_knows_local(&extractor->done, token)) {
        access->index = (access - token.distance)->index;
    } else if (sequence_needs_argument(&extractor->done, token)) {
        access->index = whole->operand_count + extraction->argument_count;
        extraction->interface.parameters[access->index] = type;
        extraction->arguments[extraction->argument_count++] = local;
    } else {
        access->index = extraction->interface.parameter_count + extractor->own_local_count;
        extractor->own_locals[extractor->own_local_count++] = type;
    }
    if ((whole->escaping >> extractor->done.length & 1) != 0) {
        extraction->receiver = local;
        extraction->interface.result = type;
        extractor->escaping_local = access->index;
    }
}

static void find_signature(const Extractor *extractor, Token token, const Instruction *instruction,
                           Signature *signature) {
    const uint32_t height = extractor->done.height;
    ValueType operand = TYPE_I32;
    ValueType result = TYPE_NONE;
    if (token.kind == TOKEN_READ || token.kind == TOKEN_WRITE) {
        operand = result = extractor->locals.items[instruction->index];
    } else if (token.kind == TOKEN_OPEN) {
        result = instruction->block_type;
    } else if (instruction->opcode == OP_SELECT) {
        result = extractor->stack[height - 2];
    } else if (instruction->opcode != OP_DROP) {
        instruction_signature(extractor->module, instruction,
                              height != 0 ? extractor->stack[height - 1] : TYPE_NONE, signature);
        return;
    }
    *signature = (Signature){.repeat_count = token.pops,
                             .repeated = operand,
                             .results = {signature->own_results, token.pushes},
                             .own_results = {result}};
}

// An operand has the type that its user asks for. Those found later lie deeper in the stack.
static void follow_types(Extractor *extractor, Token token, const Instruction *instruction) {
    Signature signature;
    find_signature(extractor, token, instruction, &signature);
    const uint32_t from_inside = min_u32(token.pops, extractor->done.height);
    const uint32_t from_outside = token.pops - from_inside;
    const uint32_t first =
        (uint32_t)(extractor->whole.operand_count - extractor->done.operand_count) - from_outside;
    for (uint32_t i = 0; i < from_outside; i++) {
        extractor->extraction->interface.parameters[first + i] = signature_operand(&signature, i);
    }
    if (token.pushes) {
        extractor->stack[extractor->done.height - from_inside] = signature.results.items[0];
    }
}

static void write_body(const Extractor *extractor, CodeWriter *body) {
    code_writer_clear(body);
    locals_write(body, (TypeList){extractor->own_locals, extractor->own_local_count});
    for (uint32_t i = 0; i < extractor->whole.operand_count; i++) {
        encode_indexed(body, OP_LOCAL_GET, i);
    }
    for (uint32_t i = 0; i < extractor->whole.length; i++) {
        code_writer_mark(body, extractor->origins[i]);
        encode_instruction(body, &extractor->instructions[i]);
    }
    if (extractor->whole.escaping != 0) {
        encode_indexed(body, OP_LOCAL_GET, extractor->escaping_local);
    }
    encode_instruction(body, &(Instruction){.opcode = OP_END});
}

bool extract_sequence(const Module *module, TypeList locals, const Provenance *provenance,
                      Cursor cursor, const Token *tokens, uint32_t length, CodeWriter *body,
                      Extraction *extraction) {
    Sequence whole = {0};
    while (whole.length < length) {
        if (!sequence_extend(&whole, tokens[whole.length])) {
            return false;
        }
    }
    if (!sequence_is_whole(&whole)) {
        return false;
    }

    Extractor extractor = {module, locals, extraction, .whole = whole};
    *extraction = (Extraction){{.parameter_count = whole.operand_count + whole.argument_count},
                               .receiver = NO_INDEX};
    for (uint32_t i = 0; i < length; i++) {
        Instruction *const instruction = &extractor.instructions[i];
        extractor.origins[i] = provenance_origin_at(provenance, cursor.end);
        *instruction = cursor_read(&cursor);
        if (extractor.done.depth == 0) {
            follow_types(&extractor, tokens[i], instruction);
        }
        if (tokens[i].kind == TOKEN_READ || tokens[i].kind == TOKEN_WRITE) {
            rename_local(&extractor, tokens[i], instruction);
        }
        sequence_extend(&extractor.done, tokens[i]);
    }
    if (whole.height != 0) {
        extraction->interface.result = extractor.stack[0];
    }
    write_body(&extractor, body);
    return true;
}
