#include "code/expression.h"

#include "binary/decode.h"
#include "binary/encode.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

Expression expression_decode(const Module *module, const Code *code, Arena *arena) {
    Expression expression = {0};
    uint32_t *const stack = ARENA_ARRAY(arena, uint32_t, code->bytes.size);
    uint32_t height = 0;
    Reader reader = reader_make(code->bytes, arena->failure);
    while (reader_remaining(&reader) > 1) {
        Term term;
        decode_instruction(&reader, &term.instruction);
        Signature signature;
        instruction_signature(module, &term.instruction,
                              height != 0 ? expression.items[stack[height - 1]].type : TYPE_NONE,
                              &signature);
        term.operand_count = signature_operand_count(&signature);
        height -= term.operand_count;
        term.operands = ARENA_COPY(arena, uint32_t, stack + height, term.operand_count);
        term.type = type_canonical(module, signature.results.items[0]);
        stack[height++] = expression.count;
        VECTOR_PUSH(arena, expression, term);
    }
    return expression;
}

static bool makes_default_struct(Expression expression, const Term *term) {
    bool is_default = term->instruction.opcode == OP_STRUCT_NEW;
    for (uint32_t i = 0; is_default && i < term->operand_count; i++) {
        const Instruction field = expression.items[term->operands[i]].instruction;
        is_default = field.opcode == OP_REF_NULL ||
                     (field.opcode >= OP_I32_CONST && field.opcode <= OP_F64_CONST && !field.bits);
    }
    return is_default;
}
_Static_assert(OP_F64_CONST - OP_I32_CONST == 3, "the scalar constants are listed together");

Code expression_encode(const Module *module, Expression expression, Arena *scratch,
                       Arena *lasting) {
    VECTOR(Instruction) backwards = {0};
    IndexVector pending = {0};
    VECTOR_PUSH(scratch, pending, expression.count - 1);
    while (pending.count != 0) {
        Term term = expression.items[VECTOR_POP(pending)];
        if (makes_default_struct(expression, &term)) {
            term.instruction.opcode = OP_STRUCT_NEW_DEFAULT;
            term.operand_count = 0;
        } else if (term.instruction.opcode == OP_REF_NULL) {
            term.instruction.named_type =
                type_reference(heap_bottom(module, type_heap(term.type)), true);
        }
        VECTOR_PUSH(scratch, backwards, term.instruction);
        for (uint32_t i = 0; i < term.operand_count; i++) {
            VECTOR_PUSH(scratch, pending, term.operands[i]);
        }
    }
    CodeWriter writer = code_writer_make(scratch);
    while (backwards.count != 0) {
        encode_instruction(&writer, &VECTOR_POP(backwards));
    }
    encode_instruction(&writer, &(Instruction){.opcode = OP_END});
    return code_writer_finish(&writer, lasting);
}

void module_visit_expressions(const Module *module, ExpressionVisitor *visit, void *state) {
    for (uint32_t position = 0; position < module->globals.count; position++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, position);
        Global *const global = &module->globals.items[id];
        if (!global->entity.removed && !global->entity.imported) {
            visit(state, &global->initializer, id);
        }
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        Table *const table = &module->tables.items[id];
        if (!table->entity.removed && table->initializer.bytes.size != 0) {
            visit(state, &table->initializer, NO_INDEX);
        }
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        for (uint32_t i = 0; !segment->entity.removed && i < segment->items.count; i++) {
            if (segment->items.items[i].expression != NULL) {
                visit(state, segment->items.items[i].expression, NO_INDEX);
            }
        }
    }
}
