// The rules of stack switching that relate continuation types, tags and labels.
#include "binary/decode.h"
#include "binary/validator.h"

static const DefinedType *check_continuation(const Validator *validator, TypeId type) {
    check_defined_type(validator, type, KIND_CONTINUATION);
    return module_continuation_signature(validator->module, type);
}

// Takes a continuation off the end of a list, and returns its signature.
static const DefinedType *take_continuation(const Validator *validator, TypeList *types) {
    validator_require(validator, types->count != 0 && type_names_id(types->items[types->count - 1]),
                      "type mismatch: the last value must be a continuation of a defined type");
    return check_continuation(validator, type_heap(types->items[--types->count]));
}

// What takes `parameters` and gives `results` must be able to stand for the signature.
static void check_stands_for(const Validator *validator, TypeList parameters, TypeList results,
                             const DefinedType *signature) {
    check_sent(validator, signature->parameters, TYPE_NONE, parameters);
    check_sent(validator, results, TYPE_NONE, signature->results);
}

static void check_bind(const Validator *validator, const DefinedType *given, TypeId result) {
    const DefinedType *const bound = check_continuation(validator, result);
    const uint32_t count = min_u32(bound->parameters.count, given->parameters.count);
    const TypeList left = {given->parameters.items + given->parameters.count - count, count};
    check_stands_for(validator, left, given->results, bound);
}

// Returns the results of the `resume` that handles the tag.
static TypeList check_switch_tag(const Validator *validator, TagId id) {
    const DefinedType *const tag = module_tag_type(validator->module, id);
    validator_require(validator, tag->parameters.count == 0,
                      "type mismatch in switch tag: it has parameters");
    return tag->results;
}

static void check_switch(const Validator *validator, const DefinedType *target, TagId tag) {
    const TypeList results = check_switch_tag(validator, tag);
    TypeList parameters = target->parameters;
    const DefinedType *const left = take_continuation(validator, &parameters);
    check_sent(validator, target->results, TYPE_NONE, results);
    check_sent(validator, results, TYPE_NONE, left->results);
}

static void check_clause(const Validator *validator, ResumeClause clause, TypeList results) {
    if (clause.is_switch) {
        check_sent(validator, check_switch_tag(validator, clause.tag), TYPE_NONE, results);
        return;
    }
    const DefinedType *const tag = module_tag_type(validator->module, clause.tag);
    TypeList received = label_types(validator, clause.label);
    check_stands_for(validator, tag->results, results, take_continuation(validator, &received));
    check_sent(validator, tag->parameters, TYPE_NONE, received);
}

void check_stack_switching(Validator *validator, const Instruction *instruction) {
    const DefinedType *const signature = check_continuation(validator, instruction->index);
    if (instruction->opcode == OP_CONT_BIND) {
        check_bind(validator, signature, (TypeId)instruction->second);
    } else if (instruction->opcode == OP_SWITCH) {
        check_switch(validator, signature, (TagId)instruction->second);
    } else if (opcode_resumes(instruction->opcode)) {
        Reader clauses = resume_clauses(&validator->reader, instruction);
        for (uint32_t left = read_u32(&clauses); left > 0; left--) {
            check_clause(validator, decode_resume_clause(&clauses), signature->results);
        }
    }
}
