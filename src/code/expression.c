#include "code/expression.h"

#include "binary/encode.h"
#include "code/cursor.h"
#include "wasm/leb128.h"
#include "wasm/numeric.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

// How many values, and how many globals that name others, a computation may take.
enum { MOST_STEPS = 8 };

Instruction expression_sole_instruction(const Code *expression, Failure *failure) {
    Cursor cursor = cursor_at(expression, 0, failure);
    const Instruction first = cursor_read(&cursor);
    return cursor.end + 1 == expression->bytes.size ? first : (Instruction){.opcode = OP_NOP};
}

// Only immutable globals can be read here.
static Instruction follow_globals(const Module *module, Instruction read, Failure *failure) {
    for (uint32_t step = 0; read.opcode == OP_GLOBAL_GET && step < MOST_STEPS &&
                            !module->globals.items[read.index].entity.imported;
         step++) {
        read = expression_sole_instruction(&module->globals.items[read.index].initializer, failure);
    }
    return read;
}

// As the offset of nearly every segment is.
static bool is_lone_i32(Bytes instructions) {
    return instructions.size != 0 &&
           instructions.data[0] == instruction_table[OP_I32_CONST].encoding &&
           skip_leb128(instructions.data + 1) == instructions.data + instructions.size;
}

bool instructions_give_integer(const Module *module, Bytes instructions, uint64_t *value,
                               Failure *failure) {
    if (is_lone_i32(instructions)) {
        Reader reader = reader_make(instructions, failure);
        reader.next++;
        *value = (uint32_t)read_signed(&reader, 32);
        return true;
    }
    Number stack[MOST_STEPS] = {{0}};
    uint32_t height = 0;
    for (Cursor cursor = cursor_at(&(Code){.bytes = instructions}, 0, failure);
         cursor_next(&cursor);) {
        const Instruction term = follow_globals(module, cursor.instruction, failure);
        const InstructionInfo *const info = &instruction_table[term.opcode];
        if ((info->result != TYPE_I32 && info->result != TYPE_I64) ||
            height - info->operand_count >= MOST_STEPS) {
            return false;
        }
        height -= info->operand_count;
        Number result = {term.bits, 0};
        if (info->operand_count != 0) {
            numeric_evaluate(&term, &stack[height], &result);
        }
        stack[height++] = result;
    }
    *value = stack[0].low;
    return height == 1;
}

bool expression_places_within(const Module *module, const Code *offset, uint64_t size,
                              uint64_t room, uint64_t *start) {
    return expression_gives_integer(module, offset, start, module->arena->failure) &&
           *start <= room && size <= room - *start;
}

Expression expression_decode(const Module *module, const Code *code, Arena *arena) {
    Expression expression = {0};
    uint32_t *const stack = ARENA_ARRAY(arena, uint32_t, code->bytes.size);
    uint32_t height = 0;
    for (Cursor cursor = cursor_at(code, 0, arena->failure);
         cursor_read(&cursor).opcode != OP_END;) {
        Term term = {.instruction = cursor.instruction};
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
    const Opcode opcode = term->instruction.opcode;
    bool is_default = opcode_lists_fields(opcode);
    for (uint32_t i = 0; is_default && i < term->operand_count - opcode_takes_descriptor(opcode);
         i++) {
        const Instruction field = expression.items[term->operands[i]].instruction;
        is_default =
            field.opcode == OP_REF_NULL || (opcode_is(field.opcode, FAMILY_NUMBER) && !field.bits);
    }
    return is_default;
}

Code expression_encode(const Module *module, Expression expression, Arena *scratch,
                       Arena *lasting) {
    VECTOR(Instruction) backwards = {0};
    IndexVector pending = {0};
    VECTOR_PUSH(scratch, pending, expression.count - 1);
    while (pending.count != 0) {
        Term term = expression.items[VECTOR_POP(pending)];
        if (makes_default_struct(expression, &term)) {
            const bool has_descriptor = opcode_takes_descriptor(term.instruction.opcode);
            term.instruction.opcode =
                has_descriptor ? OP_STRUCT_NEW_DEFAULT_DESC : OP_STRUCT_NEW_DEFAULT;
            term.operands = has_descriptor ? &term.operands[term.operand_count - 1] : NULL;
            term.operand_count = has_descriptor;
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

void module_visit_offsets(const Module *module, ExpressionVisitor *visit, void *state) {
    for (DataId id = 0; id < module->data.count; id++) {
        DataSegment *const segment = &module->data.items[id];
        if (!segment->entity.removed && segment->mode == SEGMENT_ACTIVE) {
            visit(state, &segment->offset, NO_INDEX);
        }
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        ElementSegment *const segment = &module->elements.items[id];
        if (!segment->entity.removed && segment->mode == SEGMENT_ACTIVE) {
            visit(state, &segment->offset, NO_INDEX);
        }
    }
}

bool expression_may_trap(Expression expression) {
    for (uint32_t i = 0; i < expression.count; i++) {
        // The last operand ends just before its user.
        if (opcode_takes_descriptor(expression.items[i].instruction.opcode) &&
            type_is_nullable(expression.items[i - 1].type)) {
            return true;
        }
    }
    return false;
}

static bool code_may_trap(const Module *module, const Code *code) {
    if (code == NULL || !code_has_use(code, 1 << USE_OBJECT_TYPE)) {
        return false;
    }
    Arena *const arena = &context_main_worker(module->context)->step;
    const ArenaMark mark = arena_mark(arena);
    const bool may_trap = expression_may_trap(expression_decode(module, code, arena));
    arena_release(arena, mark);
    return may_trap;
}

static bool initializer_may_trap(const Module *module, Space space, uint32_t id) {
    if (space != SPACE_ELEMENT) {
        return code_may_trap(module, space == SPACE_GLOBAL ? &module->globals.items[id].initializer
                                                           : &module->tables.items[id].initializer);
    }
    const ElementSegment *const segment = &module->elements.items[id];
    bool may_trap = false;
    for (uint32_t i = 0; !may_trap && i < segment->items.count; i++) {
        may_trap = code_may_trap(module, segment->items.items[i].expression);
    }
    return may_trap;
}

void module_visit_trapping_initializers(const Module *module, ReferenceVisitor *visit,
                                        void *state) {
    static const Space holders[] = {SPACE_GLOBAL, SPACE_TABLE, SPACE_ELEMENT};
    for (size_t i = 0; module_uses(module, FEATURE_CUSTOM_DESCRIPTORS) && i < COUNT_OF(holders);
         i++) {
        for (uint32_t id = 0; id < module_entity_count(module, holders[i]); id++) {
            if (!module_entity(module, holders[i], id)->removed &&
                initializer_may_trap(module, holders[i], id)) {
                visit(state, holders[i], id);
            }
        }
    }
}
