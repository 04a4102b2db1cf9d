// Random choices that suit the body being edited.
#include "mutate/edit.h"
#include "support/bits.h"
#include "wasm/numeric_floats.h"

uint32_t choose_point(const Edit *edit) {
    for (;;) { // The first is never dead.
        const uint32_t position = random_below(edit->random, edit->draft.items.count);
        if (!edit->draft.points[position].is_dead) {
            return position;
        }
    }
}

// NO_INDEX if nothing that starts there will do.
static uint32_t choose_end(Random *random, const Point *points, uint32_t start,
                           bool is_statements) {
    const bool may_take = !is_statements && one_in(random, 5);
    const bool is_longest = one_in(random, is_statements ? 2 : 5);
    const uint32_t height = points[start].stack.count;
    Raffle ends = EMPTY_RAFFLE;
    for (uint32_t at = start; !points[at].is_dead && points[at].next != NO_INDEX &&
                              (may_take || points[at].floor >= height);) {
        at = points[at].next;
        const bool is_clean = points[at].stack.count == height || points[at].next == NO_INDEX;
        if (is_clean ||
            (!is_statements && (points[at].stack.count == height + 1 || one_in(random, 8)))) {
            ends.count *= !is_longest;
            raffle_enter(&ends, random, at);
        }
    }
    return ends.winner;
}

static Region choose_span(const Edit *edit, const Draft *draft, bool is_statements) {
    for (uint32_t attempt = 0; attempt < 40; attempt++) {
        const uint32_t start = random_below(edit->random, draft->items.count);
        const uint32_t end = is_statements && draft->points[start].stack.count != 0
                                 ? NO_INDEX
                                 : choose_end(edit->random, draft->points, start, is_statements);
        if (end != NO_INDEX) {
            return draft_region(draft, start, end);
        }
    }
    edit_give_up(edit);
}

Region choose_region(const Edit *edit, const Draft *draft) {
    return choose_span(edit, draft, one_in(edit->random, 3));
}

Region choose_statements(const Edit *edit) {
    return choose_span(edit, &edit->draft, !one_in(edit->random, 4));
}

const OpenLabel *choose_label(const Edit *edit, const OpenLabel *labels) {
    const OpenLabel *chosen = labels;
    for (uint32_t count = 1; labels != NULL; labels = labels->outer) {
        chosen = one_in(edit->random, count++) ? labels : chosen;
    }
    return chosen;
}

uint32_t choose_entity(const Edit *edit, Space space) {
    const uint32_t count = module_entity_count(edit->module, space);
    return count == 0 ? NO_INDEX : random_below(edit->random, count);
}

uint32_t choose_local_in(const Edit *edit, Region region) {
    Raffle locals = EMPTY_RAFFLE;
    for (uint32_t i = region.start; i < region.end; i++) {
        const Instruction access = edit->draft.items.items[i].instruction;
        if (instruction_names(access.opcode, SPACE_LOCAL)) {
            raffle_enter(&locals, edit->random, access.index);
        }
    }
    return locals.winner;
}

uint32_t choose_readable_local(const Edit *edit, ValueType type) {
    Raffle locals = EMPTY_RAFFLE;
    for (uint32_t i = 0; i < edit->draft.locals.count; i++) {
        if (type_is_subtype(edit->module, edit->draft.locals.items[i], type)) {
            raffle_enter(&locals, edit->random, i);
        }
    }
    return locals.winner;
}

uint32_t choose_writable_local(Edit *edit, ValueType type) {
    Raffle locals = EMPTY_RAFFLE;
    for (uint32_t i = 0; i < edit->draft.locals.count; i++) {
        if (type_is_subtype(edit->module, type, edit->draft.locals.items[i])) {
            raffle_enter(&locals, edit->random, i);
        }
    }
    if (locals.winner != NO_INDEX && !one_in(edit->random, 5)) {
        return locals.winner;
    }
    return draft_add_local(&edit->draft, type_is_reference(type) ? type | TYPE_NULLABLE : type);
}

TagId choose_tag(const Edit *edit) {
    Module *const module = edit->module;
    if (module->tags.count == 0 || one_in(edit->random, 10)) {
        const ValueType payload = choose_type(edit);
        const TypeId type = module_intern_signature(
            module, (TypeList){&payload, one_in(edit->random, 2)}, NO_TYPES);
        VECTOR_PUSH(edit->arena, module->tags, (Tag){.type = type});
    }
    return choose_entity(edit, SPACE_TAG);
}

ValueType choose_type(const Edit *edit) {
    static const ValueType numbers[] = {TYPE_I32, TYPE_I32, TYPE_I32, TYPE_I64, TYPE_F64};
    const Draft *const draft = &edit->draft;
    return draft->locals.count == 0 || one_in(edit->random, 4)
               ? PICK(edit->random, numbers)
               : draft->locals.items[random_below(edit->random, draft->locals.count)];
}

ValueType choose_related_type(const Edit *edit, ValueType type) {
    const Module *const module = edit->module;
    const HeapType top = heap_top(module, type_heap(type));
    const bool is_abstract = one_in(edit->random, 4);
    const HeapType first = is_abstract ? HEAP_CONT : 0;
    const HeapType end = is_abstract ? LAST_ABSTRACT_HEAP + 1 : module->types.count;
    Raffle heaps = {type_heap(type), 0};
    for (HeapType heap = first; heap < end; heap++) {
        if (heap_top(module, heap) == top) {
            raffle_enter(&heaps, edit->random, heap);
        }
    }
    const bool is_exact =
        module_uses(module, FEATURE_CUSTOM_DESCRIPTORS) && one_in(edit->random, 3);
    const ValueType related =
        is_exact ? type_exactly(heaps.winner) : type_reference(heaps.winner, false);
    return one_in(edit->random, 2) ? related | TYPE_NULLABLE : related;
}

static uint64_t choose_integer(const Edit *edit, uint32_t width) {
    Random *const random = edit->random;
    Raffle own = EMPTY_RAFFLE;
    for (uint32_t i = 0; i < edit->draft.items.count; i++) {
        const Opcode opcode = edit->draft.items.items[i].instruction.opcode;
        if (opcode == OP_I32_CONST || opcode == OP_I64_CONST) {
            raffle_enter(&own, random, i);
        }
    }
    const uint64_t known =
        own.winner == NO_INDEX ? 0 : edit->draft.items.items[own.winner].instruction.bits;
    const uint64_t power = (uint64_t)1 << random_below(random, width);
    const uint64_t small = random_below(random, 16);
    const uint64_t edge = (uint64_t)8 << random_below(random, 4); // The width of some integer.
    const uint64_t sign = (uint64_t)1 << (edge - 1);
    const uint64_t choices[] = {known,
                                known,
                                known + 1,
                                known - 1,
                                0 - known,
                                known ^ power,
                                small,
                                small,
                                small / 4,
                                0,
                                1,
                                UINT64_MAX,
                                power,
                                power - 1,
                                0 - power,
                                edge,
                                edge - known,
                                edge - 1,
                                sign,
                                sign - 1,
                                2 * sign - 1,
                                2 * sign};
    return PICK(random, choices) & low_bits(width);
}

static double choose_float(const Edit *edit) {
    static const double awkward[] = {0.0,  -0.0, 1,        -1,        2,   0.5,
                                     -2.5, 3,    INFINITY, -INFINITY, NAN, 2147483648.0};
    return PICK(edit->random, awkward);
}

static const uint8_t *choose_vector(const Edit *edit, uint32_t limit) {
    uint8_t *const bytes = arena_allocate(edit->arena, 16);
    for (uint32_t i = 0; i < 16; i++) {
        bytes[i] = (uint8_t)random_below(edit->random, limit);
    }
    return bytes;
}

Instruction choose_constant(const Edit *edit, ValueType type) {
    switch (type) {
    case TYPE_I32:
    case TYPE_I64:
        return INTEGER(type, choose_integer(edit, type == TYPE_I32 ? 32 : 64));
    case TYPE_F32:
        return (Instruction){.opcode = OP_F32_CONST, .bits = f32_result((float)choose_float(edit))};
    case TYPE_F64:
        return (Instruction){.opcode = OP_F64_CONST, .bits = f64_result(choose_float(edit))};
    default:
        return (Instruction){.opcode = OP_V128_CONST,
                             .bytes = choose_vector(edit, one_in(edit->random, 3) ? 1 : 256)};
    }
}

// Whether an instruction may name the type, and then has a signature.
static bool suits_type(const Module *module, const Instruction *instruction, TypeId id) {
    const DefinedType *const type = &module->types.items[id];
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    if ((info->features & FEATURE_CUSTOM_DESCRIPTORS) != 0) {
        return type->descriptor != TYPE_NONE;
    }
    if (info->features != FEATURE_STACK_SWITCHING) {
        const Bytes text = bytes_of(info->text);
        return type->kind == (bytes_start_with(text, "struct.")  ? KIND_STRUCT
                              : bytes_start_with(text, "array.") ? KIND_ARRAY
                                                                 : KIND_FUNCTION);
    }
    if (type->kind != KIND_CONTINUATION) {
        return false;
    }
    const TypeList taken = module_continuation_signature(module, id)->parameters;
    if (instruction->opcode == OP_SWITCH) {
        const ValueType last = taken.count != 0 ? taken.items[taken.count - 1] : TYPE_NONE;
        return type_names_id(last) && heap_top(module, type_heap(last)) == HEAP_CONT;
    }
    // The second type of a `cont.bind` has fewer parameters than the first.
    return instruction->index == NO_INDEX ||
           taken.count <=
               module_continuation_signature(module, instruction->index)->parameters.count;
}

// The instruction's index is NO_INDEX if that is what to choose.
static TypeId choose_defined_type(const Edit *edit, const Instruction *instruction) {
    Raffle types = EMPTY_RAFFLE;
    for (TypeId id = 0; id < edit->module->types.count; id++) {
        if (suits_type(edit->module, instruction, id)) {
            raffle_enter(&types, edit->random, id);
        }
    }
    return types.winner;
}

static uint32_t choose_index(const Edit *edit, const Instruction *instruction, Space space) {
    switch (space) {
    case SPACE_TYPE:
        return choose_defined_type(edit, instruction);
    case SPACE_FIELD: {
        const uint32_t count = edit->module->types.items[instruction->index].fields.count;
        return count == 0 ? NO_INDEX : random_below(edit->random, count);
    }
    case SPACE_LENGTH:
        return random_below(edit->random, 4);
    case SPACE_LOCAL:
    case SPACE_LABEL:
        return NO_INDEX;
    default:
        return choose_entity(edit, space);
    }
}

static bool choose_access(const Edit *edit, Instruction *instruction) {
    static const uint8_t offsets[] = {0, 0, 0, 0, 1, 2, 3, 4, 4, 7, 8, 16};
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const MemoryId memory = choose_entity(edit, SPACE_MEMORY);
    instruction->access = (MemoryAccess){.memory = (uint16_t)memory,
                                         .alignment = (uint8_t)count_trailing_zeros(info->extent)};
    instruction->offset = PICK(edit->random, offsets);
    return memory != NO_INDEX;
}

bool choose_immediates(const Edit *edit, Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const InstructionInfo *const info = &instruction_table[opcode];
    *instruction = PLAIN(opcode);
    switch (info->immediate) {
    case IMMEDIATE_NONE:
    case IMMEDIATE_ZERO_BYTE:
        return !opcode_ends_arm(opcode) && opcode != OP_RETURN && opcode != OP_DROP &&
               opcode != OP_SELECT;
    case IMMEDIATE_INDEX:
    case IMMEDIATE_INDICES:
        instruction->index = NO_INDEX;
        instruction->index = choose_index(edit, instruction, info->spaces[0]);
        if (instruction->index != NO_INDEX && info->immediate == IMMEDIATE_INDICES) {
            instruction->second = choose_index(edit, instruction, info->spaces[1]);
        }
        return instruction->index != NO_INDEX && instruction->second != NO_INDEX &&
               opcode != OP_CATCH;
    case IMMEDIATE_ACCESS:
    case IMMEDIATE_ACCESS_LANE:
        return choose_access(edit, instruction);
    case IMMEDIATE_LANE:
        instruction->access.lane = (uint8_t)random_below(edit->random, info->extent);
        return true;
    case IMMEDIATE_SHUFFLE:
        instruction->bytes = choose_vector(edit, 32);
        return true;
    case IMMEDIATE_RESULT_TYPE:
        instruction->named_type = choose_type(edit);
        return true;
    case IMMEDIATE_NULLABLE_TYPE:
    case IMMEDIATE_NON_NULL_TYPE: {
        const ValueType type = choose_type(edit);
        const ValueType kin = type_is_reference(type) ? type : type_reference(HEAP_ANY, true);
        const ValueType related = type_as_non_null(choose_related_type(edit, kin));
        instruction->named_type =
            info->immediate == IMMEDIATE_NULLABLE_TYPE ? related | TYPE_NULLABLE : related;
        return !opcode_takes_descriptor(opcode) ||
               (type_names_id(related) &&
                suits_type(edit->module, instruction, type_heap(related)));
    }
    default:
        if ((info->traits & CONSTANT) != 0) {
            *instruction = choose_constant(edit, info->result);
        }
        return (info->traits & CONSTANT) != 0;
    }
}

// Proposals that would seldom meet the module's own code come in by splicing, and not here.
static bool suits(const Edit *edit, Opcode opcode) {
    const InstructionInfo *const info = &instruction_table[opcode];
    const FeatureSet everyday = FEATURE_SIGN_EXT | FEATURE_NONTRAPPING_FLOAT_TO_INT |
                                FEATURE_BULK_MEMORY | FEATURE_BULK_MEMORY_OPT;
    const bool is_one_of_many = (info->features & (FEATURE_SIMD | FEATURE_THREADS)) != 0;
    return (info->features & ~(edit->module->used_features | everyday)) == 0 &&
           (info->traits & ENDS_FLOW) == 0 && (!is_one_of_many || one_in(edit->random, 4));
}

Instruction choose_instruction(const Edit *edit) {
    Random *const random = edit->random;
    const Items items = edit->draft.items;
    const uint32_t source = random_below(random, 4);
    for (uint32_t attempt = 0;; attempt++) {
        const bool is_insistent = attempt < 50;
        const Instruction own = items.items[random_below(random, items.count)].instruction;
        const bool is_own = source == 0 && is_insistent;
        Instruction fresh = PLAIN(is_own ? own.opcode : random_below(random, OP_PARAMETER));
        const InstructionInfo *const info = &instruction_table[fresh.opcode];
        // The many loads, stores and operators would drown out calls, globals and objects.
        const bool is_plain = (source == 1 && info->result != TYPE_DERIVED) ||
                              (source == 2 && (info->traits & (EFFECTS & ~TRAPS)) == 0);
        if (!(is_plain && is_insistent) && suits(edit, fresh.opcode) &&
            choose_immediates(edit, &fresh)) {
            return is_own ? own : fresh;
        }
    }
}
