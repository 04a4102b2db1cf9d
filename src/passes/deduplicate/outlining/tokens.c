#include "passes/deduplicate/outlining/tokens.h"

#include <stdatomic.h>

#include "analysis/exposure.h"
#include "binary/hints.h"
#include "code/cursor.h"
#include "code/liveness.h"
#include "code/locals.h"
#include "ir/frame.h"
#include "wasm/signature.h"

enum {
    MAX_POPS = 7,
    SOON = 16, // In instructions.
    // A loop is taken to be hot if it has at most this many instructions, or calls nothing.
    SHORT_LOOP = 400,
    LONGEST_HANDLER = 256, // In bytes.
};

typedef struct Construct {
    uint32_t start;
    Opcode opcode;
} Construct;

typedef struct Range {
    uint32_t start;
    uint32_t end;
} Range;

typedef struct Tokenizer {
    const Module *module;
    FunctionId function;
    Arena *arena;
    Token *tokens;
    TypeList locals;
    uint32_t *last_accesses; // By local: the position after it, or 0.
    VECTOR(Construct) constructs;
    uint32_t try_depth;
    uint32_t loop_depth; // A loop in a caller counts too.
    uint32_t after_last_call;
    VECTOR(Range) hot_loops; // The outermost ones so far.
} Tokenizer;

static const Token BARRIER = {.kind = TOKEN_BARRIER};

static Token token_with_effect(TokenKind kind, uint32_t pops, uint32_t pushes) {
    if (pops > MAX_POPS || pushes > 1) {
        return BARRIER;
    }
    return (Token){.kind = (uint8_t)kind, .pops = pops & MAX_POPS, .pushes = pushes & 1};
}

// An outlined write reaches the local late or never, which a handler could see.
static Token access_token(Tokenizer *tokenizer, const Instruction *access, uint32_t position) {
    const ValueType type = tokenizer->locals.items[access->index];
    const uint32_t after_last = tokenizer->last_accesses[access->index];
    tokenizer->last_accesses[access->index] = position + 1;
    const bool writes = access->opcode != OP_LOCAL_GET;
    if (writes && (tokenizer->try_depth != 0 || !type_is_defaultable(type))) {
        return BARRIER;
    }
    Token token = token_with_effect(writes ? TOKEN_WRITE : TOKEN_READ, writes,
                                    access->opcode != OP_LOCAL_SET);
    token.key = type;
    if (after_last != 0 && position + 1 - after_last < MAX_SEQUENCE_LENGTH) {
        token.distance = (uint8_t)(position + 1 - after_last);
        tokenizer->tokens[after_last - 1].is_named_again = token.distance <= SOON;
    }
    return token;
}

static Token open_construct(Tokenizer *tokenizer, const Instruction *opener, uint32_t position) {
    VECTOR_PUSH(tokenizer->arena, tokenizer->constructs, (Construct){position, opener->opcode});
    tokenizer->loop_depth += opener->opcode == OP_LOOP;
    tokenizer->try_depth += opener->opcode == OP_TRY || opener->opcode == OP_TRY_TABLE;
    if ((opener->opcode != OP_BLOCK && opener->opcode != OP_IF) ||
        (opener->block_type & BLOCK_SIGNATURE) != 0) {
        return BARRIER;
    }
    return token_with_effect(TOKEN_OPEN, opener->opcode == OP_IF, opener->block_type != TYPE_NONE);
}

static void note_hot_loop(Tokenizer *tokenizer, Range loop) {
    while (tokenizer->hot_loops.count != 0 &&
           VECTOR_LAST(tokenizer->hot_loops).start > loop.start) {
        tokenizer->hot_loops.count--;
    }
    VECTOR_PUSH(tokenizer->arena, tokenizer->hot_loops, loop);
}

static Token close_construct(Tokenizer *tokenizer, uint32_t position) {
    if (tokenizer->constructs.count == 0) {
        return BARRIER;
    }
    const Construct closed = VECTOR_POP(tokenizer->constructs);
    tokenizer->try_depth -= closed.opcode == OP_TRY || closed.opcode == OP_TRY_TABLE;
    if (closed.opcode == OP_LOOP) {
        tokenizer->loop_depth--;
        if (position - closed.start <= SHORT_LOOP || tokenizer->after_last_call <= closed.start) {
            note_hot_loop(tokenizer, (Range){closed.start, position});
        }
    }
    return tokenizer->tokens[closed.start].kind == TOKEN_OPEN ? (Token){.kind = TOKEN_CLOSE}
                                                              : BARRIER;
}

static Token operator_token(Tokenizer *tokenizer, const Instruction *instruction,
                            uint32_t position) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    if (info->result != TYPE_DERIVED) {
        return token_with_effect(TOKEN_PLAIN, info->operand_count, info->result != TYPE_NONE);
    }
    if ((info->traits & (ENDS_FLOW | SWITCHES)) != 0 ||
        opcode_branches_on_cast(instruction->opcode) ||
        instruction_names(instruction->opcode, SPACE_LABEL)) {
        return BARRIER;
    }
    const bool calls = opcode_calls(instruction->opcode);
    tokenizer->after_last_call = calls ? position + 1 : tokenizer->after_last_call;
    // Each level of the recursion would take one more frame.
    if (calls && call_may_recur(tokenizer->module, tokenizer->function, instruction)) {
        return BARRIER;
    }
    Signature signature;
    instruction_signature(tokenizer->module, instruction, TYPE_NONE, &signature);
    return token_with_effect(calls ? TOKEN_CALL : TOKEN_PLAIN, signature_operand_count(&signature),
                             signature.results.count);
}

static Token classify(Tokenizer *tokenizer, const Instruction *instruction, uint32_t position) {
    switch (instruction->opcode) {
    case OP_LOCAL_GET:
    case OP_LOCAL_SET:
    case OP_LOCAL_TEE:
        return access_token(tokenizer, instruction, position);
    case OP_BLOCK:
    case OP_LOOP:
    case OP_IF:
    case OP_TRY:
    case OP_TRY_TABLE:
        return open_construct(tokenizer, instruction, position);
    case OP_END:
    case OP_DELEGATE:
        return close_construct(tokenizer, position);
    case OP_CATCH:
    case OP_CATCH_ALL:
        return BARRIER;
    case OP_ELSE:
    case OP_UNREACHABLE:
        return (Token){.kind = TOKEN_JUMP};
    case OP_BR:
    case OP_BR_IF:
        return instruction->index < MAX_SEQUENCE_LENGTH
                   ? (Token){.kind = TOKEN_JUMP, .distance = (uint8_t)instruction->index}
                   : BARRIER;
    case OP_DROP:
        return token_with_effect(TOKEN_GENERIC, 1, 0);
    case OP_SELECT:
        return token_with_effect(TOKEN_GENERIC, 3, 1);
    case OP_REF_IS_NULL:
    case OP_REF_AS_NON_NULL:
    case OP_REF_GET_DESC:
    case OP_STRING_AS_WTF16:
    case OP_ANY_CONVERT_EXTERN:
    case OP_EXTERN_CONVERT_ANY:
        return token_with_effect(TOKEN_GENERIC, 1, 1);
    default:
        return operator_token(tokenizer, instruction, position);
    }
}

static uint32_t key_of(Token token, const Instruction *instruction, Bytes encoding) {
    if (token.kind == TOKEN_BARRIER) {
        return (uint32_t)encoding.size;
    }
    if (token.kind == TOKEN_READ || token.kind == TOKEN_WRITE) {
        return (uint32_t)hash_mix(instruction->opcode, (uint64_t)token.key << 32);
    }
    const Immediate shape = instruction_table[instruction->opcode].immediate;
    if (shape == IMMEDIATE_V128 || shape == IMMEDIATE_SHUFFLE) {
        return (uint32_t)hash_bytes(0, encoding);
    }
    return (uint32_t)hash_mix(hash_mix(instruction->opcode, (uint64_t)instruction->index << 32),
                              instruction->bits);
}

static void bar_hot_loops(const Tokenizer *tokenizer) {
    for (uint32_t i = 0; i < tokenizer->hot_loops.count; i++) {
        const Range loop = tokenizer->hot_loops.items[i];
        for (uint32_t at = loop.start; at < loop.end; at++) {
            Token *const token = &tokenizer->tokens[at];
            *token = (Token){.key = token_size(*token), .kind = TOKEN_BARRIER};
        }
    }
}

typedef struct Job {
    const Module *module;
    Tokens tokens;
    // By function: 1 if a loop calls it, 2 if such a function does or it is a handler, and
    // otherwise 0.
    atomic_uchar *loop_distances;
    atomic_bool *is_dispatched; // By canonical type: a loop has an indirect call of it.
} Job;

// Counts the instructions, and finds the calls in loops.
static void survey(void *state, Worker *worker, FunctionId id) {
    const Job *const job = state;
    const Function *const function = &job->module->functions.items[id];
    uint32_t count = 0;
    uint32_t depth = 0; // Of the constructs from the outermost loop inwards.
    for (Cursor cursor = cursor_at_body(&function->body, &worker->failure); cursor_next(&cursor);
         count++) {
        const Instruction instruction = cursor.instruction;
        if (depth == 0) {
            depth = instruction.opcode == OP_LOOP;
        } else if (instruction.opcode == OP_CALL) {
            atomic_store_explicit(&job->loop_distances[instruction.index], 1, memory_order_relaxed);
        } else if (instruction.opcode == OP_CALL_INDIRECT) {
            const TypeId type = job->module->types.items[instruction.index].canonical;
            atomic_store_explicit(&job->is_dispatched[type], true, memory_order_relaxed);
        } else {
            depth += opcode_opens_construct(instruction.opcode);
            depth -= opcode_closes_construct(instruction.opcode);
        }
    }
    job->tokens.starts[id + 1] = !function_may_merge(job->module, function) ||
                                         !code_may_move(function, NULL) || function->recurs_tightly
                                     ? 0
                                     : count;
}

static void spread_loop_distance(const Job *job) {
    for (FunctionId id = 0; id < job->module->functions.count; id++) {
        const Code *const body = &job->module->functions.items[id].body;
        for (uint32_t i = 0; job->loop_distances[id] == 1 && i < body->reference_count; i++) {
            const Reference callee = body->references[i];
            if (reference_space(callee) == SPACE_FUNCTION && job->loop_distances[callee.id] == 0) {
                job->loop_distances[callee.id] = 2;
            }
        }
    }
}

// A loop may be an interpreter's, which spends its time in *handlers*: short functions that it
// calls through a table.
static void find_handlers(const Job *job, Arena *arena) {
    const Module *const module = job->module;
    const BitSet referenced = referenced_functions(module, arena);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (bit_set_has(referenced, id) &&
            job->is_dispatched[module_function_type(module, id)->canonical] &&
            module->functions.items[id].body.bytes.size <= LONGEST_HANDLER) {
            job->loop_distances[id] = 2;
        }
    }
}

static void tokenize(void *state, Worker *worker, FunctionId id) {
    const Job *const job = state;
    const Code *const body = &job->module->functions.items[id].body;
    const uint32_t count = job->tokens.starts[id + 1] - job->tokens.starts[id];
    Cursor cursor = cursor_at_body(body, &worker->failure);
    Tokenizer tokenizer = {job->module, id, &worker->scratch,
                           job->tokens.items + job->tokens.starts[id],
                           .locals = locals_read(job->module, id, &worker->scratch)};
    tokenizer.last_accesses = ARENA_ZEROS(tokenizer.arena, uint32_t, tokenizer.locals.count);
    tokenizer.loop_depth = job->loop_distances[id] != 0;
    FlowStep *const steps = ARENA_ARRAY(tokenizer.arena, FlowStep, count);
    for (uint32_t position = 0; position < count; position++) {
        const Instruction instruction = cursor_read(&cursor);
        const Bytes encoding = {body->bytes.data + cursor.start, cursor.end - cursor.start};
        Token token = classify(&tokenizer, &instruction, position);
        token.key = key_of(token, &instruction, encoding);
        token.size = (uint8_t)encoding.size;
        token.is_in_loop = tokenizer.loop_depth != 0;
        tokenizer.tokens[position] = token;
        steps[position] = flow_step(&cursor.reader, &instruction);
    }
    if (!body->has_try) {
        const LocalSet *const live =
            find_live_locals(&cursor.reader, steps, count, tokenizer.arena);
        for (uint32_t i = 0; i < count; i++) {
            tokenizer.tokens[i].is_last_use =
                flow_step_accesses(steps[i]) && (live[i] >> steps[i].index & 1) == 0;
        }
    }
    bar_hot_loops(&tokenizer);
}

Tokens tokens_make(const Module *module, Arena *arena) {
    const uint32_t function_count = module->functions.count;
    Job job = {module,
               {.starts = ARENA_ZEROS(arena, uint32_t, function_count + 1)},
               ARENA_ZEROS(arena, atomic_uchar, function_count),
               ARENA_ZEROS(arena, atomic_bool, module->types.count)};
    module_for_each_body(module, survey, &job);
    spread_loop_distance(&job);
    find_handlers(&job, arena);
    for (FunctionId id = 0; id < function_count; id++) {
        job.tokens.starts[id + 1] += job.tokens.starts[id];
    }
    job.tokens.count = job.tokens.starts[function_count];
    job.tokens.items = ARENA_ARRAY(arena, Token, job.tokens.count);
    module_for_each_body(module, tokenize, &job);
    return job.tokens;
}
