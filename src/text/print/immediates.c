#include "text/print/immediates.h"

#include "support/bits.h"

static inline void print_number(Buffer *output, const char *lead, uint64_t number) {
    print_text(output, lead);
    print_unsigned(output, number);
}

// `type` is the one whose field may be meant.
static inline void print_operand_index(ImmediateContext *site, Space space, uint32_t index,
                                       TypeId type) {
    const Printer *const printer = &site->printer;
    switch (space) {
    case SPACE_LOCAL:
        print_reference(printer->output, site->locals, index);
        break;
    case SPACE_LABEL:
        print_branch_target(printer->output, &site->labels, index);
        break;
    case SPACE_FIELD:
        print_reference(printer->output, &printer->catalogue->fields[type], index);
        break;
    case SPACE_LENGTH:
        print_number(printer->output, " ", index);
        break;
    case SPACE_STRING:
        print_text(printer->output, " ");
        print_string(printer->output, printer->catalogue->module->strings.items[index].text);
        break;
    default:
        if (index != 0 || !index_is_optional(space)) {
            print_index(printer, space, index);
        }
    }
}

static void print_indices(ImmediateContext *site, const InstructionInfo *info, uint32_t first,
                          uint32_t second) {
    if (!index_is_optional(info->spaces[1])) {
        print_operand_index(site, info->spaces[0], first, 0);
        print_operand_index(site, info->spaces[1], second, first);
    } else if (info->spaces[0] != info->spaces[1]) {
        print_operand_index(site, info->spaces[1], second, 0);
        if (info->spaces[0] == SPACE_TYPE) {
            print_type_use(&site->printer, first, NULL);
        } else {
            print_index(&site->printer, info->spaces[0], first);
        }
    } else if (first != 0 || second != 0) {
        print_index(&site->printer, info->spaces[0], first);
        print_index(&site->printer, info->spaces[1], second);
    }
}

static void print_access(ImmediateContext *site, const InstructionInfo *info,
                         const Instruction *instruction) {
    Buffer *const output = site->printer.output;
    print_operand_index(site, SPACE_MEMORY, instruction->access.memory, 0);
    if (instruction->offset != 0) {
        print_number(output, " offset=", instruction->offset);
    }
    const uint64_t alignment = (uint64_t)1 << instruction->access.alignment;
    if (alignment != info->extent) {
        print_number(output, " align=", alignment);
    }
}

static void print_vector(Buffer *output, const uint8_t *bytes) {
    print_text(output, " i32x4");
    for (size_t i = 0; i < 16; i += 4) {
        print_text(output, " 0x");
        for (size_t j = 4; j-- > 0;) {
            put_hexadecimal(buffer_reserve(output, 2), bytes[i + j]);
            output->size += 2;
        }
    }
}

static void print_label_table(ImmediateContext *site, const uint8_t *table) {
    Reader reader = reader_at(&site->code, table);
    for (uint32_t left = read_u32(&reader) + 1; left > 0; left--) {
        print_branch_target(site->printer.output, &site->labels, read_u32(&reader));
    }
}

static void print_catch_clauses(ImmediateContext *site, const uint8_t *clauses) {
    Buffer *const output = site->printer.output;
    Reader reader = reader_at(&site->code, clauses);
    for (uint32_t left = read_u32(&reader); left > 0; left--) {
        const CatchClause clause = decode_catch_clause(&reader);
        print_text(output, " (");
        print_text(output, catch_keywords[clause.kind]);
        if (catch_has_tag(clause.kind)) {
            print_index(&site->printer, SPACE_TAG, clause.tag);
        }
        print_branch_target(output, &site->labels, clause.label);
        print_text(output, ")");
    }
}

static void print_resume(ImmediateContext *site, const Instruction *instruction) {
    Buffer *const output = site->printer.output;
    print_index(&site->printer, SPACE_TYPE, instruction->index);
    if (instruction->opcode == OP_RESUME_THROW) {
        print_index(&site->printer, SPACE_TAG, instruction->resume.tag);
    }
    Reader reader = resume_clauses(&site->code, instruction);
    for (uint32_t left = read_u32(&reader); left > 0; left--) {
        const ResumeClause clause = decode_resume_clause(&reader);
        print_text(output, " (on");
        print_index(&site->printer, SPACE_TAG, clause.tag);
        if (clause.is_switch) {
            print_text(output, " switch");
        } else {
            print_branch_target(output, &site->labels, clause.label);
        }
        print_text(output, ")");
    }
}

void print_immediates(ImmediateContext *site, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const Printer *const printer = &site->printer;
    Buffer *const output = printer->output;
    switch ((Immediate)info->immediate) {
    case IMMEDIATE_NONE:
    case IMMEDIATE_ZERO_BYTE:
        break;
    case IMMEDIATE_INDEX:
        print_operand_index(site, info->spaces[0], instruction->index, 0);
        break;
    case IMMEDIATE_INDICES:
        print_indices(site, info, instruction->index, (uint32_t)instruction->second);
        break;
    case IMMEDIATE_ACCESS:
        print_access(site, info, instruction);
        break;
    case IMMEDIATE_ACCESS_LANE:
        print_access(site, info, instruction);
        // fall through
    case IMMEDIATE_LANE:
        print_number(output, " ", instruction->access.lane);
        break;
    case IMMEDIATE_I32:
    case IMMEDIATE_I64:
        print_text(output, " ");
        print_signed(output, sign_extend(instruction->bits, info->result == TYPE_I32 ? 32 : 64));
        break;
    case IMMEDIATE_F32:
    case IMMEDIATE_F64:
        print_text(output, " ");
        print_float(output, instruction->bits, info->result == TYPE_F32 ? 32 : 64);
        break;
    case IMMEDIATE_V128:
        print_vector(output, instruction->bytes);
        break;
    case IMMEDIATE_SHUFFLE:
        for (size_t i = 0; i < 16; i++) {
            print_number(output, " ", instruction->bytes[i]);
        }
        break;
    case IMMEDIATE_BLOCK_TYPE:
    case IMMEDIATE_RESULT_TYPE: // A value type is a block type too.
        print_block_type(printer, instruction->block_type);
        break;
    case IMMEDIATE_TRY_TABLE:
        print_block_type(printer, instruction->block_type);
        print_catch_clauses(site, instruction->bytes);
        break;
    case IMMEDIATE_RESUME:
        print_resume(site, instruction);
        break;
    case IMMEDIATE_LABEL_TABLE:
        print_label_table(site, instruction->bytes);
        break;
    case IMMEDIATE_NULLABLE_TYPE:
    case IMMEDIATE_NON_NULL_TYPE:
        if (instruction->opcode == OP_REF_NULL) {
            print_heap_type(printer, instruction->named_type);
        } else {
            print_value_type(printer, instruction->named_type);
        }
        break;
    case IMMEDIATE_BRANCH_CAST:
        print_branch_target(output, &site->labels, instruction->index);
        print_value_type(printer, instruction->cast.source);
        print_value_type(printer, instruction->cast.target);
        break;
    }
}
