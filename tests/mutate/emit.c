// Makes up code: values, conditions, and uses of values.
#include "mutate/edit.h"
#include "wasm/signature.h"

_Noreturn void edit_give_up(const Edit *edit) {
    fail(edit->arena->failure, "the mutation does not apply");
}

uint32_t edit_require(const Edit *edit, uint32_t id) {
    if (id == NO_INDEX) {
        edit_give_up(edit);
    }
    return id;
}

void edit_replace(Edit *edit, uint32_t start, uint32_t end) {
    draft_replace(&edit->draft, start, end, edit->code);
    edit->code.count = 0;
}

void put_item(Edit *edit, Item item) {
    VECTOR_PUSH(edit->arena, edit->code, item);
}

void put_instructions(Edit *edit, const Instruction *instructions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (instructions[i].opcode != OP_NOP) {
            put_item(edit, (Item){.instruction = instructions[i]});
        }
    }
}

void put_region(Edit *edit, Region region) {
    for (uint32_t i = region.start; i < region.end; i++) {
        put_item(edit, edit->draft.items.items[i]);
    }
}

LabelId put_opening(Edit *edit, Opcode opcode, TypeList parameters, TypeList results) {
    BlockType type = results.count == 0 ? TYPE_NONE : results.items[0];
    if (parameters.count != 0 || results.count > 1) {
        type = BLOCK_SIGNATURE | module_intern_signature(edit->module, parameters, results);
    }
    const LabelId label = edit->draft.label_count++;
    put_item(edit, (Item){.instruction = {.opcode = opcode, .block_type = type}, .label = label});
    return label;
}

// Values

// What is still to be emitted: a value of this type, or else the instruction.
typedef struct Goal {
    ValueType type;
    int32_t depth; // How many operators may nest in the value. Allocations go on below 0.
    Instruction instruction;
} Goal;

typedef VECTOR(Goal) Goals;

enum { DEEPEST_OBJECT = -3 };

static void sign(const Edit *edit, const Instruction *instruction, Signature *signature) {
    const ValueType type = choose_type(edit);
    ValueType top = type_is_reference(type) ? type : TYPE_FUNCREF;
    top = instruction->opcode == OP_ANY_CONVERT_EXTERN ? TYPE_EXTERNREF : top;
    instruction_signature(edit->module, instruction, top, signature);
}

static void plan(const Edit *edit, Goals *goals, Instruction instruction,
                 const Signature *signature, int32_t depth) {
    VECTOR_PUSH(edit->arena, *goals, (Goal){.instruction = instruction});
    for (uint32_t i = signature_operand_count(signature); i-- > 0;) {
        VECTOR_PUSH(edit->arena, *goals,
                    (Goal){.type = signature_operand(signature, i), .depth = depth});
    }
}

static bool plan_operator(const Edit *edit, Goals *goals, Goal goal) {
    for (uint32_t attempt = 0; attempt < 6; attempt++) {
        const Instruction instruction = choose_instruction(edit);
        Signature signature;
        sign(edit, &instruction, &signature);
        if (signature.results.count == 1 &&
            type_is_subtype(edit->module, signature.results.items[0], goal.type)) {
            plan(edit, goals, instruction, &signature, goal.depth - 1);
            return true;
        }
    }
    return false;
}

// `nop` if nothing in the module makes such a reference.
static Instruction choose_allocation(const Edit *edit, ValueType type) {
    const Module *const module = edit->module;
    const HeapType heap = type_heap(type);
    const bool is_function = heap_top(module, heap) == HEAP_FUNC;
    Raffle makers = EMPTY_RAFFLE;
    for (uint32_t id = 0; id < (is_function ? module->functions.count : module->types.count);
         id++) {
        const TypeId own = is_function ? module->functions.items[id].type : id;
        if (type_is_subtype(module, type_exactly(own), type)) {
            raffle_enter(&makers, edit->random, id);
        }
    }
    if (heap_is_subtype(module, HEAP_I31, heap) &&
        (makers.winner == NO_INDEX || one_in(edit->random, 5))) {
        return OP(REF_I31);
    }
    if (makers.winner == NO_INDEX) {
        return heap == HEAP_EXTERN ? OP(EXTERN_CONVERT_ANY) : OP(NOP);
    }
    if (is_function) {
        return OP_WITH(REF_FUNC, makers.winner);
    }
    const DefinedType *const made = &module->types.items[makers.winner];
    Instruction allocation = OP_WITH(STRUCT_NEW, makers.winner);
    if (made->descriptor != TYPE_NONE) {
        allocation.opcode = OP_STRUCT_NEW_DESC;
    } else if (made->kind == KIND_CONTINUATION) {
        allocation.opcode = OP_CONT_NEW;
    } else if (made->kind == KIND_ARRAY) {
        allocation.opcode = OP_ARRAY_NEW_FIXED;
        allocation.second = 1 + random_below(edit->random, 4);
    }
    return allocation;
}

static void plan_reference(Edit *edit, Goals *goals, Goal goal) {
    const bool is_nullable = type_is_nullable(goal.type);
    const bool is_null = is_nullable && ((edit->module->used_features & FEATURE_GC) == 0 ||
                                         goal.depth < -1 || one_in(edit->random, 5));
    const Instruction allocation =
        is_null || goal.depth < DEEPEST_OBJECT ? OP(NOP) : choose_allocation(edit, goal.type);
    if (allocation.opcode != OP_NOP) {
        Signature signature;
        instruction_signature(edit->module, &allocation, type_reference(HEAP_ANY, false),
                              &signature);
        signature.tail[0] = allocation.opcode == OP_EXTERN_CONVERT_ANY
                                ? type_reference(HEAP_ANY, false)
                                : signature.tail[0];
        plan(edit, goals, allocation, &signature, goal.depth - 1);
        return;
    }
    PUT(edit, (Instruction){.opcode = OP_REF_NULL, .named_type = goal.type | TYPE_NULLABLE});
    if (!is_nullable) {
        PUT(edit, OP(REF_AS_NON_NULL));
    }
}

static void plan_value(Edit *edit, Goals *goals, Goal goal) {
    Random *const random = edit->random;
    const Module *const module = edit->module;
    if (goal.depth > 0 && plan_operator(edit, goals, goal)) {
        return;
    }
    const uint32_t local = choose_readable_local(edit, goal.type);
    const GlobalId global = choose_entity(edit, SPACE_GLOBAL);
    if (local != NO_INDEX && !one_in(random, 3)) {
        PUT(edit, GET(local));
    } else if (global != NO_INDEX && one_in(random, 3) &&
               type_is_subtype(module, module->globals.items[global].type, goal.type)) {
        PUT(edit, OP_WITH(GLOBAL_GET, global));
    } else if (type_is_reference(goal.type)) {
        plan_reference(edit, goals, goal);
    } else {
        const Instruction constant = choose_constant(edit, goal.type);
        PUT(edit, constant);
    }
}

static void reach_goals(Edit *edit, Goals goals) {
    enum { LONGEST = 400 };
    while (goals.count != 0) {
        const Goal goal = VECTOR_POP(goals);
        if (edit->code.count > edit->draft.items.count + LONGEST ||
            type_heap(goal.type) == HEAP_BOTTOM) {
            edit_give_up(edit);
        }
        if (goal.type == TYPE_NONE) {
            PUT(edit, goal.instruction);
        } else {
            plan_value(edit, &goals, goal);
        }
    }
}

void put_value(Edit *edit, ValueType type) {
    static const int32_t depths[] = {0, 0, 0, 0, 1, 1, 2};
    const Goal goal = {.type = type, .depth = PICK(edit->random, depths)};
    Goals goals = {0};
    VECTOR_PUSH(edit->arena, goals, goal);
    reach_goals(edit, goals);
}

void put_values(Edit *edit, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        put_value(edit, types.items[i]);
    }
}

void put_statement(Edit *edit, Instruction instruction) {
    Signature signature;
    sign(edit, &instruction, &signature);
    Goals goals = {0};
    plan(edit, &goals, instruction, &signature, one_in(edit->random, 6));
    reach_goals(edit, goals);
    if ((instruction_table[instruction.opcode].traits & ENDS_FLOW) == 0) {
        put_uses(edit, signature.results);
    }
}

// Conditions

void put_condition(Edit *edit) {
    Random *const random = edit->random;
    const uint32_t kind = random_below(random, 6);
    if (kind == 0) {
        put_flicker(edit);
        return;
    }
    put_value(edit, TYPE_I32);
    if (kind == 1) {
        PUT(edit, OP(I32_EQZ));
    } else if (kind == 2) {
        PUT(edit, INTEGER(TYPE_I32, 1U << random_below(random, 3)), OP(I32_AND));
    } else if (kind != 3) {
        put_value(edit, TYPE_I32);
        PUT(edit, PLAIN(OP_I32_EQ + random_below(random, OP_I32_GE_U - OP_I32_EQ + 1)));
    }
}

void put_flicker(Edit *edit) {
    const Instruction one = INTEGER(TYPE_I32, 1);
    if (one_in(edit->random, 2)) {
        const uint32_t count = draft_add_local(&edit->draft, TYPE_I32);
        PUT(edit, GET(count), one, OP(I32_ADD), TEE(count));
    } else {
        const GlobalId count = add_global(edit->module, (Bytes){0}, TYPE_I32, true, one);
        PUT(edit, OP_WITH(GLOBAL_GET, count), OP_WITH(GLOBAL_GET, count), one, OP(I32_ADD),
            OP_WITH(GLOBAL_SET, count));
    }
    PUT(edit, INTEGER(TYPE_I32, one_in(edit->random, 2) ? 1 : 3), OP(I32_AND));
}

// Uses

// The outside cannot look into an object, so this turns one into a number: a field, if it can.
static ValueType put_digest(Edit *edit, ValueType type) {
    const DefinedType *const defined =
        type_names_id(type) ? &edit->module->types.items[type_heap(type)] : NULL;
    if (defined == NULL || defined->kind == KIND_FUNCTION || defined->fields.count == 0 ||
        one_in(edit->random, 6)) {
        PUT(edit, OP(REF_IS_NULL));
        return TYPE_I32;
    }
    const uint32_t field = random_below(edit->random, defined->fields.count);
    const ValueType stored = defined->fields.items[field];
    const bool is_packed = stored != type_unpacked(stored);
    Instruction read = {.opcode = is_packed ? OP_STRUCT_GET_S : OP_STRUCT_GET,
                        .index = type_heap(type),
                        .second = field};
    if (defined->kind == KIND_ARRAY) {
        PUT(edit, INTEGER(TYPE_I32, 0));
        read.opcode = is_packed ? OP_ARRAY_GET_U : OP_ARRAY_GET;
    }
    PUT(edit, read);
    return type_unpacked(stored);
}

void put_observation(Edit *edit, ValueType type) {
    static const char *const names[] = {[TYPE_I32] = "log_i32",
                                        [TYPE_I64] = "log_i64",
                                        [TYPE_F32] = "log_f32",
                                        [TYPE_F64] = "log_f64",
                                        [TYPE_V128] = "log_v128"};
    Module *const module = edit->module;
    while (type_is_reference(type)) {
        type = put_digest(edit, type);
    }
    if (type != TYPE_I32 || one_in(edit->random, 2)) {
        const TypeId signature = module_intern_signature(module, TYPES(type), NO_TYPES);
        PUT(edit, CALL(import_function(module, "fuzz", names[type], signature)));
        return;
    }
    // Unlike a call, this lets nearly everything move past it.
    const GlobalId sum = import_global(module, "fuzz", "sum", TYPE_I32, true);
    PUT(edit, OP_WITH(GLOBAL_GET, sum), INTEGER(TYPE_I32, 31), OP(I32_MUL), OP(I32_ADD),
        OP_WITH(GLOBAL_SET, sum));
}

static void put_escape(Edit *edit, ValueType type) {
    Module *const module = edit->module;
    Raffle globals = EMPTY_RAFFLE;
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        if (global->is_mutable && type_is_subtype(module, type, global->type)) {
            raffle_enter(&globals, edit->random, id);
        }
    }
    if (globals.winner == NO_INDEX) {
        const bool is_reference = type_is_reference(type);
        const ValueType held = is_reference ? type | TYPE_NULLABLE : type;
        const Instruction null = {.opcode = OP_REF_NULL, .named_type = held};
        globals.winner = add_global(module, (Bytes){0}, held, true,
                                    is_reference ? null : choose_constant(edit, type));
    }
    PUT(edit, OP_WITH(GLOBAL_SET, globals.winner));
}

void put_uses(Edit *edit, TypeList types) {
    for (uint32_t i = types.count; i-- > 0;) {
        const ValueType type = types.items[i];
        const uint32_t kind = random_below(edit->random, 12);
        if (kind == 0) {
            PUT(edit, OP(DROP));
        } else if (kind <= 2) {
            const uint32_t local = choose_writable_local(edit, type);
            PUT(edit, SET(local));
        } else if (kind == 3) {
            put_escape(edit, type);
        } else {
            put_observation(edit, type);
        }
    }
}

uint32_t put_stash(Edit *edit, TypeList types) {
    const uint32_t first = edit->draft.locals.count;
    for (uint32_t i = 0; i < types.count; i++) {
        draft_add_local(&edit->draft, types.items[i]);
        PUT(edit, SET(first + types.count - 1 - i));
    }
    return first;
}

void put_unstash(Edit *edit, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        PUT(edit, GET(first + i));
    }
}

// Updates

// A place that a local leads to, with its address: what `read` and `write` take first.
typedef struct Place {
    Instruction address[2];
    Instruction read;
    Instruction write;
    ValueType type;
} Place;

static Place choose_place(const Edit *edit, uint32_t local) {
    const Module *const module = edit->module;
    const ValueType type = edit->draft.locals.items[local];
    if (type_names_id(type) && module->types.items[type_heap(type)].fields.count != 0) {
        const DefinedType *const object = &module->types.items[type_heap(type)];
        const uint32_t field = random_below(edit->random, object->fields.count);
        const bool is_array = object->kind == KIND_ARRAY;
        Place place = {{GET(local), is_array ? INTEGER(TYPE_I32, 0) : OP(NOP)},
                       OP_WITH(STRUCT_GET, type_heap(type)),
                       OP_WITH(STRUCT_SET, type_heap(type)),
                       object->fields.items[field]};
        place.read.opcode = is_array ? OP_ARRAY_GET : OP_STRUCT_GET;
        place.read.opcode += place.type != type_unpacked(place.type); // The signed form.
        place.type = type_unpacked(place.type);
        place.write.opcode = is_array ? OP_ARRAY_SET : OP_STRUCT_SET;
        place.read.second = place.write.second = field;
        return place;
    }
    Place place = {{GET(local), OP(NOP)}, OP(I32_LOAD), OP(I32_STORE), TYPE_I32};
    if (one_in(edit->random, 2) && choose_immediates(edit, &place.read)) {
        place.write = place.read;
        place.write.opcode = OP_I32_STORE;
        return place;
    }
    const GlobalId global = choose_entity(edit, SPACE_GLOBAL);
    if (global != NO_INDEX && one_in(edit->random, 2)) {
        return (Place){{OP(NOP), OP(NOP)},
                       OP_WITH(GLOBAL_GET, global),
                       OP_WITH(GLOBAL_SET, global),
                       module->globals.items[global].type};
    }
    return (Place){{OP(NOP), OP(NOP)}, GET(local), SET(local), type};
}

void put_update(Edit *edit, uint32_t local) {
    const Place place = choose_place(edit, local);
    const Instruction *const address = place.address;
    if (place.type == TYPE_I32 || place.type == TYPE_I64) {
        PUT(edit, address[0], address[1], address[0], address[1], place.read,
            INTEGER(place.type, 1), INTEGER_OP(place.type, ADD), place.write);
    }
    PUT(edit, address[0], address[1], place.read);
    put_observation(edit, place.type);
}
