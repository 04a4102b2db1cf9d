// One pass over the bytes, running the operand stack with values in place of numbers. Every local
// becomes a variable, for ir/promote.h to turn into values afterwards.
#include "ir/lift.h"

#include "binary/decode.h"
#include "ir/promote.h"
#include "ir/tidy.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

// An open `block`, `loop`, `if`, `try` or `try_table`, or the function.
typedef struct Frame {
    Opcode opcode;
    BlockType type;
    uint32_t height;    // Of the operand stack, below the parameters.
    BlockId label;      // Where a branch goes; NO_BLOCK until one does.
    BlockId opener;     // Of an `if` or `try`: the block that ends in it.
    ValueId *arguments; // Of an `if`, for its second arm.
    ScopeId outside;
    ScopeId inside;
    BlockVector landings; // Those that lead to the label, to be placed just before it.
    VECTOR(Edge) handlers;
    VECTOR(CatchClause) clauses;
    BlockId table_source; // The last block whose `br_table` came here, and by which edge.
    uint32_t table_edge;
} Frame;

// The value that a variable is known to have in a run of blocks with no merge among them.
typedef struct Known {
    ValueId value;
    uint32_t run;
} Known;

typedef struct Lifter {
    Graph *graph;
    const Module *module;
    Reader reader;
    ValueVector stack;
    VECTOR(Frame) frames;
    ValueVector listed; // The nodes of the current block.
    BlockId block;      // NO_BLOCK in unreachable code.
    ScopeId scope;
    uint32_t skipped_depth; // Constructs opened in unreachable code.
    Known *known;           // By variable.
    uint32_t run;
    // In a function with handlers any variable may have to stay one, and then each of its reads is
    // better left a read.
    bool remembers_values;
} Lifter;

// The stack

static void push(Lifter *lifter, ValueId value) {
    VECTOR_PUSH(lifter->graph->temporary, lifter->stack, value);
}

static void push_all(Lifter *lifter, const ValueId *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        push(lifter, values[i]);
    }
}

// The values stay readable until the next push.
static const ValueId *pop_many(Lifter *lifter, uint32_t count) {
    lifter->stack.count -= count;
    return lifter->stack.items + lifter->stack.count;
}

static ValueId *copy_top(const Lifter *lifter, uint32_t count) {
    const ValueId *const top = lifter->stack.items + lifter->stack.count - count;
    return ARENA_COPY(lifter->graph->arena, ValueId, top, count);
}

static inline ValueId emit(Lifter *lifter, Instruction instruction, ValueType type,
                           const ValueId *operands, uint32_t count) {
    Graph *const graph = lifter->graph;
    const ValueId value = graph_add_node(graph, lifter->block, instruction, type, operands, count);
    VECTOR_PUSH(graph->temporary, lifter->listed, value);
    return value;
}

// Blocks

static void start_block(Lifter *lifter, BlockId block) {
    VECTOR_PUSH(lifter->graph->arena, lifter->graph->order, block);
    lifter->block = block;
    const ValueVector parameters = graph_block(lifter->graph, block)->parameters;
    push_all(lifter, parameters.items, parameters.count);
}

static Edge *terminate(Lifter *lifter, Instruction instruction, const ValueId *operands,
                       uint32_t operand_count, uint32_t edge_count) {
    Graph *const graph = lifter->graph;
    const BlockId block = lifter->block;
    const uint32_t count = lifter->listed.count;
    graph_block(graph, block)->nodes =
        (ValueVector){ARENA_COPY(graph->arena, ValueId, lifter->listed.items, count), count, count};
    lifter->listed.count = 0;
    lifter->block = NO_BLOCK;
    return graph_terminate(graph, block, instruction, operands, operand_count, edge_count);
}

static BlockId add_block(const Lifter *lifter, BlockKind kind, ScopeId scope, TypeList types) {
    const BlockId block = graph_add_block(lifter->graph, kind, scope);
    for (uint32_t i = 0; i < types.count; i++) {
        graph_add_parameter(lifter->graph, block, type_canonical(lifter->module, types.items[i]));
    }
    return block;
}

// Points the edge at a new block without parameters.
static BlockId add_arm(const Lifter *lifter, Edge *edge) {
    edge->to = graph_add_block(lifter->graph, BLOCK_PLAIN, lifter->scope);
    edge->arguments = copy_top(lifter, 0);
    return edge->to;
}

// Labels

static Frame *frame_at(const Lifter *lifter, uint32_t depth) {
    return &lifter->frames.items[lifter->frames.count - 1 - depth];
}

static BlockId label_of(const Lifter *lifter, Frame *frame) {
    if (frame->label == NO_BLOCK) {
        frame->label = add_block(lifter, BLOCK_PLAIN, frame->outside,
                                 block_results(lifter->module, &frame->type));
    }
    return frame->label;
}

// Points the edge at a label, with the values on top of the stack.
static void aim(const Lifter *lifter, Edge *edge, Frame *frame) {
    edge->to = label_of(lifter, frame);
    edge->arguments = copy_top(lifter, graph_block(lifter->graph, edge->to)->parameters.count);
}

static void jump(Lifter *lifter, Frame *frame) {
    if (lifter->block != NO_BLOCK) {
        aim(lifter, terminate(lifter, (Instruction){.opcode = OP_BR}, NULL, 0, 1), frame);
    }
}

// Makes a landing block go straight on to a label, with its parameters on top of the stack.
static void pass_on(Lifter *lifter, BlockId landing, Frame *frame) {
    Graph *const graph = lifter->graph;
    const ValueVector parameters = graph_block(graph, landing)->parameters;
    push_all(lifter, parameters.items, parameters.count);
    aim(lifter, graph_terminate(graph, landing, (Instruction){.opcode = OP_BR}, NULL, 0, 1), frame);
    pop_many(lifter, parameters.count);
    BlockVector *const place = frame->opcode == OP_LOOP ? &graph->order : &frame->landings;
    VECTOR_PUSH(graph->arena, *place, landing);
}

// Branches

// Ends the block with a `br_if`, and returns its edges for a true and a false condition.
static void branch_on_top(Lifter *lifter, Edge **if_true, Edge **if_false) {
    ValueId condition = VECTOR_POP(lifter->stack);
    const Node *const node = graph_node(lifter->graph, condition);
    const bool is_negated = node->opcode == OP_I32_EQZ;
    if (is_negated) {
        condition = node->operands[0];
    }
    Edge *const edges = terminate(lifter, (Instruction){.opcode = OP_BR_IF}, &condition, 1, 2);
    *if_true = &edges[is_negated];
    *if_false = &edges[!is_negated];
}

static void lift_br_if(Lifter *lifter, uint32_t depth) {
    Edge *taken;
    Edge *skipped;
    branch_on_top(lifter, &taken, &skipped);
    aim(lifter, taken, frame_at(lifter, depth));
    start_block(lifter, add_arm(lifter, skipped));
}

static void lift_br_table(Lifter *lifter, const Instruction *instruction) {
    Graph *const graph = lifter->graph;
    const ValueId selector = VECTOR_POP(lifter->stack);
    Reader labels = reader_at(&lifter->reader, instruction->bytes);
    const uint32_t count = read_u32(&labels) + 1;
    uint32_t *const cases = ARENA_ARRAY(graph->arena, uint32_t, count);
    IndexVector depths = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t depth = read_u32(&labels);
        Frame *const frame = frame_at(lifter, depth);
        if (frame->table_source != lifter->block) {
            frame->table_source = lifter->block;
            frame->table_edge = depths.count;
            VECTOR_PUSH(graph->temporary, depths, depth);
        }
        cases[i] = frame->table_edge;
    }
    const BlockId block = lifter->block;
    const Instruction table = {.opcode = OP_BR_TABLE, .index = count};
    Edge *const edges = terminate(lifter, table, &selector, 1, depths.count);
    graph_terminator(graph, block)->cases = cases;
    for (uint32_t i = 0; i < depths.count; i++) {
        aim(lifter, &edges[i], frame_at(lifter, depths.items[i]));
    }
}

static void lift_br_on(Lifter *lifter, Instruction instruction) {
    const ValueId reference = VECTOR_POP(lifter->stack);
    Frame *const frame = frame_at(lifter, instruction.index);
    instruction.index = 0;

    // The type of the reference on the side where the test holds, and on the other.
    ValueType passed = type_as_non_null(graph_node(lifter->graph, reference)->type);
    ValueType failed = TYPE_NONE;
    if (instruction.opcode == OP_BR_ON_CAST || instruction.opcode == OP_BR_ON_CAST_FAIL) {
        passed = instruction.cast.target;
        failed = type_is_nullable(passed) ? type_as_non_null(instruction.cast.source)
                                          : instruction.cast.source;
    }
    const bool branches_on_pass =
        instruction.opcode == OP_BR_ON_NON_NULL || instruction.opcode == OP_BR_ON_CAST;
    Edge *const edges = terminate(lifter, instruction, &reference, 1, 2);
    edges[!branches_on_pass].to =
        add_block(lifter, BLOCK_LANDING, lifter->scope, (TypeList){&passed, 1});
    edges[branches_on_pass].to =
        add_block(lifter, BLOCK_LANDING, lifter->scope, (TypeList){&failed, failed != TYPE_NONE});
    pass_on(lifter, edges[0].to, frame);
    start_block(lifter, edges[1].to);
}

// Constructs

static Frame *open_frame(Lifter *lifter, const Instruction *instruction) {
    const TypeList parameters = block_parameters(lifter->module, &instruction->block_type);
    VECTOR_PUSH(lifter->graph->temporary, lifter->frames,
                (Frame){.opcode = instruction->opcode,
                        .type = instruction->block_type,
                        .height = lifter->stack.count - parameters.count,
                        .label = NO_BLOCK,
                        .opener = NO_BLOCK,
                        .outside = lifter->scope,
                        .inside = lifter->scope,
                        .table_source = NO_BLOCK});
    return &VECTOR_LAST(lifter->frames);
}

static void start_merge(Lifter *lifter, const Frame *frame, BlockId block) {
    lifter->stack.count = frame->height;
    lifter->run++;
    start_block(lifter, block);
}

static void lift_loop(Lifter *lifter, const Instruction *instruction) {
    Frame *const frame = open_frame(lifter, instruction);
    frame->label = add_block(lifter, BLOCK_PLAIN, lifter->scope,
                             block_parameters(lifter->module, &frame->type));
    jump(lifter, frame);
    start_merge(lifter, frame, frame->label);
}

// The edge of an `if` that has no target yet.
static Edge *open_edge(const Lifter *lifter, const Frame *frame) {
    Edge *const edges = graph_block(lifter->graph, frame->opener)->edges;
    return &edges[edges[0].to != NO_BLOCK];
}

static void lift_if(Lifter *lifter, const Instruction *instruction) {
    Edge *if_true;
    Edge *if_false;
    branch_on_top(lifter, &if_true, &if_false);
    Frame *const frame = open_frame(lifter, instruction);
    frame->opener = if_true->from;
    frame->arguments = copy_top(lifter, lifter->stack.count - frame->height);
    start_block(lifter, add_arm(lifter, if_true));
}

static void lift_else(Lifter *lifter) {
    Frame *const frame = frame_at(lifter, 0);
    jump(lifter, frame);
    start_merge(lifter, frame, add_arm(lifter, open_edge(lifter, frame)));
    push_all(lifter, frame->arguments, block_parameters(lifter->module, &frame->type).count);
    frame->opcode = OP_ELSE;
}

// Exceptions

// The innermost SCOPE_TRY that sees what is thrown in `scope`.
static ScopeId catcher_of(const Graph *graph, ScopeId scope) {
    const Scope *const inner = &graph->scopes.items[scope];
    return inner->kind == SCOPE_CATCH ? inner->unwinds_to : scope;
}

static ScopeId add_scope(Graph *graph, ScopeKind kind, ScopeId parent) {
    const Scope scope = {.kind = kind, .parent = parent, .unwinds_to = catcher_of(graph, parent)};
    VECTOR_PUSH(graph->arena, graph->scopes, scope);
    return graph->scopes.count - 1;
}

static BlockId add_handler(const Lifter *lifter, Frame *frame, CatchClause clause, ScopeId scope) {
    Graph *const graph = lifter->graph;
    const TypeList payload = catch_has_tag(clause.kind)
                                 ? module_tag_payload(lifter->module, clause.tag)
                                 : (TypeList){NULL, 0};
    const BlockId handler = add_block(lifter, BLOCK_LANDING, scope, payload);
    if (catch_has_reference(clause.kind)) {
        graph_add_parameter(graph, handler, caught_exception_type(lifter->module));
    }
    VECTOR_PUSH(graph->arena, frame->handlers, (Edge){.from = frame->opener, .to = handler});
    VECTOR_PUSH(graph->arena, frame->clauses, clause);
    return handler;
}

static void lift_try(Lifter *lifter, const Instruction *instruction) {
    Graph *const graph = lifter->graph;
    Frame *const frame = open_frame(lifter, instruction);
    frame->opener = lifter->block;
    frame->inside = add_scope(graph, SCOPE_TRY, frame->outside);
    terminate(lifter, (Instruction){.opcode = instruction->opcode, .index = frame->inside}, NULL, 0,
              0);
    const BlockId body = graph_add_block(graph, BLOCK_LANDING, frame->inside);
    VECTOR_PUSH(graph->arena, frame->handlers, (Edge){.from = frame->opener, .to = body});
    if (instruction->opcode == OP_TRY_TABLE) {
        Reader clauses = reader_at(&lifter->reader, instruction->bytes);
        for (uint32_t count = read_u32(&clauses); count != 0; count--) {
            const CatchClause clause = decode_catch_clause(&clauses);
            pass_on(lifter, add_handler(lifter, frame, clause, frame->outside),
                    frame_at(lifter, clause.label + 1));
        }
    }
    lifter->scope = frame->inside;
    start_block(lifter, body);
}

static void lift_catch(Lifter *lifter, CatchClause clause) {
    Frame *const frame = frame_at(lifter, 0);
    jump(lifter, frame);
    lifter->scope = frame->inside = add_scope(lifter->graph, SCOPE_CATCH, frame->outside);
    start_merge(lifter, frame, add_handler(lifter, frame, clause, frame->inside));
}

static void close_try(const Lifter *lifter, const Frame *frame) {
    const Graph *const graph = lifter->graph;
    Block *const opener = graph_block(graph, frame->opener);
    opener->edges = frame->handlers.items;
    opener->edge_count = frame->handlers.count;
    graph->scopes.items[graph_node(graph, opener->terminator)->index].clauses =
        frame->clauses.items;
}

static void lift_end(Lifter *lifter) {
    Graph *const graph = lifter->graph;
    Frame *const frame = frame_at(lifter, 0);
    const bool has_label = frame->label != NO_BLOCK && frame->opcode != OP_LOOP;
    if (has_label || frame->opener != NO_BLOCK) {
        jump(lifter, frame);
    }
    if (frame->opcode == OP_IF) {
        Edge *const edge = open_edge(lifter, frame);
        edge->to = label_of(lifter, frame);
        edge->arguments = frame->arguments;
    } else if (frame->handlers.count != 0) {
        close_try(lifter, frame);
    }
    lifter->scope = frame->outside;
    if (frame->label != NO_BLOCK && frame->opcode != OP_LOOP) {
        for (uint32_t i = 0; i < frame->landings.count; i++) {
            VECTOR_PUSH(graph->arena, graph->order, frame->landings.items[i]);
        }
        start_merge(lifter, frame, frame->label);
    }
    lifter->frames.count--;
}

static void lift_delegate(Lifter *lifter, uint32_t depth) {
    Scope *const scope = &lifter->graph->scopes.items[frame_at(lifter, 0)->inside];
    scope->delegates = true;
    scope->unwinds_to = catcher_of(lifter->graph, frame_at(lifter, depth + 1)->inside);
    lift_end(lifter);
}

// Straight-line code

static void lift_local_get(Lifter *lifter, VariableId variable) {
    Known *const known = &lifter->known[variable];
    if (known->run != lifter->run || !lifter->remembers_values) {
        const Instruction read = {.opcode = OP_LOCAL_GET, .index = variable};
        const ValueType type = lifter->graph->variables.items[variable];
        *known = (Known){emit(lifter, read, type, NULL, 0), lifter->run};
    }
    push(lifter, known->value);
}

static void lift_local_set(Lifter *lifter, VariableId variable) {
    const ValueId value = VECTOR_POP(lifter->stack);
    emit(lifter, (Instruction){.opcode = OP_LOCAL_SET, .index = variable}, TYPE_NONE, &value, 1);
    lifter->known[variable] = (Known){value, lifter->run};
}

static void lift_select(Lifter *lifter, const Instruction *instruction) {
    const ValueId *const operands = pop_many(lifter, 3);
    const ValueType type = instruction->opcode == OP_SELECT_TYPED
                               ? type_canonical(lifter->module, instruction->named_type)
                               : graph_node(lifter->graph, operands[0])->type;
    push(lifter, emit(lifter, (Instruction){.opcode = OP_SELECT}, type, operands, 3));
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
    if ((instruction_table[instruction->opcode].traits & ENDS_FLOW) != 0) {
        terminate(lifter, *instruction, operands, count, 0);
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

static void lift_instruction(Lifter *lifter, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_NOP:
        break;
    case OP_DROP:
        lifter->stack.count--;
        break;
    case OP_LOCAL_GET:
        lift_local_get(lifter, instruction->index);
        break;
    case OP_LOCAL_SET:
        lift_local_set(lifter, instruction->index);
        break;
    case OP_LOCAL_TEE:
        lift_local_set(lifter, instruction->index);
        lift_local_get(lifter, instruction->index);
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
    case OP_SELECT:
    case OP_SELECT_TYPED:
        lift_select(lifter, instruction);
        break;
    case OP_BLOCK:
        open_frame(lifter, instruction);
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
        break;
    case OP_BR:
        jump(lifter, frame_at(lifter, instruction->index));
        break;
    case OP_RETURN:
        jump(lifter, &lifter->frames.items[0]);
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
        lift_br_on(lifter, *instruction);
        break;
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
        terminate(lifter, (Instruction){.opcode = OP_RETHROW, .index = scope}, NULL, 0, 0);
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

static void declare_variables(Lifter *lifter) {
    Graph *const graph = lifter->graph;
    const ValueVector parameters = graph_block(graph, ENTRY_BLOCK)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        VECTOR_PUSH(graph->arena, graph->variables, graph_node(graph, parameters.items[i])->type);
    }
    for (uint32_t groups = read_u32(&lifter->reader); groups != 0; groups--) {
        uint32_t count = read_u32(&lifter->reader);
        const ValueType type = type_canonical(lifter->module, read_value_type(&lifter->reader));
        VECTOR_RESERVE(graph->arena, graph->variables, count);
        while (count-- != 0) {
            graph->variables.items[graph->variables.count++] = type;
        }
    }
    lifter->known = ARENA_ZEROS(graph->temporary, Known, graph->variables.count);
}

Graph *graph_lift(const Module *module, FunctionId function, Worker *worker,
                  bool traps_never_happen) {
    const Code *const code = &module->functions.items[function].body;
    Graph *const graph = graph_create(module, function, &worker->scratch, &worker->temporary);
    graph->traps_never_happen = traps_never_happen;

    const ArenaMark mark = arena_mark(graph->temporary);
    Lifter lifter = {.graph = graph,
                     .module = module,
                     .reader = reader_make(code->bytes, &worker->failure),
                     .run = 1,
                     .remembers_values = !code->has_try};
    VECTOR_RESERVE(graph->temporary, lifter.stack, 32);
    VECTOR_RESERVE(graph->temporary, lifter.listed, 128);
    VECTOR_RESERVE(graph->temporary, lifter.frames, 16);
    declare_variables(&lifter);
    open_frame(&lifter, &(Instruction){.opcode = OP_BLOCK})->label = EXIT_BLOCK;
    start_block(&lifter, ENTRY_BLOCK);
    lifter.stack.count = 0;
    while (lifter.frames.count != 0) {
        Instruction instruction;
        decode_instruction(&lifter.reader, &instruction);
        if (lifter.block != NO_BLOCK || !skip_instruction(&lifter, instruction.opcode)) {
            lift_instruction(&lifter, &instruction);
        }
    }
    arena_release(graph->temporary, mark);

    graph_promote_variables(graph);
    graph_tidy(graph);
    return graph;
}
