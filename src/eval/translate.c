// From validated bytes to a Routine, in one pass. translate_control.c has the control flow.
#include "binary/decode.h"
#include "eval/translator.h"
#include "support/bits.h"
#include "wasm/signature.h"

static void emit_value(Translator *translator, Step step) {
    step.result = translator_push(translator, 1);
    translator_emit(translator, step);
}

static void emit_constant(Translator *translator, uint64_t bits) {
    emit_value(translator, (Step){.operation = STEP_CONSTANT, .bits = bits});
}

static void emit_operator(Translator *translator, Opcode opcode) {
    Step step = {.operation = (uint16_t)opcode};
    if (instruction_table[opcode].operand_count == 2) {
        const Step *const constant = translator_producer(translator, STEP_CONSTANT);
        if (constant != NULL) {
            step.operation += STEP_WITH_CONSTANT;
            step.bits = constant->bits;
            translator->steps.count--;
            translator->top--;
        } else {
            step.b = translator_pop(translator);
        }
    }
    step.a = translator_pop(translator);
    emit_value(translator, step);
}

static Step local_copy(const Translator *translator, uint32_t target, uint32_t source) {
    return (Step){.operation = translator->has_vector_local ? STEP_MOVE : STEP_COPY,
                  .result = target,
                  .a = source};
}

static void get_local(Translator *translator, uint32_t local) {
    translator_emit(translator, local_copy(translator, translator_push(translator, 1), local));
}

// Whether a step only writes `result`, so that it could as well write somewhere else.
static bool writes_anywhere(uint32_t operation) {
    return operation <= STEP_MOVE || operation >= STEP_WITH_CONSTANT ||
           (operation >= STEP_LOAD8 && operation <= STEP_LOAD64) || operation == STEP_GLOBAL_GET;
}

static void set_local(Translator *translator, uint32_t local) {
    const uint32_t last =
        translator->steps.count == 0 ? STEP_HALT : VECTOR_LAST(translator->steps).operation;
    Step *const producer = writes_anywhere(last) ? translator_producer(translator, last) : NULL;
    translator->top--;
    if (producer != NULL) {
        producer->result = local;
    } else {
        translator_emit(translator, local_copy(translator, local, translator->top));
    }
}

// The operator that finishes a load, or OP_NOP.
static Opcode load_extension(Opcode load) {
    switch (load) {
    case OP_I32_LOAD8_S:
        return OP_I32_EXTEND8_S;
    case OP_I32_LOAD16_S:
        return OP_I32_EXTEND16_S;
    case OP_I64_LOAD8_S:
        return OP_I64_EXTEND8_S;
    case OP_I64_LOAD16_S:
        return OP_I64_EXTEND16_S;
    case OP_I64_LOAD32_S:
        return OP_I64_EXTEND32_S;
    default:
        return OP_NOP;
    }
}

static void emit_access(Translator *translator, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const bool is_store = info->result == TYPE_NONE;
    Step step = {.operation = (uint16_t)((is_store ? STEP_STORE8 : STEP_LOAD8) +
                                         count_trailing_zeros(info->extent)),
                 .bits = instruction->offset,
                 .memory = translator->instance->memories[instruction->access.memory]};
    step.b = is_store ? translator_pop(translator) : 0;
    step.a = translator_pop(translator);
    if (is_store) {
        translator_emit(translator, step);
        return;
    }
    emit_value(translator, step);
    if (load_extension(instruction->opcode) != OP_NOP) {
        emit_operator(translator, load_extension(instruction->opcode));
    }
}

static void emit_call(Translator *translator, const Instruction *instruction, uint16_t operation) {
    const Instance *const instance = translator->instance;
    Step step = {.operation = operation,
                 .is_tail_call = (instruction_table[instruction->opcode].traits & ENDS_FLOW) != 0,
                 .handler = VECTOR_LAST(translator->constructs).handler};
    const DefinedType *signature = NULL;
    if (operation == STEP_CALL) {
        step.function = instance->functions[instruction->index];
        signature = step.function->signature;
    } else {
        step.a = translator_pop(translator);
        step.type = instance->types[instruction->index];
        step.table = operation == STEP_CALL_INDIRECT ? instance->tables[instruction->second] : NULL;
        signature = &instance->module->types.items[instruction->index];
    }
    translator->top -= signature->parameters.count;
    step.result = translator_push(translator, signature->results.count);
    translator_emit(translator, step);
}

static uint16_t general_operation(const InstructionInfo *info) {
    if ((info->features & FEATURE_GC) != 0) {
        return STEP_HEAP;
    }
    if (info->features == FEATURE_STACK_SWITCHING) {
        return STEP_SWITCHING;
    }
    if (info->features == FEATURE_STRINGS) {
        return STEP_STRING;
    }
    if ((info->traits & (READS_MEMORY | WRITES_MEMORY)) != 0) {
        return STEP_MEMORY;
    }
    return (info->traits & (READS_TABLE | WRITES_TABLE)) != 0 ? STEP_TABLE : STEP_NUMERIC;
}

static void emit_general(Translator *translator, const Instruction *instruction) {
    Signature signature;
    instruction_signature(translator->instance->module, instruction, TYPE_EXTERNREF, &signature);
    translator->top -= signature_operand_count(&signature);
    const uint32_t first = translator_push(translator, signature.results.count);
    translator_emit(
        translator,
        (Step){.operation = general_operation(&instruction_table[instruction->opcode]),
               .result = first,
               .handler = VECTOR_LAST(translator->constructs).handler,
               .instruction = ARENA_COPY(translator->arena, Instruction, instruction, 1),
               .instance = translator->instance});
    if (opcode_resumes(instruction->opcode)) {
        translate_resume_clauses(translator, instruction, first);
    }
}

static void translate_by_shape(Translator *translator, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const bool is_scalar =
        (info->features & (FEATURE_SIMD | FEATURE_RELAXED_SIMD | FEATURE_THREADS)) == 0;
    if (is_scalar && info->immediate == IMMEDIATE_ACCESS) {
        emit_access(translator, instruction);
    } else if (is_scalar && info->operand_count != 0) {
        emit_operator(translator, instruction->opcode);
    } else {
        emit_general(translator, instruction);
    }
}

// Handles are numbers, so several reference instructions are those of i64.
static void translate_plain(Translator *translator, const Instruction *instruction) {
    const Instance *const instance = translator->instance;
    const uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OP_NOP:
    case OP_ATOMIC_FENCE:
    case OP_ANY_CONVERT_EXTERN:
    case OP_EXTERN_CONVERT_ANY:
        break;
    case OP_UNREACHABLE:
        translator_emit(translator, (Step){.operation = STEP_UNREACHABLE});
        break;
    case OP_DROP:
        translator->top--;
        break;
    case OP_SELECT:
    case OP_SELECT_TYPED: {
        const uint32_t condition = translator_pop(translator);
        translator->top -= 2;
        emit_value(translator, (Step){.operation = STEP_SELECT, .a = condition});
        break;
    }
    case OP_LOCAL_GET:
        get_local(translator, index);
        break;
    case OP_LOCAL_SET:
        set_local(translator, index);
        break;
    case OP_LOCAL_TEE:
        set_local(translator, index);
        get_local(translator, index);
        break;
    case OP_GLOBAL_GET:
        emit_value(translator,
                   (Step){.operation = STEP_GLOBAL_GET, .global = instance->globals[index]});
        break;
    case OP_GLOBAL_SET:
        translator->top--;
        translator_emit(translator, (Step){.operation = STEP_GLOBAL_SET,
                                           .a = translator->top,
                                           .global = instance->globals[index]});
        break;
    case OP_I32_CONST:
    case OP_I64_CONST:
    case OP_F32_CONST:
    case OP_F64_CONST:
    case OP_REF_NULL:
        emit_constant(translator, instruction->bits);
        break;
    case OP_REF_FUNC:
        emit_constant(translator, instance->functions[index]->handle);
        break;
    case OP_REF_IS_NULL:
        emit_operator(translator, OP_I64_EQZ);
        break;
    case OP_REF_EQ:
        emit_operator(translator, OP_I64_EQ);
        break;
    case OP_CALL:
    case OP_RETURN_CALL:
        emit_call(translator, instruction, STEP_CALL);
        break;
    case OP_CALL_INDIRECT:
    case OP_RETURN_CALL_INDIRECT:
        emit_call(translator, instruction, STEP_CALL_INDIRECT);
        break;
    case OP_CALL_REF:
    case OP_RETURN_CALL_REF:
        emit_call(translator, instruction, STEP_CALL_REF);
        break;
    default:
        translate_by_shape(translator, instruction);
    }
}

// Decodes up to the instruction that ends the present arm.
static void skip_unreachable(Translator *translator, Instruction *instruction) {
    for (uint32_t depth = 0;; decode_instruction(&translator->reader, instruction)) {
        const Opcode opcode = instruction->opcode;
        const bool closes = opcode_closes_construct(opcode);
        if (depth == 0 &&
            (closes || opcode == OP_ELSE || opcode == OP_CATCH || opcode == OP_CATCH_ALL)) {
            return;
        }
        depth = depth + opcode_opens_construct(opcode) - closes;
    }
}

static void begin_stretch(Translator *translator) {
    translator->stretch = translator->steps.count;
    translator_emit(translator, (Step){.operation = STEP_STRETCH});
}

// An empty stretch at the end of a construct gives way to the one after it.
static void count_in_stretch(Translator *translator, Opcode opcode, size_t offset) {
    Step *const stretch = &translator->steps.items[translator->stretch];
    if (!opcode_ends_arm(opcode)) {
        stretch->count++;
        stretch->bits = offset;
    } else if (stretch->count == 0 && stretch == &VECTOR_LAST(translator->steps) &&
               opcode == OP_END) {
        translator->steps.count--;
    }
}

static bool ends_stretch(Opcode opcode) {
    const InstructionInfo *const info = &instruction_table[opcode];
    return opcode_ends_arm(opcode) || (info->traits & CALLS) == CALLS ||
           (opcode_opens_construct(opcode) && opcode != OP_BLOCK) ||
           instruction_names(opcode, SPACE_LABEL) || opcode_branches_on_cast(opcode);
}

static void translate_next(Translator *translator) {
    const size_t offset = reader_offset(&translator->reader);
    Instruction instruction;
    decode_instruction(&translator->reader, &instruction);
    if (!translator->is_reachable) {
        skip_unreachable(translator, &instruction);
    }
    if (translator->stretch != NO_INDEX) {
        count_in_stretch(translator, instruction.opcode, offset);
    }
    const char *const reason = translator->instance->store->is_ahead_of_time
                                   ? instruction_unknown_reason(translator->instance, &instruction)
                                   : NULL;
    if (reason != NULL) {
        translator_emit(translator, (Step){.operation = STEP_UNKNOWN, .reason = reason});
    } else if (!translate_control(translator, &instruction)) {
        translate_plain(translator, &instruction);
    }
    if (reason != NULL || (instruction_table[instruction.opcode].traits & ENDS_FLOW) != 0) {
        translator->is_reachable = false;
    } else if (translator->stretch != NO_INDEX) {
        if (ends_stretch(instruction.opcode) && translator->constructs.count != 0) {
            begin_stretch(translator);
        }
    } else if (translator->constructs.count != 0 &&
               VECTOR_LAST(translator->constructs).allows_checkpoints &&
               translator->top == translator->local_count &&
               !opcode_opens_construct(instruction.opcode)) {
        translator_emit(translator, (Step){.operation = STEP_CHECKPOINT,
                                           .bits = reader_offset(&translator->reader)});
    }
}

static Translator *translator_begin(Instance *instance, const Code *code) {
    Store *const store = instance->store;
    if (store->translator == NULL) {
        store->translator = ARENA_ZEROS(store->arena, Translator, 1);
    }
    Translator *const translator = store->translator;
    *translator = (Translator){.arena = store->arena,
                               .instance = instance,
                               .reader = reader_make(code->bytes, store->arena->failure),
                               .steps = translator->steps,
                               .handlers = translator->handlers,
                               .constructs = translator->constructs,
                               .stretch = NO_INDEX,
                               .is_reachable = true};
    translator->steps.count = 0;
    translator->handlers.count = 0;
    return translator;
}

static Routine *translate_body(Translator *translator, uint32_t result_count, Markers markers) {
    translator_push(translator, translator->local_count);
    translate_entry(translator, result_count, markers == MARKERS_CHECKPOINTS);
    if (markers == MARKERS_STRETCHES) {
        begin_stretch(translator);
    }
    while (translator->constructs.count != 0) {
        translate_next(translator);
    }
    Arena *const arena = translator->arena;
    const Routine routine = {
        .steps = ARENA_COPY(arena, Step, translator->steps.items, translator->steps.count),
        .handlers =
            ARENA_COPY(arena, Handler, translator->handlers.items, translator->handlers.count),
        .step_count = translator->steps.count,
        .local_count = translator->local_count,
        .slot_count = translator->slot_count,
    };
    return ARENA_COPY(arena, Routine, &routine, 1);
}

static void add_locals(Translator *translator, uint32_t count, ValueType type) {
    translator->local_count += count;
    translator->has_vector_local |= type == TYPE_V128;
}

const Routine *routine_from_function(const FunctionInstance *function, Markers markers) {
    Instance *const instance = function->instance;
    const TypeList parameters = function->signature->parameters;
    Translator *const translator =
        translator_begin(instance, &instance->module->functions.items[function->id].body);
    for (uint32_t i = 0; i < parameters.count; i++) {
        add_locals(translator, 1, parameters.items[i]);
    }
    for (uint32_t left = read_u32(&translator->reader); left != 0; left--) {
        const uint32_t count = read_u32(&translator->reader);
        add_locals(translator, count, read_value_type(&translator->reader));
    }
    Routine *const routine =
        translate_body(translator, function->signature->results.count, markers);
    routine->parameter_count = parameters.count;
    return routine;
}

const Routine *routine_from_expression(Instance *instance, const Code *expression) {
    return translate_body(translator_begin(instance, expression), 1, MARKERS_NONE);
}
