// Follows the operand stack through one body, to learn what supplies and what reads each slot.
//
// Compilers reuse a dead parameter as a local, so a read counts only if some path reaches it
// without a write. One forward walk finds that exactly: a path around a loop only adds writes.
#include "code/constants.h"
#include "code/cursor.h"
#include "passes/interprocedural/dae/dae.h"
#include "support/bits.h"
#include "wasm/signature.h"

#define ALL_PARAMETERS UINT32_MAX

typedef struct Frame {
    Opcode opcode;  // An `if` becomes OP_ELSE with its second arm.
    uint32_t floor; // The height of the stack outside it.
    uint32_t parameter_count;
    uint32_t result_count;
    ParameterSet assigned_at_start;
    ParameterSet assigned_at_end; // On all the paths so far that lead there.
} Frame;

typedef struct Scan {
    const Module *module;
    const Summary *summaries;
    Summary *summary;
    FunctionId function;
    Arena *arena;
    Cursor cursor;
    VECTOR(Operand) stack;
    VECTOR(Frame) frames;
    uint32_t floor;        // That of the innermost frame.
    ParameterSet assigned; // On every path to here.
    Operand *next_argument;
    Exits exits;
} Scan;

// The stack

static inline void push(Scan *scan, Source origin, uint32_t start, ParameterSet reads) {
    VECTOR_PUSH(scan->arena, scan->stack, (Operand){start, scan->cursor.end, reads, origin});
}

static inline void push_results(Scan *scan, uint32_t count) {
    for (; count > 0; count--) {
        push(scan, count == 1 ? FROM_OTHER : FROM_BURIED, scan->cursor.start, 0);
    }
}

static inline Operand pop(Scan *scan) {
    return scan->stack.count > scan->floor ? VECTOR_POP(scan->stack)
                                           : (Operand){.origin = FROM_NOWHERE};
}

static inline void consume(Scan *scan, uint32_t count) {
    for (count = min_u32(count, scan->stack.count - scan->floor); count > 0; count--) {
        scan->summary->used |= VECTOR_POP(scan->stack).reads;
    }
}

static Operand pop_for(Scan *scan, Fate fate) {
    const Operand operand = pop(scan);
    if (operand.origin == FROM_CALL) {
        scan->summary->sites[operand.start].fate = fate;
        scan->summary->sites[operand.start].drop = scan->cursor.start;
    }
    return operand;
}

// Control

static void end_flow(Scan *scan) {
    while (scan->stack.count > scan->floor) {
        scan->summary->used |= pop_for(scan, FATE_ABANDONED).reads;
    }
    scan->assigned = ALL_PARAMETERS;
}

static void leave_function(Scan *scan, bool may_stay) {
    const uint32_t count = scan->frames.items[0].result_count;
    if (scan->summary->slots == NULL || count != 1) {
        consume(scan, count);
        return;
    }
    const Operand operand = pop_for(scan, FATE_RETURNED);
    scan->summary->returned |= operand.reads;
    VECTOR_PUSH(scan->arena, scan->exits, (Exit){operand, may_stay});
}

// Notes a path to a label, and returns how many values it carries.
static uint32_t reach_label(Scan *scan, uint32_t label) {
    Frame *const frame = &scan->frames.items[scan->frames.count - 1 - label];
    scan->summary->fixes_result |= frame == scan->frames.items;
    if (frame->opcode == OP_LOOP) {
        return frame->parameter_count;
    }
    frame->assigned_at_end &= scan->assigned;
    return frame->result_count;
}

static void open_frame(Scan *scan, const Instruction *instruction) {
    if (instruction->opcode == OP_TRY_TABLE) {
        Reader clauses = reader_at(&scan->cursor.reader, instruction->bytes);
        for (uint32_t left = read_u32(&clauses); left > 0; left--) {
            reach_label(scan, decode_catch_clause(&clauses).label);
        }
    }
    const uint32_t count = block_parameters(scan->module, &instruction->block_type).count;
    consume(scan, count + (instruction->opcode == OP_IF));
    scan->floor = scan->stack.count;
    VECTOR_PUSH(scan->arena, scan->frames,
                (Frame){instruction->opcode, scan->floor, count,
                        block_results(scan->module, &instruction->block_type).count, scan->assigned,
                        ALL_PARAMETERS});
    push_results(scan, count);
}

static Frame *end_arm(Scan *scan) {
    Frame *const frame = &VECTOR_LAST(scan->frames);
    consume(scan, frame->result_count);
    frame->assigned_at_end &= scan->assigned;
    return frame;
}

static void start_arm(Scan *scan, const Instruction *instruction) {
    Frame *const frame = end_arm(scan);
    frame->opcode = instruction->opcode;
    scan->assigned = frame->assigned_at_start;
    if (instruction->opcode == OP_ELSE) {
        push_results(scan, frame->parameter_count);
    } else if (instruction->opcode == OP_CATCH) {
        push_results(scan, module_tag_payload(scan->module, instruction->index).count);
    }
}

static void close_frame(Scan *scan) {
    if (scan->frames.count == 1) {
        leave_function(scan, false);
        return;
    }
    const Frame *const frame = end_arm(scan);
    scan->assigned = frame->assigned_at_end &
                     (frame->opcode == OP_IF ? frame->assigned_at_start : ALL_PARAMETERS);
    scan->frames.count--;
    scan->floor = VECTOR_LAST(scan->frames).floor;
    push_results(scan, frame->result_count);
}

static void branch(Scan *scan, uint32_t label) {
    if (label == scan->frames.count - 1) {
        leave_function(scan, true);
    } else {
        consume(scan, reach_label(scan, label));
    }
    end_flow(scan);
}

static void branch_by_table(Scan *scan, const Instruction *instruction) {
    Reader labels = reader_at(&scan->cursor.reader, instruction->bytes);
    uint32_t count = 0;
    for (uint64_t left = (uint64_t)read_u32(&labels) + 1; left > 0; left--) {
        count = reach_label(scan, read_u32(&labels));
    }
    consume(scan, count + 1);
    end_flow(scan);
}

// The values that the branch would carry must stay, so they count as consumed and made anew.
static void branch_on_condition(Scan *scan, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const uint32_t count = reach_label(scan, instruction->index);
    consume(scan, count + branch_extra_operands(opcode));
    push_results(scan, branch_result_count(opcode, count));
}

static void reach_handlers(Scan *scan, const Instruction *resume) {
    Reader clauses = resume_clauses(&scan->cursor.reader, resume);
    for (uint32_t left = read_u32(&clauses); left > 0; left--) {
        const ResumeClause clause = decode_resume_clause(&clauses);
        if (!clause.is_switch) {
            reach_label(scan, clause.label);
        }
    }
}

// Other instructions

static void get_local(Scan *scan, uint32_t index) {
    Summary *const summary = scan->summary;
    ParameterSet reads = 0;
    if (index < summary->parameter_count) {
        reads = (1U << index) & ~(scan->assigned & summary->written);
        summary->slots[index].read_count += reads != 0;
    }
    push(scan, reads != 0 ? FROM_PARAMETER : FROM_PURE, scan->cursor.start, reads);
}

static void set_local(Scan *scan, uint32_t index) {
    consume(scan, 1);
    if (index < scan->summary->parameter_count) {
        scan->summary->written |= 1U << index;
        scan->assigned |= 1U << index;
    }
}

static void call_candidate(Scan *scan, const Instruction *instruction) {
    const DefinedType *const type = module_function_type(scan->module, instruction->index);
    Operand *const arguments = scan->next_argument;
    scan->next_argument += type->parameters.count;
    for (uint32_t i = type->parameters.count; i-- > 0;) {
        arguments[i] = pop_for(scan, FATE_PASSED);
    }
    const uint32_t site = scan->summary->site_count++;
    scan->summary->sites[site] = (CallSite){.caller = scan->function,
                                            .callee = instruction->index,
                                            .arguments = arguments,
                                            .end = scan->cursor.end,
                                            .is_tail_call = instruction->opcode == OP_RETURN_CALL};
    if (type->results.count == 1) {
        push(scan, FROM_CALL, site, 0);
    } else {
        push_results(scan, type->results.count);
    }
}

// An instruction with one result and no effect joins the pure operands just before it, to form one
// expression that can be cut out.
static inline void operate(Scan *scan, Traits traits, uint32_t operand_count,
                           uint32_t result_count) {
    const Traits harmless = READS_STORE | ALLOCATES;
    bool is_pure = (traits & ((EFFECTS & ~harmless) | SYNCHRONISES)) == 0 && result_count == 1;
    uint32_t start = scan->cursor.start;
    ParameterSet reads = 0;
    for (; is_pure && operand_count > 0; operand_count--) {
        const Operand operand = pop(scan);
        is_pure = operand_is_pure(&operand) && operand.end == start;
        start = operand.start;
        reads |= operand.reads;
    }
    if (is_pure) {
        push(scan, FROM_PURE, start, reads);
        return;
    }
    scan->summary->used |= reads;
    consume(scan, operand_count);
    push_results(scan, result_count);
}

static void operate_by_signature(Scan *scan, const Instruction *instruction) {
    const Traits traits = instruction_table[instruction->opcode].traits;
    const bool is_direct = instruction_names(instruction->opcode, SPACE_FUNCTION);
    if (is_direct && scan->summaries[instruction->index].slots != NULL) {
        call_candidate(scan, instruction);
    } else {
        Signature signature;
        instruction_signature(scan->module, instruction, TYPE_BOTTOM, &signature);
        operate(scan, traits, signature_operand_count(&signature), signature.results.count);
    }
    if ((traits & ENDS_FLOW) != 0) {
        scan->summary->fixes_result |= (traits & CALLS) == CALLS;
        end_flow(scan);
    }
}

static inline void scan_instruction(Scan *scan, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    switch (instruction->opcode) {
    case OP_LOCAL_GET:
        get_local(scan, instruction->index);
        break;
    case OP_LOCAL_SET:
        set_local(scan, instruction->index);
        break;
    case OP_LOCAL_TEE:
        set_local(scan, instruction->index);
        push(scan, FROM_TEE, scan->cursor.start, 0);
        break;
    case OP_DROP:
        scan->summary->used |= pop_for(scan, FATE_DROPPED).reads;
        break;
    case OP_SELECT:
        operate(scan, 0, 3, 1);
        break;
    case OP_BLOCK:
    case OP_LOOP:
    case OP_IF:
    case OP_TRY:
    case OP_TRY_TABLE:
        open_frame(scan, instruction);
        break;
    case OP_ELSE:
    case OP_CATCH:
    case OP_CATCH_ALL:
        start_arm(scan, instruction);
        break;
    case OP_END:
    case OP_DELEGATE:
        close_frame(scan);
        break;
    case OP_BR:
        branch(scan, instruction->index);
        break;
    case OP_RETURN:
        branch(scan, scan->frames.count - 1);
        break;
    case OP_BR_TABLE:
        branch_by_table(scan, instruction);
        break;
    case OP_BR_IF:
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        branch_on_condition(scan, instruction);
        break;
    case OP_RESUME:
    case OP_RESUME_THROW:
    case OP_RESUME_THROW_REF:
        reach_handlers(scan, instruction);
        operate_by_signature(scan, instruction);
        break;
    case OP_UNREACHABLE:
    case OP_RETHROW:
        end_flow(scan);
        break;
    default:
        if (instruction_is_fixed(scan->module, instruction)) {
            push(scan, FROM_CONSTANT, scan->cursor.start, 0);
        } else if (info->result == TYPE_DERIVED) {
            operate_by_signature(scan, instruction);
        } else {
            operate(scan, info->traits, info->operand_count, info->result != TYPE_NONE);
        }
        break;
    }
}

Exits dae_scan(const Module *module, Summary *summaries, FunctionId function, Worker *worker) {
    Summary *const summary = &summaries[function];
    summary->site_count = 0;
    summary->written = 0;
    for (uint32_t i = 0; i < summary->parameter_count; i++) {
        summary->slots[i].read_count = 0;
    }
    Scan scan = {.module = module,
                 .summaries = summaries,
                 .summary = summary,
                 .function = function,
                 .arena = &worker->scratch,
                 .cursor =
                     cursor_at_body(&module->functions.items[function].body, &worker->failure),
                 .next_argument = summary->arguments};
    VECTOR_RESERVE(scan.arena, scan.stack, 64);
    VECTOR_RESERVE(scan.arena, scan.frames, 32);
    VECTOR_PUSH(scan.arena, scan.frames,
                (Frame){.opcode = OP_BLOCK,
                        .result_count = module_function_type(module, function)->results.count});
    while (cursor_next(&scan.cursor)) {
        scan_instruction(&scan, &scan.cursor.instruction);
    }
    return scan.exits;
}
