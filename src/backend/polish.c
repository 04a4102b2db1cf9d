// Shortens neighbouring steps, now that it is known which copies and locals there are.
#include "backend/lowering.h"

typedef struct Polisher {
    const Lowering *lowering;
    Step *steps; // Rewritten in place.
    uint32_t count;
    uint32_t *reads; // By web.
} Polisher;

static bool last_is(const Polisher *polisher, StepKind kind, uint32_t subject) {
    return polisher->count != 0 && polisher->steps[polisher->count - 1].kind == kind &&
           polisher->steps[polisher->count - 1].subject == subject;
}

static void append(Polisher *polisher, StepKind kind, uint32_t subject) {
    polisher->steps[polisher->count++] = (Step){.kind = (uint8_t)kind, .subject = subject};
}

// Whether the step leaves the construct, or the function, taking nothing from the stack.
static bool discards_stack(const Lowering *lowering, Step step) {
    if (step.kind == STEP_BR) {
        const Construct *const label = lowering_construct(lowering, step.subject);
        return step.subject == FUNCTION_CONSTRUCT
                   ? lowering->placements[EXIT_BLOCK].stacked_count == 0
                   : label->opcode == OP_LOOP || label->type == TYPE_NONE;
    }
    return step.kind == STEP_NODE &&
           graph_node(lowering->graph, step.subject)->opcode == OP_UNREACHABLE;
}

// A quick test that most steps fail: each rule wants a `drop` before it, or its own subject.
static bool may_shorten(Step before, Step step) {
    const bool shares_subject = before.subject == step.subject;
    return (before.kind == STEP_OPCODE) | (shares_subject & (before.kind != STEP_NODE));
}

// Returns whether the step is still needed.
static bool polish_step(Polisher *polisher, Step step) {
    switch (step.kind) {
    case STEP_GET: // set x; get x  =>  tee x, or nothing if that was the only read
        if (!last_is(polisher, STEP_SET, step.subject)) {
            return true;
        }
        polisher->count--;
        if (--polisher->reads[step.subject] != 0) {
            append(polisher, STEP_TEE, step.subject);
        }
        return false;
    case STEP_ELSE: // if else  =>  eqz; if
        if (last_is(polisher, STEP_OPEN, step.subject)) {
            lowering_construct(polisher->lowering, step.subject)->is_inverted ^= true;
            lowering_construct(polisher->lowering, step.subject)->first_edge ^= 1;
            return false;
        }
        return true;
    case STEP_END: // else end  =>  end
        polisher->count -= last_is(polisher, STEP_ELSE, step.subject);
        if (last_is(polisher, STEP_OPEN, step.subject) && // if end  =>  drop
            lowering_construct(polisher->lowering, step.subject)->opcode == OP_IF) {
            polisher->count--;
            append(polisher, STEP_OPCODE, OP_DROP);
            return false;
        }
        return true;
    default: // drop; unreachable  =>  unreachable
        while (last_is(polisher, STEP_OPCODE, OP_DROP) &&
               discards_stack(polisher->lowering, step)) {
            polisher->count--;
        }
        return true;
    }
}

// Validation lets a local that cannot be null be read only inside the construct where it was
// written. A web that breaks this rule gets a nullable local.
static void relax_non_nullable_webs(const Lowering *lowering) {
    Arena *const arena = lowering->graph->temporary;
    bool *const is_written = ARENA_ZEROS(arena, bool, lowering->vreg_count);
    // NO_INDEX marks the start of an arm.
    IndexVector written = {.items = ARENA_ARRAY(arena, RegisterId, lowering->steps.count)};
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = lowering->steps.items[i];
        if (step.kind >= STEP_ELSE && step.kind <= STEP_END) {
            for (RegisterId web; written.count != 0 && (web = VECTOR_POP(written)) != NO_INDEX;) {
                is_written[web] = false;
            }
        }
        if (step.kind >= STEP_OPEN && step.kind < STEP_END) {
            written.items[written.count++] = NO_INDEX;
        }
        if (step.kind < STEP_GET || is_written[step.subject]) {
            continue;
        }
        VirtualRegister *const web = &lowering->vregs[step.subject];
        if (type_is_defaultable(web->type) || web->parameter != NO_INDEX) {
            continue;
        }
        if (step.kind == STEP_GET) {
            web->type |= TYPE_NULLABLE;
            web->needs_null_checks = !type_is_nullable(web->widest);
            web->widest |= TYPE_NULLABLE;
        } else {
            is_written[step.subject] = true;
            written.items[written.count++] = step.subject;
        }
    }
}

void lowering_polish(Lowering *lowering) {
    Arena *const arena = lowering->graph->temporary;
    const ArenaMark mark = arena_mark(arena);
    Step *const steps = lowering->steps.items;
    Polisher polisher = {lowering, steps, 0, ARENA_ZEROS(arena, uint32_t, lowering->vreg_count)};
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const bool is_read = steps[i].kind == STEP_GET;
        polisher.reads[subject_if(steps[i], is_read)] += is_read;
    }
    const Trace *const trace = &lowering->graph->trace;
    for (VariableId id = 0; trace->is_watched != NULL && id < trace->local_count; id++) {
        polisher.reads[vreg_of_variable(lowering, id)] += trace->is_watched[id];
    }
    lowering_hold_copied_values(lowering, polisher.reads);
    for (uint32_t i = 0; i < lowering->steps.count; i++) {
        const Step step = steps[i];
        if (polisher.count == 0 || !may_shorten(steps[polisher.count - 1], step) ||
            polish_step(&polisher, step)) {
            steps[polisher.count++] = step;
        }
    }
    // A `return` at the very end can fall through.
    polisher.count -= last_is(&polisher, STEP_BR, FUNCTION_CONSTRUCT) &&
                      lowering->placements[EXIT_BLOCK].stacked_count > 1;
    lowering->steps.count = polisher.count;
    if ((lowering->graph->module->used_features & FEATURE_GC) != 0) {
        relax_non_nullable_webs(lowering);
    }
    arena_release(arena, mark);
}

// Outside loops, the first write of a local need not give it the zero that it starts with.
void lowering_drop_initial_zeros(Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    uint32_t unwritten_count = lowering->locals.count;
    if (graph->trace.is_watched != NULL) {
        return;
    }
    const uint32_t parameter_count = graph_block(graph, ENTRY_BLOCK)->parameters.count;
    bool *const is_written = ARENA_ZEROS(lowering->arena, bool, parameter_count + unwritten_count);
    memset(is_written, true, parameter_count);
    Step *const steps = lowering->steps.items;
    uint32_t count = 0;
    uint32_t loop_depth = 0;
    uint32_t next = 0;
    while (unwritten_count != 0 && next < lowering->steps.count) {
        const Step step = steps[next++];
        const int32_t nesting = (step.kind == STEP_OPEN) - (step.kind == STEP_END);
        if (lowering_construct(lowering, subject_if(step, nesting != 0))->opcode == OP_LOOP) {
            loop_depth += (uint32_t)nesting;
        }
        const bool is_write = step.kind > STEP_GET;
        const uint32_t local = is_write * lowering->vregs[subject_if(step, is_write)].local;
        if (is_write & !is_written[local]) {
            const Step before = steps[count - 1];
            if (loop_depth == 0 && before.kind == STEP_NODE &&
                node_is_constant(graph_node(graph, before.subject)) &&
                constant_is_default(graph_node(graph, before.subject))) {
                count -= step.kind == STEP_SET;
                continue;
            }
            is_written[local] = true;
            unwritten_count--;
        }
        steps[count++] = step;
    }
    memmove(steps + count, steps + next, (lowering->steps.count - next) * sizeof(Step));
    lowering->steps.count -= next - count;
}
