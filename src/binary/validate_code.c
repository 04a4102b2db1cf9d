// Validates whole bodies and constant expressions, and makes Code of them.
#include <inttypes.h>
#include <stdatomic.h>

#include "binary/validate_common.h"
#include "wasm/limits.h"

static void begin_code(Validator *validator, bool is_constant) {
    validator->code = (Code){.bytes = {validator->reader.next, 0}};
    validator->references.count = 0;
    validator->is_constant = is_constant;
    validator->wide_values = 0;
}

static Code finish_code(const Validator *validator) {
    Code code = validator->code;
    code.bytes.size = (size_t)(validator->reader.next - code.bytes.data);
    if (validator->validation->keeps_references && validator->references.count != 0) {
        code.reference_count = validator->references.count;
        code.references = ARENA_COPY(validator->lasting, Reference, validator->references.items,
                                     code.reference_count);
    }
    return code;
}

// The offset of nearly every segment is one integer.
static bool skip_lone_integer(Reader *reader, ValueType type) {
    const InstructionInfo *const info =
        &instruction_table[type == TYPE_I64 ? OP_I64_CONST : OP_I32_CONST];
    Reader ahead = *reader;
    if (type != info->result || read_byte(&ahead) != info->encoding) {
        return false;
    }
    read_signed(&ahead, type == TYPE_I64 ? 64 : 32);
    if (read_byte(&ahead) != instruction_table[OP_END].encoding) {
        return false;
    }
    reader->next = ahead.next;
    return true;
}

Code validate_constant(Validator *validator, ValueType type) {
    const uint8_t *const entry = validator->at;
    begin_code(validator, true);
    if (skip_lone_integer(&validator->reader, type)) {
        return finish_code(validator);
    }
    validate_begin(validator, type);
    while (validator->frames.count != 0) {
        validate_instruction(validator);
    }
    validator->at = entry;
    return finish_code(validator);
}

typedef struct BodyValidation {
    const Validator *sections; // The main thread's, which has read them.
    CommonRules rules;
    atomic_uint_least32_t used;
    atomic_uint_least32_t locals;
    atomic_uint_least32_t wide_values;
} BodyValidation;

// A few bytes can declare a million locals or push ten thousand values, and everything after this
// costs time for each.
static void spend(atomic_uint_least32_t *total, uint32_t count, uint32_t limit, const char *things,
                  Failure *failure) {
    uint_least32_t spent = atomic_load(total);
    do {
        if (count > limit - spent) {
            failure->function = NO_INDEX;
            fail(failure, "too many %s: the functions together are past the limit of %" PRIu32,
                 things, limit);
        }
    } while (!atomic_compare_exchange_weak(total, &spent, spent + count));
}

static void read_locals(Validator *validator, TypeList parameters) {
    Reader *const reader = &validator->reader;
    VECTOR_RESERVE(validator->scratch, validator->locals, parameters.count + 64);
    for (uint32_t i = 0; i < parameters.count; i++) {
        validator->locals.items[validator->locals.count++] = parameters.items[i];
    }
    for (uint32_t runs = read_count(reader); runs > 0; runs--) {
        validator->at = reader->next;
        const uint32_t count = read_u32(reader);
        reader_check_limit(reader, validator->at, (uint64_t)validator->locals.count + count,
                           MAX_LOCALS, "locals");
        const uint8_t *const at = reader->next;
        const ValueType type = read_value_type(reader);
        note_value_type(validator, at, type);

        VECTOR_RESERVE(validator->scratch, validator->locals, count);
        ValueType *const added = validator->locals.items + validator->locals.count;
        for (uint32_t i = 0; i < count; i++) {
            added[i] = type_is_defaultable(type) ? type : type | LOCAL_UNSET;
        }
        validator->locals.count += count;
    }
}

static BlockType function_block_type(const Module *module, TypeId id) {
    const TypeList results = module->types.items[id].results;
    if (results.count > 1) {
        return BLOCK_SIGNATURE | id;
    }
    return results.count == 0 ? TYPE_NONE : results.items[0];
}

void validate_body_start(Validator *validator, FunctionId function) {
    const Module *const module = validator->module;
    begin_code(validator, false);
    read_locals(validator, module_function_type(module, function)->parameters);
    validate_begin(validator, function_block_type(module, module->functions.items[function].type));
}

static void validate_body(void *state, Worker *worker, uint32_t id) {
    BodyValidation *const job = state;
    Module *const module = job->sections->module;
    Function *const function = &module->functions.items[id];
    const Bytes bytes = function->body.bytes;
    const FeatureSet known = atomic_load_explicit(&job->used, memory_order_relaxed);
    Validator validator = {
        .validation = job->sections->validation,
        .module = module,
        .reader = {bytes.data, bytes.data + bytes.size, module->input.data, &worker->failure},
        .used = known,
        .scratch = &worker->scratch,
        .lasting = &worker->lasting,
        .measures = &job->sections->validation->measures[worker->index]};
    VECTOR_RESERVE(validator.scratch, validator.operands, 1024);
    VECTOR_RESERVE(validator.scratch, validator.frames, 64);
    VECTOR_RESERVE(validator.scratch, validator.references, 256);

    validate_body_start(&validator, id);
    const uint32_t parameter_count = module_function_type(module, id)->parameters.count;
    measures_raise(validator.measures, MEASURE_BODY_SIZE, bytes.size);
    measures_raise(validator.measures, MEASURE_LOCALS, validator.locals.count);
    measures_raise(validator.measures, MEASURE_DECLARED_LOCALS,
                   validator.locals.count - parameter_count);
    if (validator.validation->skips_instructions) {
        return;
    }
    if (validator.locals.count > MANY_LOCALS) {
        spend(&job->locals, validator.locals.count, MAX_MODULE_LOCALS, "locals", &worker->failure);
    }
    while (validator.frames.count != 0) {
        validate_common_instructions(&validator, &job->rules);
        validate_instruction(&validator);
    }
    if (validator.wide_values != 0) {
        spend(&job->wide_values, validator.wide_values, MAX_WIDE_VALUES,
              "values in wide signatures", &worker->failure);
    }
    if (!reader_at_end(&validator.reader)) {
        READER_FAIL(&validator.reader, validator.reader.next,
                    "section size mismatch: the function goes on after its last end");
    }

    if (validator.validation->keeps_references) {
        function->body = finish_code(&validator);
    }
    if (validator.used != known) {
        atomic_fetch_or(&job->used, validator.used);
    }
}

void validate_bodies(Validator *validator, Chores chores) {
    BodyValidation job = {.sections = validator};
    common_rules_make(validator->module, &job.rules);
    atomic_init(&job.used, validator->used);
    atomic_init(&job.locals, 0);
    atomic_init(&job.wide_values, 0);
    module_for_each_body_beside(validator->module, chores, validate_body, &job);
    validator->used = atomic_load(&job.used);
}
