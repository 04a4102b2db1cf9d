// Lifts constructs and branches to blocks and edges.
#include "ir/lifter.h"
#include "support/bits.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

// Blocks

void lifter_start_block(Lifter *lifter, BlockId block) {
    VECTOR_PUSH(lifter->graph->arena, lifter->graph->order, block);
    lifter->block = block;
    const ValueVector parameters = graph_block(lifter->graph, block)->parameters;
    push_all(lifter, parameters.items, parameters.count);
}

Edge *lifter_terminate(Lifter *lifter, Instruction instruction, const ValueId *operands,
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

// A jump to a dispatch loop, with a known selector, goes straight to its case if that lies ahead.
// That is an ordinary branch to an open label, so the graph stays reducible.
static Frame *skip_dispatch(const Lifter *lifter, Frame *frame) {
    const Dispatch *const dispatch = frame->dispatch;
    if (dispatch == NULL || lifter->known.items[dispatch->selector].run != lifter->run) {
        return frame;
    }
    const Node *const selector =
        graph_node(lifter->graph, lifter->known.items[dispatch->selector].value);
    if (!node_is_constant(selector)) {
        return frame;
    }
    const DispatchTarget target =
        dispatch->targets[min_u32((uint32_t)selector->bits, dispatch->count - 1)];
    const bool is_open = target.frame < lifter->frames.count &&
                         lifter->frames.items[target.frame].place == target.place;
    return is_open ? &lifter->frames.items[target.frame] : frame;
}

void lifter_jump(Lifter *lifter, Frame *frame) {
    if (lifter->block != NO_BLOCK) {
        aim(lifter, lifter_terminate(lifter, (Instruction){.opcode = OP_BR}, NULL, 0, 1),
            skip_dispatch(lifter, frame));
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
    Edge *const edges =
        lifter_terminate(lifter, (Instruction){.opcode = OP_BR_IF}, &condition, 1, 2);
    lifter->origin = is_negated ? origin_inverse(lifter->origin) : lifter->origin;
    *if_true = &edges[is_negated];
    *if_false = &edges[!is_negated];
}

void lift_br_if(Lifter *lifter, uint32_t depth) {
    Edge *taken;
    Edge *skipped;
    branch_on_top(lifter, &taken, &skipped);
    aim(lifter, taken, skip_dispatch(lifter, frame_at(lifter, depth)));
    lifter_start_block(lifter, add_arm(lifter, skipped));
}

static bool waits_on_stack(const Lifter *lifter, uint32_t height, ValueId value) {
    while (height < lifter->stack.count && lifter->stack.items[height] != value) {
        height++;
    }
    return height < lifter->stack.count;
}

// Gives the innermost loop a dispatch if its header, the current block, has only read the selector
// of this table, and no values pass. A jump that skips the header skips that read, so nothing else
// may use it.
static void note_dispatch(const Lifter *lifter, ValueId selector, Reader labels, uint32_t count) {
    const Graph *const graph = lifter->graph;
    const Node *const read = graph_node(graph, selector);
    if (!lifter->options->threads_dispatch_loops || lifter->listed.count != 1 ||
        lifter->listed.items[0] != selector || read->opcode != OP_LOCAL_GET) {
        return;
    }
    Frame *const loop = &lifter->frames.items[lifter->newest_loop];
    if (lifter->newest_loop >= lifter->frames.count || loop->opcode != OP_LOOP ||
        loop->label != lifter->block || graph_block(graph, lifter->block)->parameters.count != 0 ||
        waits_on_stack(lifter, loop->height, selector)) {
        return;
    }
    Dispatch *const dispatch =
        arena_allocate(graph->temporary, sizeof(Dispatch) + count * sizeof(DispatchTarget));
    *dispatch = (Dispatch){read->index, count};
    for (uint32_t i = 0; i < count; i++) {
        Frame *const frame = frame_at(lifter, read_u32(&labels));
        if (graph_block(graph, label_of(lifter, frame))->parameters.count != 0) {
            return;
        }
        dispatch->targets[i] =
            (DispatchTarget){(uint32_t)(frame - lifter->frames.items), frame->place};
    }
    loop->dispatch = dispatch;
}

void lift_br_table(Lifter *lifter, const Instruction *instruction) {
    Graph *const graph = lifter->graph;
    const ValueId selector = VECTOR_POP(lifter->stack);
    Reader labels = reader_at(&lifter->active.reader, instruction->bytes);
    const uint32_t count = read_u32(&labels) + 1;
    note_dispatch(lifter, selector, labels, count);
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
    Edge *const edges = lifter_terminate(lifter, table, &selector, 1, depths.count);
    graph_terminator(graph, block)->cases = cases;
    for (uint32_t i = 0; i < depths.count; i++) {
        aim(lifter, &edges[i], frame_at(lifter, depths.items[i]));
    }
}

static void check_descriptor(Lifter *lifter) {
    ValueId *const descriptor = &VECTOR_LAST(lifter->stack);
    const ValueType type = graph_node(lifter->graph, *descriptor)->type;
    if (type_is_nullable(type)) {
        *descriptor = emit(lifter, (Instruction){.opcode = OP_REF_AS_NON_NULL},
                           type_as_non_null(type), descriptor, 1);
    }
}

void lift_br_on(Lifter *lifter, Instruction instruction) {
    const Opcode opcode = instruction.opcode;
    const bool has_descriptor = opcode_takes_descriptor(opcode);
    if (has_descriptor) {
        check_descriptor(lifter);
    } else if (opcode_branches_on_cast(opcode)) {
        instruction.cast.target =
            type_meet(lifter->module, instruction.cast.target, instruction.cast.source);
    }
    const ValueId *const operands = pop_many(lifter, 1U + has_descriptor);
    Frame *const frame = frame_at(lifter, instruction.index);
    instruction.index = 0;

    // The type of the reference on the side where the test holds, and on the other.
    ValueType passed = type_as_non_null(graph_node(lifter->graph, operands[0])->type);
    ValueType failed = TYPE_NONE;
    if (opcode_branches_on_cast(opcode)) {
        passed = instruction.cast.target;
        failed = type_is_nullable(passed) ? type_as_non_null(instruction.cast.source)
                                          : instruction.cast.source;
    }
    const bool branches_on_pass = opcode != OP_BR_ON_NULL && !opcode_branches_on_failure(opcode);
    Edge *const edges = lifter_terminate(lifter, instruction, operands, 1U + has_descriptor, 2);
    edges[!branches_on_pass].to =
        add_block(lifter, BLOCK_LANDING, lifter->scope, (TypeList){&passed, 1});
    edges[branches_on_pass].to =
        add_block(lifter, BLOCK_LANDING, lifter->scope, (TypeList){&failed, failed != TYPE_NONE});
    pass_on(lifter, edges[0].to, frame);
    lifter_start_block(lifter, edges[1].to);
}

// Returns how many of the clauses have labels.
static uint32_t note_clauses(const Lifter *lifter, Instruction *resume) {
    Graph *const graph = lifter->graph;
    Reader reader = resume_clauses(&lifter->active.reader, resume);
    ResumeClauses clauses = {0};
    uint32_t label_count = 0;
    for (uint32_t left = read_u32(&reader); left != 0; left--) {
        VECTOR_PUSH(graph->arena, clauses, decode_resume_clause(&reader));
        label_count += !VECTOR_LAST(clauses).is_switch;
    }
    resume->resume.clauses = graph->resume_clauses.count;
    VECTOR_PUSH(graph->arena, graph->resume_clauses, clauses);
    return label_count;
}

// A handler receives just what its label takes.
static BlockId add_suspension_handler(Lifter *lifter, Frame *frame) {
    const TypeList types = frame->opcode == OP_LOOP ? block_parameters(lifter->module, &frame->type)
                                                    : block_results(lifter->module, &frame->type);
    const BlockId handler = add_block(lifter, BLOCK_LANDING, lifter->scope, types);
    pass_on(lifter, handler, frame);
    return handler;
}

bool lift_resume(Lifter *lifter, Instruction *instruction) {
    const uint32_t label_count = note_clauses(lifter, instruction);
    if (label_count == 0) {
        return false;
    }
    Signature signature;
    instruction_signature(lifter->module, instruction, TYPE_NONE, &signature);
    const uint32_t count = signature_operand_count(&signature);
    emit(lifter, (Instruction){.opcode = OP_BARRIER}, TYPE_NONE, NULL, 0);
    Edge *edge =
        lifter_terminate(lifter, *instruction, pop_many(lifter, count), count, label_count + 1);
    const ResumeClauses clauses = VECTOR_LAST(lifter->graph->resume_clauses);
    for (uint32_t i = 0; i < clauses.count; i++) {
        if (!clauses.items[i].is_switch) {
            edge++->to = add_suspension_handler(lifter, frame_at(lifter, clauses.items[i].label));
        }
    }
    edge->to = add_block(lifter, BLOCK_LANDING, lifter->scope, signature.results);
    lifter_start_block(lifter, edge->to);
    return true;
}

// Constructs

Frame *lifter_open_frame(Lifter *lifter, const Instruction *instruction) {
    const TypeList parameters = block_parameters(lifter->module, &instruction->block_type);
    VECTOR_PUSH(lifter->graph->temporary, lifter->frames,
                (Frame){.opcode = instruction->opcode,
                        .type = instruction->block_type,
                        .height = lifter->stack.count - parameters.count,
                        .label = NO_BLOCK,
                        .opener = NO_BLOCK,
                        .outside = lifter->scope,
                        .inside = lifter->scope,
                        .table_source = NO_BLOCK,
                        .place = lifter->active.reader.next});
    return &VECTOR_LAST(lifter->frames);
}

static void start_merge(Lifter *lifter, const Frame *frame, BlockId block) {
    lifter->stack.count = frame->height;
    lifter->run++;
    lifter_start_block(lifter, block);
}

void lift_loop(Lifter *lifter, const Instruction *instruction) {
    Frame *const frame = lifter_open_frame(lifter, instruction);
    frame->label = add_block(lifter, BLOCK_PLAIN, lifter->scope,
                             block_parameters(lifter->module, &frame->type));
    lifter_jump(lifter, frame);
    start_merge(lifter, frame, frame->label);
    lifter->loop_depth++;
    lifter->newest_loop = lifter->frames.count - 1;
}

// The edge of an `if` that has no target yet.
static Edge *open_edge(const Lifter *lifter, const Frame *frame) {
    Edge *const edges = graph_block(lifter->graph, frame->opener)->edges;
    return &edges[edges[0].to != NO_BLOCK];
}

void lift_if(Lifter *lifter, const Instruction *instruction) {
    Edge *if_true;
    Edge *if_false;
    branch_on_top(lifter, &if_true, &if_false);
    Frame *const frame = lifter_open_frame(lifter, instruction);
    frame->opener = if_true->from;
    frame->arguments = copy_top(lifter, lifter->stack.count - frame->height);
    lifter_start_block(lifter, add_arm(lifter, if_true));
}

void lift_else(Lifter *lifter) {
    Frame *const frame = frame_at(lifter, 0);
    lifter_jump(lifter, frame);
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

void lift_try(Lifter *lifter, const Instruction *instruction) {
    Graph *const graph = lifter->graph;
    Frame *const frame = lifter_open_frame(lifter, instruction);
    frame->opener = lifter->block;
    frame->inside = add_scope(graph, SCOPE_TRY, frame->outside);
    lifter_terminate(lifter, (Instruction){.opcode = instruction->opcode, .index = frame->inside},
                     NULL, 0, 0);
    const BlockId body = graph_add_block(graph, BLOCK_LANDING, frame->inside);
    VECTOR_PUSH(graph->arena, frame->handlers, (Edge){.from = frame->opener, .to = body});
    if (instruction->opcode == OP_TRY_TABLE) {
        Reader clauses = reader_at(&lifter->active.reader, instruction->bytes);
        for (uint32_t count = read_u32(&clauses); count != 0; count--) {
            const CatchClause clause = decode_catch_clause(&clauses);
            pass_on(lifter, add_handler(lifter, frame, clause, frame->outside),
                    frame_at(lifter, clause.label + 1));
        }
    }
    lifter->scope = frame->inside;
    lifter_start_block(lifter, body);
}

void lift_catch(Lifter *lifter, CatchClause clause) {
    Frame *const frame = frame_at(lifter, 0);
    lifter_jump(lifter, frame);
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

void lift_end(Lifter *lifter) {
    Graph *const graph = lifter->graph;
    Frame *const frame = frame_at(lifter, 0);
    const bool has_label = frame->label != NO_BLOCK && frame->opcode != OP_LOOP;
    if (has_label || frame->opener != NO_BLOCK) {
        lifter_jump(lifter, frame);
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
    lifter->loop_depth -= frame->opcode == OP_LOOP;
    lifter->frames.count--;
}

void lift_delegate(Lifter *lifter, uint32_t depth) {
    Scope *const scope = &lifter->graph->scopes.items[frame_at(lifter, 0)->inside];
    scope->delegates = true;
    scope->unwinds_to = catcher_of(lifter->graph, frame_at(lifter, depth + 1)->inside);
    lift_end(lifter);
}
