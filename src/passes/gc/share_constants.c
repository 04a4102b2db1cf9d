// Hash-consing of constant objects: makes one object of the equal ones in the initializers of
// globals, where nothing can write them or tell them apart.
//
//     a = new Box(1); b = new Pair(new Box(1), 2);  =>  a = new Box(1); b = new Pair(a, 2);
//
// The terms of all the initializers are numbered by value. An object that several others hold then
// gets a *home*: the first global that it initializes, or a new one if that pays.
#include "analysis/exposure.h"
#include "binary/encode.h"
#include "code/constants.h"
#include "code/cursor.h"
#include "code/expression.h"
#include "code/prices.h"
#include "passes/gc/identity.h"
#include "passes/registry.h"
#include "wasm/limits.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

typedef uint32_t ValueNumber;

typedef struct Value {
    Instruction instruction;
    const ValueNumber *operands;
    uint32_t operand_count;
    uint32_t holder_count; // Distinct values and globals, counting each mention.
    uint32_t size;         // With the operands that are spelled out.
    GlobalId home;         // Or NO_INDEX.
    bool is_shareable;
    bool is_root; // Of an immutable global, which would be its home for nothing.
} Value;

typedef struct Initializer {
    GlobalId global;
    Expression expression;
    ValueNumber *numbers; // By term.
} Initializer;

typedef struct Sharing {
    Module *module;
    const PassRun *run;
    Arena *arena;
    BitSet identities;
    BitSet exported;
    VECTOR(Value) values;
    HashTable table;
    ValueNumber *of_global; // For the immutable ones that are defined; otherwise NO_INDEX.
    VECTOR(Initializer) initializers;
    IndexVector order;
    IndexVector replacements; // By global.
    CodeWriter writer;        // For measuring.
} Sharing;

// Numbering

static bool is_shareable(const Sharing *sharing, const Term *term) {
    if ((instruction_table[term->instruction.opcode].traits & ALLOCATES) == 0 ||
        bit_set_has(sharing->identities, type_heap(term->type))) {
        return false;
    }
    const DefinedType *const type = &sharing->module->types.items[term->instruction.index];
    const bool is_empty =
        term->instruction.opcode == OP_ARRAY_NEW_FIXED && term->operand_count == 0;
    return is_empty || type->fields.count == 0 ||
           memchr(type->is_mutable, true, type->fields.count) == NULL;
}

static bool same_value(const Value *a, const Value *b) {
    return instructions_equal(&a->instruction, &b->instruction) &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands) == 0;
}

static ValueNumber add_value(Sharing *sharing, Value value) {
    for (uint32_t i = 0; i < value.operand_count; i++) {
        sharing->values.items[value.operands[i]].holder_count++;
    }
    VECTOR_PUSH(sharing->arena, sharing->values, value);
    return sharing->values.count - 1;
}

static ValueNumber number_term(Sharing *sharing, const Initializer *initializer, const Term *term) {
    const Instruction instruction = term->instruction;
    if (instruction.opcode == OP_GLOBAL_GET && sharing->of_global[instruction.index] != NO_INDEX) {
        return sharing->of_global[instruction.index];
    }
    ValueNumber *const operands = ARENA_ARRAY(sharing->arena, ValueNumber, term->operand_count);
    code_writer_clear(&sharing->writer);
    encode_instruction(&sharing->writer, &instruction);
    Value value = {instruction,
                   operands,
                   term->operand_count,
                   .home = NO_INDEX,
                   .size = (uint32_t)sharing->writer.buffer.size,
                   .is_shareable = is_shareable(sharing, term)};
    uint64_t hash = hash_mix((uint64_t)instruction.index << 16 | instruction.opcode,
                             instruction.opcode == OP_V128_CONST ? 0 : instruction.bits);
    for (uint32_t i = 0; i < term->operand_count; i++) {
        operands[i] = initializer->numbers[term->operands[i]];
        hash = hash_mix(hash, operands[i]);
        const Value *const operand = &sharing->values.items[operands[i]];
        value.size += operand->is_root ? PRICE_GLOBAL_READ : operand->size;
    }
    const bool allocates = (instruction_table[instruction.opcode].traits & ALLOCATES) != 0;
    if ((allocates && !value.is_shareable) || instruction.opcode == OP_V128_CONST) {
        return add_value(sharing, value);
    }
    HashProbe probe = hash_table_probe(&sharing->table, hash);
    for (ValueNumber known; hash_probe_next(&probe, &known);) {
        if (same_value(&sharing->values.items[known], &value)) {
            return known;
        }
    }
    hash_probe_insert(&probe, sharing->values.count);
    return add_value(sharing, value);
}

static bool can_be_home(const Sharing *sharing, GlobalId global) {
    return !sharing->module->globals.items[global].is_mutable &&
           !bit_set_has(sharing->exported, global);
}

static void number_initializer(void *state, Code *code, GlobalId global) {
    Sharing *const sharing = state;
    if (global == NO_INDEX) {
        return;
    }
    const Expression expression = expression_decode(sharing->module, code, sharing->arena);
    const Initializer initializer = {global, expression,
                                     ARENA_ARRAY(sharing->arena, ValueNumber, expression.count)};
    for (uint32_t i = 0; i < expression.count; i++) {
        initializer.numbers[i] = number_term(sharing, &initializer, &expression.items[i]);
    }
    const ValueNumber root = initializer.numbers[expression.count - 1];
    sharing->values.items[root].holder_count++;
    if (can_be_home(sharing, global)) {
        sharing->values.items[root].is_root = true;
        sharing->of_global[global] = root;
    }
    VECTOR_PUSH(sharing->arena, sharing->initializers, initializer);
}

// Homes

static bool home_pays(const Value *value) {
    const uint64_t count = value->holder_count;
    return value->is_root || value->size * (count - 1) > PRICE_GLOBAL + PRICE_GLOBAL_READ * count;
}

static GlobalId add_home(Sharing *sharing, Expression expression) {
    Module *const module = sharing->module;
    const GlobalId id = module->globals.count;
    const Global global = {
        .type = VECTOR_LAST(expression).type,
        .initializer = expression_encode(module, expression, sharing->arena, module->arena)};
    VECTOR_PUSH(module->arena, module->globals, global);
    VECTOR_PUSH(module->arena, sharing->order, id);
    VECTOR_PUSH(sharing->arena, sharing->replacements, id);
    return id;
}

// Returns whether the term has become a read of its home.
static bool move_home(Sharing *sharing, const Initializer *initializer, uint32_t index) {
    Term *const term = &initializer->expression.items[index];
    Value *const value = &sharing->values.items[initializer->numbers[index]];
    if (!value->is_shareable || value->holder_count == 1 ||
        term->instruction.opcode == OP_GLOBAL_GET || !home_pays(value) ||
        !pass_may_rewrite(sharing->run)) {
        return false;
    }
    if (value->home == NO_INDEX) {
        if (index + 1 == initializer->expression.count &&
            can_be_home(sharing, initializer->global)) {
            value->home = initializer->global;
            sharing->module->globals.items[value->home].type = term->type;
            return false;
        }
        if (sharing->module->globals.count >= ENGINE_MAX_ENTITIES) {
            return false;
        }
        value->home = add_home(sharing, (Expression){initializer->expression.items, index + 1, 0});
    }
    *term = (Term){{.opcode = OP_GLOBAL_GET, .index = value->home}, .type = term->type};
    return true;
}

// Returns whether the global gives way to another.
static bool share_initializer(Sharing *sharing, const Initializer *initializer) {
    Module *const module = sharing->module;
    const Expression expression = initializer->expression;
    bool changes = false;
    for (uint32_t i = 0; i < expression.count; i++) {
        changes |= move_home(sharing, initializer, i);
    }
    Global *const global = &module->globals.items[initializer->global];
    const Instruction root = VECTOR_LAST(expression).instruction;
    VECTOR_PUSH(module->arena, sharing->order, initializer->global);
    if (changes && root.opcode == OP_GLOBAL_GET && can_be_home(sharing, initializer->global)) {
        sharing->replacements.items[initializer->global] = root.index;
        global->entity.removed = true;
    } else if (changes) {
        global->initializer = expression_encode(module, expression, sharing->arena, module->arena);
    }
    return global->entity.removed;
}

static void share_constants(const PassRun *run, Module *module) {
    if ((module->used_features & FEATURE_GC) == 0) {
        return;
    }
    Arena *const arena = &run->worker->temporary;
    Sharing sharing = {module,
                       run,
                       arena,
                       types_with_identity(module, run->options->closed_world, arena),
                       exported_entities(module, SPACE_GLOBAL, arena),
                       .table = hash_table_make(arena, module->globals.count),
                       .of_global = ARENA_ONES(arena, ValueNumber, module->globals.count),
                       .writer = code_writer_make(arena)};
    module_visit_expressions(module, number_initializer, &sharing);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Entity *const entity = &module->globals.items[id].entity;
        VECTOR_PUSH(arena, sharing.replacements, id);
        if (entity->imported || entity->removed) {
            VECTOR_PUSH(module->arena, sharing.order, id);
        }
    }
    bool redirects = false;
    for (uint32_t i = 0; i < sharing.initializers.count; i++) {
        redirects |= share_initializer(&sharing, &sharing.initializers.items[i]);
    }
    module->order[SPACE_GLOBAL] = sharing.order;
    if (redirects) {
        module_redirect(module, SPACE_GLOBAL, sharing.replacements.items);
    }
}

const Pass share_constants_pass = {
    .name = "share-constants",
    .summary = "Make one object of the equal constant ones that nothing can tell apart",
    .run_module = share_constants,
};
