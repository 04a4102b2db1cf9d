// What cannot be known before the module is really instantiated. All of it shows in an
// instruction's immediates, so it is decided once, in translation, and costs a run nothing.
#include "eval/translator.h"

static const char *entity_reason(const Instance *instance, Space space, uint64_t id) {
    switch (space) {
    case SPACE_GLOBAL:
        return instance->globals[id]->is_unknown ? "use of a global that depends on an import"
                                                 : NULL;
    case SPACE_TABLE:
        return instance->tables[id]->is_unknown ? "use of a table that depends on an import" : NULL;
    case SPACE_MEMORY:
        return instance->memories[id]->is_unknown ? "use of a memory that depends on an import"
                                                  : NULL;
    case SPACE_ELEMENT:
        return instance->elements[id].is_unknown ? "use of a segment that depends on an import"
                                                 : NULL;
    default:
        return NULL;
    }
}

const char *instruction_unknown_reason(const Instance *instance, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const InstructionInfo *const info = &instruction_table[opcode];
    if ((info->features & FEATURE_RELAXED_SIMD) != 0) {
        return "relaxed SIMD";
    }
    if (info->features == FEATURE_STACK_SWITCHING) {
        return "stack switching";
    }
    if (opcode == OP_THROW && instance->tags[instruction->index]->is_unknown) {
        return "throw of an imported tag";
    }
    if ((opcode == OP_MEMORY_SIZE || opcode == OP_MEMORY_GROW) &&
        instance->memories[instruction->index]->size_is_unknown) {
        return "use of the size of an imported memory";
    }
    switch (info->immediate) {
    case IMMEDIATE_ACCESS:
    case IMMEDIATE_ACCESS_LANE:
        return entity_reason(instance, SPACE_MEMORY, instruction->access.memory);
    case IMMEDIATE_INDEX:
        return entity_reason(instance, info->spaces[0], instruction->index);
    case IMMEDIATE_INDICES: {
        const char *const first = entity_reason(instance, info->spaces[0], instruction->index);
        return first != NULL ? first
                             : entity_reason(instance, info->spaces[1], instruction->second);
    }
    default:
        return NULL;
    }
}
