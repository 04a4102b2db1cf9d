// Blocks, branches and exceptions become jumps and lists of handlers.
#include "binary/decode.h"
#include "eval/translator.h"
#include "wasm/signature.h"

static Construct *construct_at(const Translator *translator, uint32_t label) {
    return &translator->constructs.items[translator->constructs.count - 1 - label];
}

// Returns the index of the next step, as a place for jumps to land.
static uint32_t landing(Translator *translator) {
    translator->sealed = translator->steps.count;
    return translator->sealed;
}

// Points a chain of jumps at the next step.
static void land_jumps(Translator *translator, uint32_t last) {
    while (last != NO_INDEX) {
        Step *const jump = &translator->steps.items[last];
        const uint32_t earlier = (uint32_t)jump->bits;
        jump->distance = landing(translator) - last;
        last = earlier;
    }
}

// Returns the jump, as a chain of one.
static uint32_t emit_forward(Translator *translator, Step jump) {
    jump.bits = NO_INDEX;
    translator_emit(translator, jump);
    return translator->steps.count - 1;
}

static void emit_to_end(Translator *translator, Construct *target, Step jump) {
    jump.bits = target->exits;
    target->exits = translator->steps.count;
    translator_emit(translator, jump);
}

static void emit_to_label(Translator *translator, Construct *target, Step jump) {
    if (target->loop_start == NO_INDEX) {
        emit_to_end(translator, target, jump);
        return;
    }
    jump.distance = (int64_t)target->loop_start - translator->steps.count;
    translator_emit(translator, jump);
}

// A jump that takes the top `count` slots to the base of `target`.
static Step carrying_jump(const Translator *translator, const Construct *target, uint32_t count) {
    const uint32_t source = translator->top - count;
    return (Step){.operation = STEP_JUMP,
                  .result = target->base,
                  .a = source,
                  .count = source == target->base ? 0 : count};
}

static Step branch_jump(const Translator *translator, const Construct *target) {
    const bool is_loop = target->loop_start != NO_INDEX;
    return carrying_jump(translator, target,
                         is_loop ? target->parameter_count : target->result_count);
}

static void branch(Translator *translator, uint32_t label) {
    Construct *const target = construct_at(translator, label);
    emit_to_label(translator, target, branch_jump(translator, target));
}

static Step test_of(uint32_t slot, bool is_taken_if_set) {
    return (Step){.operation = is_taken_if_set ? STEP_JUMP_IF : STEP_JUMP_UNLESS, .a = slot};
}

static Step opposite(Step test) {
    return test_of(test.a, test.operation == STEP_JUMP_UNLESS);
}

// Pops a condition, and returns the jump that is taken if it holds.
static Step pop_condition(Translator *translator) {
    const Step *const negation = translator_producer(translator, OP_I32_EQZ);
    if (negation == NULL) {
        return test_of(translator_pop(translator), true);
    }
    translator->top--;
    translator->steps.count--;
    return test_of(negation->a, false);
}

static void branch_on(Translator *translator, uint32_t label, Step test) {
    Construct *const target = construct_at(translator, label);
    if (branch_jump(translator, target).count == 0) {
        emit_to_label(translator, target, test);
        return;
    }
    const uint32_t skip = emit_forward(translator, opposite(test));
    branch(translator, label);
    land_jumps(translator, skip);
}

// The verdict goes in the slot above the reference.
static void branch_on_cast(Translator *translator, const Instruction *instruction) {
    const bool has_descriptor = opcode_takes_descriptor(instruction->opcode);
    const Instruction test = {.opcode = OP_REF_TEST, .named_type = instruction->cast.target};
    translator_push(translator, !has_descriptor);
    const uint32_t verdict = --translator->top;
    if (!has_descriptor) {
        translator_emit(translator,
                        (Step){.operation = STEP_COPY, .result = verdict, .a = verdict - 1});
    }
    translator_emit(translator,
                    (Step){.operation = STEP_HEAP,
                           .result = verdict - has_descriptor,
                           .instruction = ARENA_COPY(translator->arena, Instruction,
                                                     has_descriptor ? instruction : &test, 1),
                           .instance = translator->instance});
    branch_on(translator, instruction->index,
              test_of(verdict, !opcode_branches_on_failure(instruction->opcode)));
}

void translate_resume_clauses(Translator *translator, const Instruction *instruction,
                              uint32_t base) {
    const uint32_t top = translator->top;
    const uint32_t skip = emit_forward(translator, (Step){.operation = STEP_JUMP});
    Reader clauses = resume_clauses(&translator->reader, instruction);
    for (uint32_t left = read_u32(&clauses); left != 0; left--) {
        const ResumeClause clause = decode_resume_clause(&clauses);
        const TagInstance *const tag = translator->instance->tags[clause.tag];
        translator_emit(translator,
                        (Step){.operation = clause.is_switch ? STEP_ON_SWITCH : STEP_ON_SUSPEND,
                               .result = base,
                               .tag = tag});
        if (!clause.is_switch) {
            translator->top = base;
            translator_push(translator, tag->payload.count + 1);
            branch(translator, clause.label);
        }
    }
    translator->top = top;
    land_jumps(translator, skip);
}

static void branch_by_table(Translator *translator, const Instruction *instruction) {
    Reader labels = reader_at(&translator->reader, instruction->bytes);
    const uint32_t count = read_u32(&labels);
    const uint32_t index = translator_pop(translator);
    translator_emit(translator, (Step){.operation = STEP_JUMP_TABLE, .a = index, .count = count});
    for (uint32_t i = 0; i <= count; i++) {
        branch(translator, read_u32(&labels));
    }
}

void translate_entry(Translator *translator, uint32_t result_count, bool with_checkpoints) {
    VECTOR_PUSH(translator->arena, translator->constructs,
                (Construct){.base = translator->top,
                            .result_count = result_count,
                            .loop_start = NO_INDEX,
                            .exits = NO_INDEX,
                            .else_jump = NO_INDEX,
                            .handler = NO_INDEX,
                            .allows_checkpoints = with_checkpoints});
}

static Construct *open_construct(Translator *translator, const Instruction *instruction) {
    const Module *const module = translator->instance->module;
    const Construct outer = *construct_at(translator, 0);
    const uint32_t parameter_count = block_parameters(module, &instruction->block_type).count;
    translate_entry(translator, block_results(module, &instruction->block_type).count,
                    outer.allows_checkpoints && parameter_count == 0 &&
                        instruction->opcode != OP_LOOP);
    Construct *const construct = construct_at(translator, 0);
    construct->base -= parameter_count;
    construct->parameter_count = parameter_count;
    construct->handler = outer.handler;
    return construct;
}

// Starts a list of handlers that so far only leads on to those outside. Returns its one link.
static uint32_t open_handlers(Translator *translator) {
    const Handler link = {.target = NO_INDEX, .next = construct_at(translator, 0)->handler};
    VECTOR_PUSH(translator->arena, translator->handlers, link);
    return translator->handlers.count - 1;
}

// Adds a handler after `last` that lands on the next step, and pushes what it delivers.
static uint32_t add_handler(Translator *translator, uint32_t last, TagId id) {
    const TagInstance *const tag = id == NO_INDEX ? NULL : translator->instance->tags[id];
    const uint32_t slot = translator_push(translator, 1 + (tag == NULL ? 0 : tag->payload.count));
    const Handler handler = {tag, slot, landing(translator), translator->handlers.items[last].next};
    translator->handlers.items[last].next = translator->handlers.count;
    VECTOR_PUSH(translator->arena, translator->handlers, handler);
    return translator->handlers.count - 1;
}

// An `exnref` has no constant expression, so it cannot be part of a saved state.
static void keep_exception(Translator *translator, uint32_t slot) {
    if (translator->instance->store->is_ahead_of_time) {
        translator_emit(translator,
                        (Step){.operation = STEP_UNKNOWN, .reason = "reference to an exception"});
    }
    const uint32_t copy = translator_push(translator, 1);
    translator_emit(translator, (Step){.operation = STEP_COPY, .result = copy, .a = slot});
}

// Each clause lands on a branch of its own. These come before the body, which a jump leads to.
static void open_try_table(Translator *translator, const Instruction *instruction) {
    const uint32_t top = translator->top;
    const uint32_t skip = emit_forward(translator, (Step){.operation = STEP_JUMP});
    const uint32_t first = open_handlers(translator);
    uint32_t last = first;
    Reader clauses = reader_at(&translator->reader, instruction->bytes);
    for (uint32_t left = read_u32(&clauses); left != 0; left--) {
        const CatchClause clause = decode_catch_clause(&clauses);
        last = add_handler(translator, last, catch_has_tag(clause.kind) ? clause.tag : NO_INDEX);
        if (catch_has_reference(clause.kind)) {
            keep_exception(translator, top);
        }
        branch(translator, clause.label);
        translator->top = top;
    }
    land_jumps(translator, skip);
    open_construct(translator, instruction)->handler = first;
}

static void open_try(Translator *translator, const Instruction *instruction) {
    const uint32_t link = open_handlers(translator);
    Construct *const construct = open_construct(translator, instruction);
    construct->handler = link;
    construct->last_handler = link;
}

static void open_if(Translator *translator, const Instruction *instruction) {
    const uint32_t jump = emit_forward(translator, opposite(pop_condition(translator)));
    open_construct(translator, instruction)->else_jump = jump;
}

// Ends an arm of the innermost construct, with another to follow.
static Construct *leave_arm(Translator *translator) {
    Construct *const construct = construct_at(translator, 0);
    if (translator->is_reachable) {
        emit_to_end(translator, construct,
                    carrying_jump(translator, construct, construct->result_count));
    }
    translator->is_reachable = true;
    translator->top = construct->base;
    return construct;
}

static void begin_else(Translator *translator) {
    Construct *const construct = leave_arm(translator);
    land_jumps(translator, construct->else_jump);
    construct->else_jump = NO_INDEX;
    translator_push(translator, construct->parameter_count);
}

static void begin_catch(Translator *translator, TagId tag) {
    Construct *const construct = leave_arm(translator);
    construct->last_handler = add_handler(translator, construct->last_handler, tag);
    construct->handler = construct_at(translator, 1)->handler;
    construct->is_in_catch = true;
    construct->allows_checkpoints = false;
}

static void close_construct(Translator *translator) {
    if (construct_at(translator, 0)->is_in_catch) {
        leave_arm(translator);
    }
    const Construct construct = VECTOR_POP(translator->constructs);
    land_jumps(translator, construct.exits);
    land_jumps(translator, construct.else_jump);
    landing(translator);
    translator->is_reachable = true;
    translator->top = construct.base;
    translator_push(translator, construct.result_count);
    if (translator->constructs.count == 0) {
        translator_emit(
            translator,
            (Step){.operation = STEP_RETURN, .a = construct.base, .count = construct.result_count});
    }
}

static void delegate(Translator *translator, uint32_t label) {
    const uint32_t link = construct_at(translator, 0)->last_handler;
    close_construct(translator);
    translator->handlers.items[link].next = construct_at(translator, label)->handler;
}

static void emit_throw(Translator *translator, Step step) {
    step.handler = construct_at(translator, 0)->handler;
    translator_emit(translator, step);
}

bool translate_control(Translator *translator, const Instruction *instruction) {
    const uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OP_BLOCK:
        open_construct(translator, instruction);
        break;
    case OP_LOOP:
        open_construct(translator, instruction)->loop_start = landing(translator);
        break;
    case OP_IF:
        open_if(translator, instruction);
        break;
    case OP_TRY:
        open_try(translator, instruction);
        break;
    case OP_TRY_TABLE:
        open_try_table(translator, instruction);
        break;
    case OP_ELSE:
        begin_else(translator);
        break;
    case OP_CATCH:
        begin_catch(translator, index);
        break;
    case OP_CATCH_ALL:
        begin_catch(translator, NO_INDEX);
        break;
    case OP_DELEGATE:
        delegate(translator, index);
        break;
    case OP_END:
        close_construct(translator);
        break;
    case OP_BR:
        branch(translator, index);
        break;
    case OP_RETURN:
        branch(translator, translator->constructs.count - 1);
        break;
    case OP_BR_IF:
        branch_on(translator, index, pop_condition(translator));
        break;
    case OP_BR_TABLE:
        branch_by_table(translator, instruction);
        break;
    case OP_BR_ON_NULL:
        branch_on(translator, index, test_of(--translator->top, false));
        translator->top++;
        break;
    case OP_BR_ON_NON_NULL:
        branch_on(translator, index, test_of(translator->top - 1, true));
        translator->top--;
        break;
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        branch_on_cast(translator, instruction);
        break;
    case OP_THROW: {
        const TagInstance *const tag = translator->instance->tags[index];
        const uint32_t payload = translator->top - tag->payload.count;
        emit_throw(translator, (Step){.operation = STEP_THROW, .result = payload, .tag = tag});
        break;
    }
    case OP_THROW_REF:
        emit_throw(translator, (Step){.operation = STEP_THROW_REF, .a = translator->top - 1});
        break;
    case OP_RETHROW:
        emit_throw(translator,
                   (Step){.operation = STEP_THROW_REF, .a = construct_at(translator, index)->base});
        break;
    default:
        return false;
    }
    return true;
}
