// One pass over the bytes, running the operand stack with values in place of numbers. Every local
// becomes a variable, for ir/promote.h to turn into values afterwards.
#include "binary/hints.h"
#include "ir/lifter.h"
#include "ir/promote.h"
#include "ir/tidy.h"
#include "ir/watched.h"
#include "support/bits.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

static void lift_local_get(Lifter *lifter, VariableId variable) {
    Known *const known = &lifter->known.items[variable];
    if (known->run != lifter->run || lifter->active.has_try || lifter->options->keeps_locals ||
        trace_watches(&lifter->graph->trace, variable)) {
        const Instruction read = {.opcode = OP_LOCAL_GET, .index = variable};
        const ValueType type = lifter->graph->variables.items[variable];
        *known = (Known){emit(lifter, read, type, NULL, 0), lifter->run};
    }
    push(lifter, known->value);
}

static void write_variable(Lifter *lifter, VariableId variable, ValueId value) {
    emit(lifter, (Instruction){.opcode = OP_LOCAL_SET, .index = variable}, TYPE_NONE, &value, 1);
    lifter->known.items[variable] = (Known){value, lifter->run};
    graph_note_variable(lifter->graph, value, variable);
}

static void lift_select(Lifter *lifter, const Instruction *instruction) {
    const ValueId *const operands = pop_many(lifter, 3);
    const ValueType type = instruction->opcode == OP_SELECT_TYPED
                               ? type_canonical(lifter->module, instruction->named_type)
                               : graph_node(lifter->graph, operands[0])->type;
    push(lifter, emit(lifter, (Instruction){.opcode = OP_SELECT}, type, operands, 3));
}

static void note_waiting_values(Lifter *lifter, uint32_t argument_count) {
    FrameSurvey *const frame = &lifter->graph->frame;
    frame->most_waiting = max_u32(frame->most_waiting, lifter->stack.count - argument_count);
    if (lifter->callers.count == 0) {
        lifter->most_waiting = max_u32(lifter->most_waiting, lifter->stack.count - argument_count);
    }
}

// The operands have left the stack.
static void note_call(Lifter *lifter, const Instruction *call) {
    Graph *const graph = lifter->graph;
    if (call_may_recur(lifter->module, graph->function, call)) {
        graph->frame.saved_words = min_u32(graph->frame.saved_words, lifter->active.saved_words);
    }
    note_waiting_values(lifter, 0);
}

static void lift_derived(Lifter *lifter, const Instruction *instruction) {
    const Module *const module = lifter->module;
    const ValueType top = lifter->stack.count != 0
                              ? graph_node(lifter->graph, VECTOR_LAST(lifter->stack))->type
                              : TYPE_NONE;
    Signature signature;
    instruction_signature(module, instruction, top, &signature);
    const uint32_t count = signature_operand_count(&signature);
    const ValueId *const operands = pop_many(lifter, count);
    const TypeList results = signature.results;
    if (opcode_calls(instruction->opcode)) {
        note_call(lifter, instruction);
    }
    if ((instruction_table[instruction->opcode].traits & ENDS_FLOW) != 0) {
        lifter_terminate(lifter, *instruction, operands, count, 0);
    } else if (results.count == 0) {
        emit(lifter, *instruction, TYPE_NONE, operands, count);
    } else if (results.count == 1) {
        const ValueType type = type_canonical(module, results.items[0]);
        push(lifter, emit(lifter, *instruction, type, operands, count));
    } else {
        const ValueId tuple = emit(lifter, *instruction, TYPE_TUPLE, operands, count);
        for (uint32_t i = 0; i < results.count; i++) {
            push(lifter, emit(lifter, (Instruction){.opcode = OP_PROJECTION, .index = i},
                              type_canonical(module, results.items[i]), &tuple, 1));
        }
    }
}

static void lift_operator(Lifter *lifter, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    if (info->result == TYPE_DERIVED) {
        lift_derived(lifter, instruction);
        return;
    }
    const ValueId *const operands = pop_many(lifter, info->operand_count);
    const ValueId value = emit(lifter, *instruction, info->result, operands, info->operand_count);
    if (info->result != TYPE_NONE) {
        push(lifter, value);
    }
}

// Bodies

// Returns the words that they take in a frame.
static uint32_t add_variables(Lifter *lifter, ValueType type, uint32_t count) {
    Graph *const graph = lifter->graph;
    const uint32_t words = count * frame_words(type);
    VECTOR_RESERVE(graph->arena, graph->variables, count);
    VECTOR_RESERVE(graph->temporary, lifter->known, count);
    for (type = type_canonical(lifter->module, type); count != 0; count--) {
        graph->variables.items[graph->variables.count++] = type;
        lifter->known.items[lifter->known.count++] = (Known){NO_VALUE, 0};
    }
    return words;
}

// Declares its variables and opens its frame. The arguments, if it is inlined, are on the stack.
// Returns what the variables took in a frame.
static FrameSize enter_body(Lifter *lifter, FunctionId function, const Code *code, bool is_last) {
    const Module *const module = lifter->module;
    Graph *const graph = lifter->graph;
    lifter->graph->input_size += code->bytes.size;
    lifter->active = (Activation){function,
                                  reader_make(code->bytes, graph->arena->failure),
                                  {code, 0},
                                  graph->variables.count,
                                  lifter->frames.count,
                                  is_last,
                                  code->has_try,
                                  lifter->active.saved_words};
    FrameSize frame = {0, FRAME_HEADER_WORDS};
    const TypeList parameters = module_function_type(module, function)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        frame.words += add_variables(lifter, parameters.items[i], 1);
    }
    for (uint32_t groups = read_u32(&lifter->active.reader); groups != 0; groups--) {
        const uint32_t count = read_u32(&lifter->active.reader);
        frame.words += add_variables(lifter, read_value_type(&lifter->active.reader), count);
        frame.locals += count;
    }
    const BlockType type = BLOCK_SIGNATURE | module->functions.items[function].type;
    lifter_open_frame(lifter, &(Instruction){.opcode = OP_BLOCK, .block_type = type});
    return frame;
}

static void leave_body(Lifter *lifter) {
    const bool is_last = lifter->active.is_last;
    lifter->active = VECTOR_POP(lifter->callers);
    if (is_last) {
        lifter_jump(lifter, &lifter->frames.items[0]);
    }
}

static bool try_to_inline(Lifter *lifter, FunctionId callee, bool is_last) {
    const Code *const *const inlinees = lifter->options->inlining.inlinees;
    const Code *const code = inlinees != NULL ? inlinees[callee] : NULL;
    const bool *const only_in_loops = lifter->options->inlining.only_in_loops;
    if (code == NULL || callee == lifter->active.function ||
        (only_in_loops != NULL && only_in_loops[callee] && lifter->loop_depth == 0) ||
        lifter->graph->input_size + code->bytes.size > lifter->options->inlining.size_limit ||
        (lifter->options->is_thrifty && code->bytes.data[0] != 0)) {
        return false;
    }
    Graph *const graph = lifter->graph;
    const Function *const functions = lifter->module->functions.items;
    if (!code_may_move(&functions[callee], &functions[graph->function]) ||
        !frame_may_take_in(lifter->module, graph->function, graph->frame, callee, code,
                           graph->arena->failure)) {
        return false;
    }
    const uint32_t parameter_count = module_function_type(lifter->module, callee)->parameters.count;
    note_waiting_values(lifter, parameter_count);
    VECTOR_PUSH(graph->temporary, lifter->callers, lifter->active);
    const FrameSize frame = enter_body(lifter, callee, code, is_last);
    lifter->active.saved_words += is_last ? 0 : frame.words;
    const VariableId first_local = lifter->active.first_variable + parameter_count;
    for (VariableId variable = first_local; variable-- > lifter->active.first_variable;) {
        write_variable(lifter, variable, VECTOR_POP(lifter->stack));
    }
    // Only the first entry finds the locals still zero.
    for (VariableId variable = first_local;
         lifter->loop_depth != 0 && variable < graph->variables.count; variable++) {
        const ValueType type = graph->variables.items[variable];
        if (type_is_defaultable(type)) {
            write_variable(lifter, variable, graph_default_value(graph, type));
        }
    }
    return true;
}

// In a body that was inlined at an ordinary call, a tail call must not leave the caller's frame.
// Such a body has no handlers of its own to escape.
static void lift_tail_call(Lifter *lifter, Instruction call) {
    if (!lifter->active.is_last) {
        call.opcode = call.opcode - OP_RETURN_CALL + OP_CALL;
        lift_derived(lifter, &call);
        lifter_jump(lifter, &lifter->frames.items[lifter->active.frame]);
    } else if (call.opcode != OP_RETURN_CALL || lifter->scope != ROOT_SCOPE ||
               !try_to_inline(lifter, call.index, true)) {
        lift_derived(lifter, &call);
    }
}
_Static_assert(OP_RETURN_CALL_REF - OP_RETURN_CALL == OP_CALL_REF - OP_CALL, "listed alike");

// A call that may go is better not inlined, if it is plain that nothing uses its result.
static bool is_about_to_go(const Lifter *lifter, FunctionId callee) {
    return lifter->graph->drops_removable_calls &&
           call_is_removable(lifter->module, callee, lifter->origin) &&
           (module_function_type(lifter->module, callee)->results.count == 0 ||
            *lifter->active.reader.next == instruction_table[OP_DROP].encoding);
}

static void lift_instruction(Lifter *lifter, const Instruction *instruction) {
    const VariableId variable = lifter->active.first_variable + instruction->index;
    switch (instruction->opcode) {
    case OP_NOP:
        break;
    case OP_DROP:
        lifter->stack.count--;
        break;
    case OP_LOCAL_GET:
        lift_local_get(lifter, variable);
        break;
    case OP_LOCAL_SET:
        write_variable(lifter, variable, VECTOR_POP(lifter->stack));
        break;
    case OP_LOCAL_TEE:
        write_variable(lifter, variable, VECTOR_POP(lifter->stack));
        lift_local_get(lifter, variable);
        break;
    case OP_I32_CONST:
    case OP_I64_CONST:
    case OP_F32_CONST:
    case OP_F64_CONST:
    case OP_V128_CONST:
    case OP_REF_NULL:
    case OP_REF_FUNC:
        push(lifter, graph_constant(lifter->graph, *instruction));
        break;
    case OP_STRING_AS_WTF16:
        lift_derived(lifter, &(Instruction){.opcode = OP_REF_AS_NON_NULL});
        break;
    case OP_SELECT:
    case OP_SELECT_TYPED:
        lift_select(lifter, instruction);
        break;
    case OP_BLOCK:
        lifter_open_frame(lifter, instruction);
        break;
    case OP_LOOP:
        lift_loop(lifter, instruction);
        break;
    case OP_IF:
        lift_if(lifter, instruction);
        break;
    case OP_ELSE:
        lift_else(lifter);
        break;
    case OP_END:
        lift_end(lifter);
        if (lifter->frames.count == lifter->active.frame && lifter->callers.count != 0) {
            leave_body(lifter);
        }
        break;
    case OP_CALL:
        if (is_about_to_go(lifter, instruction->index) ||
            !try_to_inline(lifter, instruction->index, false)) {
            lift_derived(lifter, instruction);
        }
        break;
    case OP_RETURN_CALL:
    case OP_RETURN_CALL_INDIRECT:
    case OP_RETURN_CALL_REF:
        lift_tail_call(lifter, *instruction);
        break;
    case OP_BR:
        lifter_jump(lifter, frame_at(lifter, instruction->index));
        break;
    case OP_RETURN:
        lifter_jump(lifter, &lifter->frames.items[lifter->active.frame]);
        break;
    case OP_BR_IF:
        lift_br_if(lifter, instruction->index);
        break;
    case OP_BR_TABLE:
        lift_br_table(lifter, instruction);
        break;
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        lift_br_on(lifter, *instruction);
        break;
    case OP_RESUME:
    case OP_RESUME_THROW:
    case OP_RESUME_THROW_REF: {
        Instruction resume = *instruction;
        if (!lift_resume(lifter, &resume)) {
            lift_derived(lifter, &resume);
        }
        break;
    }
    case OP_TRY:
    case OP_TRY_TABLE:
        lift_try(lifter, instruction);
        break;
    case OP_CATCH:
        lift_catch(lifter, (CatchClause){.kind = CATCH_TAG, .tag = instruction->index});
        break;
    case OP_CATCH_ALL:
        lift_catch(lifter, (CatchClause){.kind = CATCH_ALL});
        break;
    case OP_DELEGATE:
        lift_delegate(lifter, instruction->index);
        break;
    case OP_RETHROW: {
        const ScopeId scope = frame_at(lifter, instruction->index)->inside;
        lifter_terminate(lifter, (Instruction){.opcode = OP_RETHROW, .index = scope}, NULL, 0, 0);
        break;
    }
    default:
        lift_operator(lifter, instruction);
    }
}

// Whether an instruction met in unreachable code leaves it unreachable.
static bool skip_instruction(Lifter *lifter, Opcode opcode) {
    switch (opcode) {
    case OP_BLOCK:
    case OP_LOOP:
    case OP_IF:
    case OP_TRY:
    case OP_TRY_TABLE:
        lifter->skipped_depth++;
        return true;
    case OP_ELSE:
    case OP_CATCH:
    case OP_CATCH_ALL:
        return lifter->skipped_depth != 0;
    case OP_END:
    case OP_DELEGATE:
        if (lifter->skipped_depth == 0) {
            return false;
        }
        lifter->skipped_depth--;
        return true;
    default:
        return true;
    }
}

static void lift_next(Lifter *lifter) {
    Instruction instruction;
    decode_instruction(&lifter->active.reader, &instruction);
    if (lifter->block != NO_BLOCK || !skip_instruction(lifter, instruction.opcode)) {
        lift_instruction(lifter, &instruction);
    }
}

Graph *graph_lift_with(const Module *module, FunctionId function, Worker *worker,
                       const LiftOptions *options) {
    const Code *const code = &module->functions.items[function].body;
    const uint32_t size = options->inlining.sizes != NULL ? options->inlining.sizes[function]
                                                          : (uint32_t)code->bytes.size;
    Graph *const graph = graph_create(module, function, size, &worker->scratch, &worker->temporary);
    graph->may_drop_traps = options->may_drop_traps;
    graph->drops_removable_calls = options->drops_removable_calls && module->has_removable_calls;
    graph->callee_effects = options->callee_effects;
    graph->is_thrifty = options->is_thrifty;

    const ArenaMark mark = arena_mark(graph->temporary);
    Lifter lifter = {.graph = graph, .module = module, .options = options, .run = 1};
    VECTOR_RESERVE(graph->temporary, lifter.stack, 32);
    VECTOR_RESERVE(graph->temporary, lifter.listed, 128);
    VECTOR_RESERVE(graph->temporary, lifter.frames, 16);
    lifter_start_block(&lifter, ENTRY_BLOCK);
    graph->frame = (FrameSurvey){enter_body(&lifter, function, code, true), 0, UINT32_MAX};
    lifter.frames.items[0].label = EXIT_BLOCK;
    lifter.stack.count = 0;
    graph->trace =
        trace_make(module, function, graph->variables.count, options->keeps_names, graph->arena);
    while (lifter.frames.count != 0) {
        const ValueId first = graph->nodes.count;
        if (graph_is_traced(graph)) {
            lifter.origin =
                origin_cursor_advance(&lifter.active.origins, lifter.active.reader.next);
        }
        lift_next(&lifter);
        graph_attribute(graph, first, lifter.origin);
    }
    graph->frame.own.words += lifter.most_waiting;
    graph->trace.end = lifter.origin;
    arena_release(graph->temporary, mark);

    if (!options->keeps_locals) {
        graph_promote_variables(graph);
    }
    graph_tidy(graph);
    if (graph->trace.is_watched != NULL && !options->keeps_locals) {
        graph_share_watched_reads(graph);
    }
    return graph;
}
