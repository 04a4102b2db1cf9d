// Encodes the steps.
#include "backend/constants.h"
#include "backend/lowering.h"
#include "binary/encode.h"

typedef struct Emitter {
    const Lowering *lowering;
    const Graph *graph;
    CodeWriter writer;
    uint32_t depth;         // Of the innermost open construct; the function's is 0.
    uint32_t *clauses_done; // By construct.
} Emitter;

static void emit(Emitter *emitter, Opcode opcode, uint32_t index) {
    encode_instruction(&emitter->writer, &(Instruction){.opcode = opcode, .index = index});
}

static uint32_t label_index(const Emitter *emitter, ConstructId construct) {
    return emitter->depth - lowering_construct(emitter->lowering, construct)->depth;
}

static uint32_t edge_index(const Emitter *emitter, const Edge *edge) {
    return label_index(emitter, edge_label(emitter->lowering, edge));
}

static uint32_t scope_index(const Emitter *emitter, ScopeId scope) {
    const BlockId owner = emitter->graph->scopes.items[scope].owner;
    return label_index(emitter, scope == ROOT_SCOPE ? FUNCTION_CONSTRUCT
                                                    : emitter->lowering->placements[owner].scope);
}

static const Scope *scope_of(const Emitter *emitter, const Construct *construct) {
    return &emitter->graph->scopes.items[graph_terminator(emitter->graph, construct->block)->index];
}

static void emit_locals(Emitter *emitter) {
    const ValueType *const types = emitter->lowering->locals.items;
    const uint32_t count = emitter->lowering->locals.count;
    uint32_t group_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        group_count += i == 0 || types[i] != types[i - 1];
    }
    write_unsigned(&emitter->writer.buffer, group_count);
    for (uint32_t start = 0, end = 0; start < count; start = end) {
        while (end < count && types[end] == types[start]) {
            end++;
        }
        write_unsigned(&emitter->writer.buffer, end - start);
        encode_value_type(&emitter->writer, types[start]);
    }
}

static void emit_access(Emitter *emitter, Opcode opcode, RegisterId web) {
    const VirtualRegister *const vreg = &emitter->lowering->vregs[web];
    encode_local_access(&emitter->writer, opcode, vreg->local);
    if (vreg->needs_null_checks && opcode != OP_LOCAL_SET) {
        emit(emitter, OP_REF_AS_NON_NULL, 0);
    }
}

// If any clause has a label, the node ends its block.
static void emit_resume(Emitter *emitter, const Node *resume) {
    const Edge *edges = graph_block(emitter->graph, resume->block)->edges;
    const Instruction instruction = node_instruction(resume);
    const ResumeClauses clauses = emitter->graph->resume_clauses.items[resume->resume.clauses];
    encode_instruction(&emitter->writer, &instruction);
    write_unsigned(&emitter->writer.buffer, clauses.count);
    for (uint32_t i = 0; i < clauses.count; i++) {
        ResumeClause clause = clauses.items[i];
        clause.label = clause.is_switch ? 0 : edge_index(emitter, edges++);
        encode_resume_clause(&emitter->writer, clause);
    }
}

static void emit_node(Emitter *emitter, const Node *node) {
    Instruction instruction = node_instruction(node);
    if (node->type >= TYPE_F32 && node->operand_count == 0 &&
        emitter->lowering->shortens_constants &&
        instruction_table[node->opcode].result == node->type) {
        const Spelling spelling = constant_spelling(node);
        encode_instruction(&emitter->writer, &spelling.constant);
        if (spelling.conversion != OP_NOP) {
            emit(emitter, spelling.conversion, 0);
        }
        return;
    }
    switch (node->opcode) {
    case OP_BARRIER:
        return;
    case OP_RESUME:
    case OP_RESUME_THROW:
    case OP_RESUME_THROW_REF:
        emit_resume(emitter, node);
        return;
    case OP_RETHROW:
        instruction.index = scope_index(emitter, node->index);
        break;
    default:
        if (node->opcode == OP_SELECT && type_is_reference(node->type)) {
            instruction = (Instruction){.opcode = OP_SELECT_TYPED, .named_type = node->type};
        }
        break;
    }
    encode_instruction(&emitter->writer, &instruction);
}

static void emit_branch(Emitter *emitter, BlockId id) {
    const Block *const block = graph_block(emitter->graph, id);
    const Node *const node = graph_node(emitter->graph, block->terminator);
    if (opcode_resumes(node->opcode)) {
        emit_resume(emitter, node);
        return;
    }
    if (node->opcode != OP_BR_TABLE) {
        Instruction instruction = node_instruction(node);
        instruction.index = edge_index(emitter, &block->edges[0]);
        encode_instruction(&emitter->writer, &instruction);
        return;
    }
    const ConstructId *const labels = emitter->lowering->placements[id].edge_labels;
    emit(emitter, OP_BR_TABLE, 0);
    write_unsigned(&emitter->writer.buffer, node->index - 1);
    for (uint32_t i = 0; i < node->index; i++) {
        const uint32_t edge = node->cases[i];
        write_unsigned(&emitter->writer.buffer, labels != NULL
                                                    ? label_index(emitter, labels[edge])
                                                    : edge_index(emitter, &block->edges[edge]));
    }
}

static void emit_open(Emitter *emitter, Construct *construct) {
    if (construct->is_inverted) {
        emit(emitter, OP_I32_EQZ, 0);
    }
    emit(emitter, construct->opcode, construct->type);
    if (construct->opcode == OP_TRY_TABLE) {
        const Block *const block = graph_block(emitter->graph, construct->block);
        write_unsigned(&emitter->writer.buffer, block->edge_count - 1);
        for (uint32_t e = 1; e < block->edge_count; e++) {
            CatchClause clause = scope_of(emitter, construct)->clauses[e - 1];
            clause.label = edge_index(emitter, &block->edges[e]);
            encode_catch_clause(&emitter->writer, clause);
        }
    }
    construct->depth = ++emitter->depth;
}

static void emit_catch(Emitter *emitter, ConstructId construct) {
    const Scope *const scope = scope_of(emitter, lowering_construct(emitter->lowering, construct));
    const CatchClause clause = scope->clauses[emitter->clauses_done[construct]++];
    emit(emitter, clause.kind == CATCH_TAG ? OP_CATCH : OP_CATCH_ALL, clause.tag);
}

static void emit_end(Emitter *emitter, const Construct *construct) {
    emitter->depth--;
    if (construct->opcode == OP_TRY && scope_of(emitter, construct)->delegates) {
        emit(emitter, OP_DELEGATE, scope_index(emitter, scope_of(emitter, construct)->unwinds_to));
    } else {
        emit(emitter, OP_END, 0);
    }
}

static void emit_step(Emitter *emitter, Step step) {
    switch (step.kind) {
    case STEP_GET:
        emit_access(emitter, OP_LOCAL_GET, step.subject);
        break;
    case STEP_SET:
        emit_access(emitter, OP_LOCAL_SET, step.subject);
        break;
    case STEP_TEE:
        emit_access(emitter, OP_LOCAL_TEE, step.subject);
        break;
    case STEP_NODE:
        emit_node(emitter, graph_node(emitter->graph, step.subject));
        break;
    case STEP_OPCODE:
        emit(emitter, step.subject, 0);
        break;
    case STEP_BR:
        emit(emitter, step.subject == FUNCTION_CONSTRUCT ? OP_RETURN : OP_BR,
             label_index(emitter, step.subject));
        break;
    case STEP_BR_IF:
        if (step.is_inverted) {
            emit(emitter, OP_I32_EQZ, 0);
        }
        emit(emitter, OP_BR_IF, label_index(emitter, step.subject));
        break;
    case STEP_BRANCH:
        emit_branch(emitter, step.subject);
        break;
    case STEP_OPEN:
        emit_open(emitter, lowering_construct(emitter->lowering, step.subject));
        break;
    case STEP_ELSE:
        emit(emitter, OP_ELSE, 0);
        break;
    case STEP_CATCH:
        emit_catch(emitter, step.subject);
        break;
    default:
        emit_end(emitter, lowering_construct(emitter->lowering, step.subject));
    }
}

Code lowering_emit(Lowering *lowering, Arena *arena) {
    Arena *const temporary = lowering->graph->temporary;
    const ArenaMark mark = arena_mark(temporary);
    Emitter emitter = {
        .lowering = lowering,
        .graph = lowering->graph,
        .writer = code_writer_make(temporary),
        .clauses_done = ARENA_ZEROS(temporary, uint32_t, lowering->constructs.count),
    };
    buffer_reserve(&emitter.writer.buffer, 64 + 3 * (size_t)lowering->steps.count);
    lowering_construct(lowering, FUNCTION_CONSTRUCT)->depth = 0;
    emit_locals(&emitter);
    const uint32_t count = lowering->steps.count;
    uint32_t *const offsets =
        graph_is_traced(lowering->graph) ? ARENA_ARRAY(temporary, uint32_t, count + 1) : NULL;
    for (uint32_t i = 0; i <= count; i++) {
        if (offsets != NULL) {
            offsets[i] = (uint32_t)emitter.writer.buffer.size;
        }
        emit_step(&emitter, i < count ? lowering->steps.items[i]
                                      : (Step){.kind = STEP_OPCODE, .subject = OP_END});
    }
    Code code = code_writer_finish(&emitter.writer, arena);
    code.provenance = offsets != NULL ? lowering_provenance(lowering, offsets, arena) : NULL;
    arena_release(temporary, mark);
    return code;
}
