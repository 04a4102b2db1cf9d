// Global variable optimization: makes a global immutable if its writes do not matter, and removes
// one that only copies another or is a part of another's initializer.
//
//     mutable g = 0; ... g = 0; ... f(g);  =>  const g = 0; ... f(g);
//
// Writes do not matter if they all store the initial value, or if the only reads decide whether to
// write again. The function passes then fold the reads, and the globals end up unused.
#include "analysis/census.h"
#include "analysis/exposure.h"
#include "code/constants.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "code/expression.h"
#include "code/splice.h"
#include "passes/registry.h"
#include "wasm/mentions.h"

// A larger initializer stays where it is, so that a chain of them is not copied over and over.
enum { MAX_NESTED_SIZE = 512 };

typedef struct Usage {
    uint32_t mentions;
    bool changes; // Some write may store another value than the initial one.
    bool matters; // Some read does more than guard a write.
} Usage;

typedef struct Simplification {
    Module *module;
    const PassRun *run;
    Arena *arena;
    Failure *failure;
    BitSet exported;
    Usage *usages;  // By GlobalId.
    BitSet settled; // Those that have just become immutable.
} Simplification;

// Guards

// Passes over plain instructions without effects, and writes of `global` unless that is NO_INDEX.
// Returns the first other one, or a `nop` if they use more than `*height` values.
static Instruction skip_harmless(Cursor *cursor, GlobalId global, uint32_t *height) {
    for (;;) {
        const Instruction instruction = cursor_read(cursor);
        const InstructionInfo *const info = &instruction_table[instruction.opcode];
        uint32_t operand_count = 0;
        uint32_t result_count = 1;
        if (instruction.opcode == OP_GLOBAL_SET && instruction.index == global) {
            operand_count = 1;
            result_count = 0;
        } else if (info->result != TYPE_DERIVED && (info->traits & EFFECTS) == 0) {
            operand_count = info->operand_count;
            result_count = info->result != TYPE_NONE;
        } else if (instruction.opcode != OP_LOCAL_GET) {
            return instruction;
        }
        if (operand_count > *height) {
            return (Instruction){.opcode = OP_NOP};
        }
        *height += result_count - operand_count;
    }
}

static bool opens_plainly(const Instruction *instruction, Opcode opcode) {
    return instruction->opcode == opcode && instruction->block_type == TYPE_NONE;
}

// Whether a read only decides if the same global is written: `g = g + 1`, or a write under
// `if (test of g)`, after `br_if` out of a block of its own, or after `if (test of g) return`.
static bool read_only_guards(const Code *body, uint32_t index, Failure *failure) {
    const Reference read = body->references[index];
    Cursor cursor = cursor_at(body, anchor_end(body, read, failure), failure);
    uint32_t height = 1;
    const Instruction test = skip_harmless(&cursor, NO_INDEX, &height);
    if (height != 1) {
        return false;
    }
    if (test.opcode == OP_GLOBAL_SET) {
        return test.index == read.id;
    }
    height = 0;
    if (test.opcode == OP_BR_IF && test.index == 0) {
        if (skip_harmless(&cursor, read.id, &height).opcode != OP_END || height != 0) {
            return false;
        }
        const Instruction before = anchor_predecessor(body, index, failure).instruction;
        return cursor_is_at_end(&cursor) || opens_plainly(&before, OP_BLOCK);
    }
    if (!opens_plainly(&test, OP_IF)) {
        return false;
    }
    const Opcode last = skip_harmless(&cursor, read.id, &height).opcode;
    if (last != OP_RETURN) {
        return last == OP_END;
    }
    return height == 0 && cursor_read(&cursor).opcode == OP_END &&
           skip_harmless(&cursor, read.id, &height).opcode == OP_END && height == 0 &&
           cursor_is_at_end(&cursor);
}

// Writes that do not matter

static bool writes_initial_value(const Simplification *simplification, const Code *body,
                                 uint32_t index) {
    const Module *const module = simplification->module;
    const Instruction initial = expression_sole_instruction(
        &module->globals.items[body->references[index].id].initializer, simplification->failure);
    const Instruction written =
        anchor_predecessor(body, index, simplification->failure).instruction;
    return instruction_is_fixed(module, &initial) && instructions_equal(&initial, &written);
}

// Returns how many more globals are *busy*: they change, and a read depends on that. One write and
// one read usually settle it, so few instructions are decoded.
static uint32_t survey_body(const Simplification *simplification, const Code *body) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        if (reference_space(reference) != SPACE_GLOBAL) {
            continue;
        }
        Usage *const usage = &simplification->usages[reference.id];
        const bool was_busy = usage->changes && usage->matters;
        if (reference.use == USE_GLOBAL_SET) {
            usage->changes = usage->changes || !writes_initial_value(simplification, body, i);
        } else {
            usage->matters = usage->matters || !read_only_guards(body, i, simplification->failure);
        }
        found += !was_busy && usage->changes && usage->matters;
    }
    return found;
}

static void remove_writes(void *state, Worker *worker, FunctionId function) {
    const Simplification *const simplification = state;
    Splice splice = splice_body(simplification->module, function, worker);
    const Code *const body = splice.code;
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference write = body->references[i];
        if (write.use != USE_GLOBAL_SET || !bit_set_has(simplification->settled, write.id)) {
            continue;
        }
        const Cursor value = anchor_predecessor(body, i, &worker->failure);
        const size_t end = anchor_end(body, write, &worker->failure);
        if (value.instruction.opcode == OP_LOCAL_GET ||
            instruction_is_fixed(simplification->module, &value.instruction)) {
            splice_replace(&splice, value.start, end);
        } else {
            splice_put(&splice, anchor_start(write), end, (Instruction){.opcode = OP_DROP});
        }
    }
    splice_finish(&splice);
}

static bool is_private(const Simplification *simplification, GlobalId id) {
    const Entity *const entity = &simplification->module->globals.items[id].entity;
    return !entity->imported && !entity->removed && !bit_set_has(simplification->exported, id);
}

static void settle_globals(Simplification *simplification) {
    Module *const module = simplification->module;
    const Mentions *const mentions = census_of(module, SPACE_GLOBAL);
    uint32_t in_doubt = 0;
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const bool is_settled = !module->globals.items[id].is_mutable;
        const bool is_beyond_us = is_settled || !is_private(simplification, id);
        simplification->usages[id] = (Usage){
            .mentions = mentions[id].count, .changes = is_beyond_us, .matters = is_beyond_us};
        in_doubt += !is_beyond_us && mentions[id].count != 0;
    }
    for (FunctionId id = 0; id < module->functions.count && in_doubt != 0; id++) {
        if (function_has_body(&module->functions.items[id])) {
            in_doubt -= survey_body(simplification, &module->functions.items[id].body);
        }
    }
    bool settles = false;
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Usage usage = simplification->usages[id];
        if ((!usage.changes || !usage.matters) && pass_may_rewrite(simplification->run)) {
            module->globals.items[id].is_mutable = false;
            settles |= bit_set_add(simplification->settled, id);
        }
    }
    if (settles) {
        module_for_each_body(module, remove_writes, simplification);
    }
}

// Constant expressions

// What a read of the global in a constant expression stands for: a number, or a read of an import.
// Otherwise a `nop`. Initializers are folded in order, so this one already is.
static Instruction folded_read(const Module *module, GlobalId id, Failure *failure) {
    const Global *const global = &module->globals.items[id];
    if (global->entity.imported || type_is_reference(global->type)) {
        return (Instruction){.opcode = OP_NOP};
    }
    return expression_sole_instruction(&global->initializer, failure);
}

// Before GC, a constant expression may read only imports. So where it gives a number, every read
// goes. Where it builds an object, one goes only if that takes no more room.
static void fold_reads(const Simplification *simplification, Code *code, bool gives_number) {
    Module *const module = simplification->module;
    const ArenaMark mark = arena_mark(simplification->arena);
    Splice splice = splice_expression(module, code, simplification->arena);
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference read = code->references[i];
        if (read.use != USE_GLOBAL_GET) {
            continue;
        }
        const Instruction value = folded_read(module, read.id, simplification->failure);
        if (value.opcode == OP_NOP) {
            continue;
        }
        const size_t end = anchor_end(code, read, simplification->failure);
        const size_t size = module->globals.items[read.id].initializer.bytes.size - 1;
        if ((gives_number || size <= end - anchor_start(read)) &&
            pass_may_rewrite(simplification->run)) {
            splice_put(&splice, anchor_start(read), end, value);
        }
    }
    splice_finish(&splice);
    arena_release(simplification->arena, mark);
}

// Also computes what is then only arithmetic on constants.
static void fold_number(void *state, Code *code, GlobalId global) {
    (void)global;
    const Simplification *const simplification = state;
    Module *const module = simplification->module;
    fold_reads(simplification, code, true);
    uint64_t value = 0;
    if (expression_sole_instruction(code, simplification->failure).opcode == OP_NOP &&
        expression_gives_integer(module, code, &value, simplification->failure) &&
        pass_may_rewrite(simplification->run)) {
        Cursor first = cursor_at(code, 0, simplification->failure);
        const Instruction term = cursor_read(&first);
        const ValueType type = term.opcode == OP_GLOBAL_GET ? module->globals.items[term.index].type
                                                            : instruction_table[term.opcode].result;
        *code = constant_expression(module, INTEGER(type, value));
    }
}

static void fold_initializer(void *state, Code *code, GlobalId global) {
    const Simplification *const simplification = state;
    if (global != NO_INDEX &&
        !type_is_reference(simplification->module->globals.items[global].type)) {
        fold_number(state, code, global);
    } else {
        fold_reads(simplification, code, false);
    }
}

// Globals that stand for others

// An initializer names only earlier globals, whose own sources are known by then.
static void follow_copies(const Simplification *simplification) {
    Module *const module = simplification->module;
    GlobalId *const sources = ARENA_ARRAY(simplification->arena, GlobalId, module->globals.count);
    bool has_copies = false;
    for (GlobalId id = 0; id < module->globals.count; id++) {
        sources[id] = id;
        const Global *const global = &module->globals.items[id];
        if (!is_private(simplification, id) || global->is_mutable) {
            continue;
        }
        const Instruction initial =
            expression_sole_instruction(&global->initializer, simplification->failure);
        if (initial.opcode == OP_GLOBAL_GET && initial.index < id &&
            pass_may_rewrite(simplification->run)) {
            sources[id] = sources[initial.index];
            simplification->usages[sources[id]].mentions += simplification->usages[id].mentions;
            has_copies = true;
        }
    }
    if (!has_copies) {
        return;
    }
    module_redirect(module, SPACE_GLOBAL, sources);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        module->globals.items[id].entity.removed |= sources[id] != id;
    }
}

static void count_mention(void *state, Space space, uint32_t id) {
    if (space == SPACE_GLOBAL) {
        ((Usage *)state)[id].mentions++;
    }
}

// A global that only one other's initializer reads moves into it. What it allocates is still
// allocated once.
static void nest_initializers(const Simplification *simplification) {
    Module *const module = simplification->module;
    module_visit_outside_code(module, count_mention, simplification->usages);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        Global *const global = &module->globals.items[id];
        Code *const code = &global->initializer;
        const ArenaMark mark = arena_mark(simplification->arena);
        Splice splice = splice_expression(module, code, simplification->arena);
        for (uint32_t i = 0; !global->entity.removed && i < code->reference_count; i++) {
            const Reference read = code->references[i];
            if (reference_space(read) != SPACE_GLOBAL ||
                simplification->usages[read.id].mentions != 1 ||
                !is_private(simplification, read.id)) {
                continue;
            }
            Global *const part = &module->globals.items[read.id];
            const size_t size = part->initializer.bytes.size - 1; // Without its `end`.
            if (size <= MAX_NESTED_SIZE && pass_may_rewrite(simplification->run)) {
                const size_t end = anchor_end(code, read, simplification->failure);
                code_writer_copy(splice_replace(&splice, anchor_start(read), end),
                                 &part->initializer, 0, size);
                part->entity.removed = true;
            }
        }
        splice_finish(&splice);
        arena_release(simplification->arena, mark);
    }
}

static void simplify_globals(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    Simplification simplification = {module,
                                     run,
                                     arena,
                                     &run->worker->failure,
                                     exported_entities(module, SPACE_GLOBAL, arena),
                                     ARENA_ARRAY(arena, Usage, module->globals.count),
                                     bit_set_make(arena, module->globals.count)};
    settle_globals(&simplification);
    follow_copies(&simplification);
    module_visit_expressions(module, fold_initializer, &simplification);
    module_visit_offsets(module, fold_number, &simplification);
    nest_initializers(&simplification);
}

const Pass simplify_globals_pass = {
    .name = "simplify-globals",
    .summary =
        "Remove needless writes and copies of globals, and fold them into constant expressions",
    .run_module = simplify_globals,
};

const Pass simplify_globals_optimizing_pass = {
    .name = "simplify-globals-optimizing",
    .summary = "Run simplify-globals, and then optimize the instructions and the control flow",
    .plain_form = &simplify_globals_pass,
};
