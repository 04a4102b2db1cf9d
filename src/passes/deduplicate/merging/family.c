#include "passes/deduplicate/merging/family.h"

#include "code/cursor.h"
#include "code/locals.h"
#include "wasm/limits.h"

static bool is_integer(const Constant *constant) {
    return constant->opcode == OP_I32_CONST || constant->opcode == OP_I64_CONST;
}

// From one integer to another of its type.
static uint64_t distance(const Constant *from, const Constant *to) {
    return from->type == TYPE_I32 ? (uint32_t)(to->value - from->value) : to->value - from->value;
}

// Whether constants `a` and `b` relate in the newcomer as they do in the leader.
static bool vary_together(const Constant *leader, const Constant *newcomer, uint32_t a,
                          uint32_t b) {
    if (leader[a].opcode != leader[b].opcode || leader[a].type != leader[b].type) {
        return false;
    }
    if (is_integer(&leader[a])) {
        return distance(&leader[a], &leader[b]) == distance(&newcomer[a], &newcomer[b]);
    }
    return leader[a].value == leader[b].value && newcomer[a].value == newcomer[b].value;
}

bool parameters_refine(const Parameters *parameters, const Shape *leader, const Shape *newcomer,
                       Parameters *refined) {
    const Constant *const ours = leader->constants.items;
    const Constant *const theirs = newcomer->constants.items;
    refined->count = 0;
    for (uint32_t i = 0; i < leader->constants.count; i++) {
        const uint8_t old = parameters->of_constant[i];
        if (old == SAME_IN_ALL && ours[i].value == theirs[i].value) {
            refined->of_constant[i] = SAME_IN_ALL;
            continue;
        }
        uint8_t parameter = 0;
        while (parameter < refined->count &&
               (parameters->of_constant[refined->constants[parameter]] != old ||
                !vary_together(ours, theirs, refined->constants[parameter], i))) {
            parameter++;
        }
        if (parameter == MAX_ADDED_PARAMETERS) {
            return false;
        }
        if (parameter == refined->count) {
            refined->constants[refined->count++] = i;
        }
        refined->of_constant[i] = parameter;
    }
    return true;
}

uint32_t parameters_size(const Parameters *parameters, const Shape *member) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const Constant *const constant = &member->constants.items[parameters->constants[i]];
        size += constant->end - constant->start;
    }
    return size;
}

// `passed` is the constant whose value the parameter in `local` holds.
static void write_use(CodeWriter *writer, const Constant *constant, const Constant *passed,
                      uint32_t local) {
    encode_indexed(writer, OP_LOCAL_GET, local);
    if (constant_is_callee(constant)) {
        encode_indexed(writer, constant->opcode == OP_CALL ? OP_CALL_REF : OP_RETURN_CALL_REF,
                       type_heap(constant->type));
    } else if (constant->value != passed->value) {
        encode_instruction(
            writer, &(Instruction){.opcode = constant->opcode, .bits = distance(passed, constant)});
        encode_instruction(
            writer, &(Instruction){.opcode = constant->type == TYPE_I32 ? OP_I32_ADD : OP_I64_ADD});
    }
}

bool write_shared_body(const Module *module, const Shape *leader, const Parameters *parameters,
                       CodeWriter *writer) {
    const Code *const body = &leader->function->body;
    const uint32_t own_count = module->types.items[leader->function->type].parameters.count;
    const Constant *const constants = leader->constants.items;
    Failure *const failure = writer->buffer.arena->failure;
    size_t copied = 0;
    uint32_t next = 0;
    for (Cursor cursor = cursor_at_body(body, failure); cursor_next(&cursor);) {
        const Instruction instruction = cursor.instruction;
        const bool is_constant =
            next < leader->constants.count && constants[next].start == cursor.start;
        const uint8_t parameter = is_constant ? parameters->of_constant[next++] : SAME_IN_ALL;
        if (parameter != SAME_IN_ALL) {
            code_writer_copy(writer, body, copied, cursor.start);
            write_use(writer, &constants[next - 1], &constants[parameters->constants[parameter]],
                      own_count + parameter);
            copied = cursor.end;
        } else if (instruction_names(instruction.opcode, SPACE_LOCAL) &&
                   instruction.index >= own_count) {
            code_writer_copy(writer, body, copied, cursor.start);
            encode_indexed(writer, instruction.opcode, instruction.index + parameters->count);
            copied = cursor.end;
        }
    }
    code_writer_copy(writer, body, copied, body->bytes.size);
    const uint32_t parameter_count = own_count + parameters->count;
    return parameter_count <= measures_limit(&module->measures, MEASURE_PARAMETERS) &&
           locals_count(body, failure) <= module_local_limit(module, parameter_count) &&
           writer->buffer.size <= ENGINE_MAX_BODY_SIZE;
}
