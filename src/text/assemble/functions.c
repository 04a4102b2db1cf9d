// A function: its type, its locals and its code.
#include "text/assemble/dialect.h"

static void assemble_locals(Parser *parser, Body *body, Output *output) {
    const size_t offset = lexer_offset(&parser->lexer);
    IndexVector types = {0};
    parse_locals(parser, "local", body, &types);
    if (body->dialect != NULL) {
        tuples_add_locals(body->dialect, parser->arena, body->local_count + types.count, &types);
        non_null_locals_declare(body->dialect, parser->arena, body->local_count, types);
    }
    Output runs = output_make(parser->arena);
    for (uint32_t start = 0, end = 0; start < types.count; start = end) {
        while (end < types.count && types.items[end] == types.items[start]) {
            end++;
        }
        output_unsigned(begin_item(parser, &runs, offset), end - start);
        encode_value_type(&runs.code, types.items[start]);
    }
    output_vector(output, &runs);
}

typedef struct Job {
    Assembly *assembly;
    FunctionId function;
    Worker *worker;
    bool is_shared;
} Job;

static uint32_t count_needs(const LocalNeeds *needs) {
    return needs->scratch_types.count + needs->relaxed.count;
}

// If the code turns out to have more `needs`, this adds them, and returns false.
static bool assemble_with_needs(const Job *job, LocalNeeds *needs) {
    const Field *const field = job->assembly->function_fields[job->function];
    Arena *const arena = &job->worker->temporary;
    Parser parser = parser_make(job->assembly, field->definition, arena);
    parser.is_shared = job->is_shared;
    Body body = body_make(arena);
    Output code = output_make(arena);
    const bool is_exact = field->import != NO_OFFSET && lexer_take_form(&parser.lexer, "exact");
    const TypeId type = parse_type_use(&parser, &body);
    if (is_exact) {
        expect_close(&parser);
    }
    if (job->assembly->is_dialect) {
        body.dialect = dialect_make(arena, false);
        body.dialect->needs = *needs;
    }
    if (field->import == NO_OFFSET || field->is_inside_import) {
        body_add_hints(&body, 0, field->hints);
    }
    if (field->import == NO_OFFSET) {
        assemble_locals(&parser, &body, &code);
        assemble_instructions(&parser, &body, &code);
    }
    expect_close(&parser);
    if (body.dialect != NULL && count_needs(&body.dialect->needs) != count_needs(needs)) {
        *needs = body.dialect->needs;
        return false;
    }

    Arena *const lasting = &job->worker->lasting;
    AssembledFunction *const function = &job->assembly->functions[job->function];
    *function = (AssembledFunction){
        .body = output_keep(&code, lasting),
        .local_names = output_keep(&body.local_names, lasting),
        .label_names = output_keep(&body.label_names, lasting),
        .function_values =
            body.dialect != NULL ? output_keep(&body.dialect->function_values, lasting) : NULL,
        .type = type,
        .is_exact = is_exact,
        .uses_data = body.uses_data,
        .is_provisional = parser.met_unknown_type,
    };
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        function->hints[kind] = output_keep(&body.hints[kind], lasting);
    }
    return true;
}

static void run_job(void *state) {
    LocalNeeds needs = {0};
    if (!assemble_with_needs(state, &needs)) {
        assemble_with_needs(state, &needs);
    }
}

// If this fails, the function is tried again in its turn, and a real error shows then.
static void attempt_function(void *state, Worker *worker, uint32_t function) {
    Assembly *const assembly = state;
    Job job = {assembly, function, worker, true};
    failure_guard(&worker->failure, run_job, &job);
}

void assemble_functions_in_parallel(Assembly *assembly) {
    const uint32_t count = assembly->counts[SPACE_FUNCTION];
    assembly->functions = ARENA_ZEROS(assembly->arena, AssembledFunction, count);
    assembly->function_fields = ARENA_ARRAY(assembly->arena, const Field *, count);
    assembly->tag_fields = ARENA_ARRAY(assembly->arena, const Field *, assembly->counts[SPACE_TAG]);
    assembly->declared_functions = bit_set_make(assembly->arena, count);
    for (uint32_t i = 0; i < assembly->fields.count; i++) {
        const Field *const field = &assembly->fields.items[i];
        if (field->space == SPACE_FUNCTION) {
            assembly->function_fields[field->index] = field;
        } else if (field->space == SPACE_TAG) {
            assembly->tag_fields[field->index] = field;
        }
    }
    context_run(assembly->context, count, NULL, attempt_function, assembly);
}

void assemble_function(Assembly *assembly, FunctionId function) {
    Worker *const worker = context_main_worker(assembly->context);
    const ArenaMark mark = arena_mark(&worker->temporary);
    run_job(&(Job){assembly, function, worker, false});
    arena_release(&worker->temporary, mark);
}
