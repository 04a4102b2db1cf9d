// String gathering: `string.const "a"` becomes `global.get $a`, with one global for each text.
#include "passes/legalize/strings/gathering.h"

#include "code/expression.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "wasm/mentions.h"

static void note_literal(void *state, Space space, uint32_t id) {
    if (space == SPACE_STRING) {
        bit_set_add(*(const BitSet *)state, id);
    }
}

static BitSet find_used_literals(const Module *module, Arena *arena) {
    BitSet used = bit_set_make(arena, module->strings.count);
    module_visit_outside_code(module, note_literal, &used);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            code_visit_references(&module->functions.items[id].body, note_literal, &used);
        }
    }
    return used;
}

// By literal, the first one with the same text; NO_INDEX if it is not used.
static const StringId *find_firsts(const Module *module, Arena *arena) {
    const BitSet used = find_used_literals(module, arena);
    const StringLiteral *const literals = module->strings.items;
    StringId *const firsts = ARENA_ONES(arena, StringId, module->strings.count);
    HashTable seen = hash_table_make(arena, module->strings.count);
    for (StringId id = 0; id < module->strings.count; id++) {
        if (!bit_set_has(used, id)) {
            continue;
        }
        HashProbe probe = hash_table_probe(&seen, hash_bytes(0, literals[id].text));
        firsts[id] = id;
        for (StringId other; firsts[id] == id && hash_probe_next(&probe, &other);) {
            firsts[id] = bytes_equal(literals[other].text, literals[id].text) ? other : id;
        }
        if (firsts[id] == id) {
            hash_probe_insert(&probe, id);
        }
    }
    return firsts;
}

// The literal whose global this one could be, or NO_INDEX.
static StringId literal_held_by(const Module *module, const Global *global) {
    if (global->entity.imported || global->entity.removed || global->is_mutable ||
        global->type != type_as_non_null(TYPE_STRINGREF)) {
        return NO_INDEX;
    }
    const Instruction sole =
        expression_sole_instruction(&global->initializer, module->arena->failure);
    return sole.opcode == OP_STRING_CONST ? sole.index : NO_INDEX;
}

static bool is_literal(Opcode opcode) {
    return opcode == OP_STRING_CONST;
}

static void read_global_instead(Site *site) {
    const GlobalId *const globals = site->state;
    EMIT(site_instead(site), OP_WITH(GLOBAL_GET, globals[site->instruction.index]));
}

// Other initializers may read them.
static void put_first(Module *module, Arena *arena, GatheredStrings gathered) {
    const BitSet placed = bit_set_make(arena, module->globals.count);
    IndexVector order = {0};
    for (uint32_t i = 0; i < gathered.count + module->globals.count; i++) {
        const GlobalId id = i < gathered.count
                                ? gathered.items[i].global
                                : module_id_at(module, SPACE_GLOBAL, i - gathered.count);
        if (bit_set_add(placed, id)) {
            VECTOR_PUSH(module->arena, order, id);
        }
    }
    module->order[SPACE_GLOBAL] = order;
}

GatheredStrings strings_gather(Module *module, Arena *arena) {
    GatheredStrings gathered = {0};
    if (module->strings.count == 0) {
        return gathered;
    }
    const StringId *const firsts = find_firsts(module, arena);
    GlobalId *const globals = ARENA_ONES(arena, GlobalId, module->strings.count);
    for (GlobalId id = module->globals.count; id-- > 0;) {
        const StringId literal = literal_held_by(module, &module->globals.items[id]);
        if (literal != NO_INDEX) {
            globals[firsts[literal]] = id;
        }
    }
    for (StringId id = 0; id < module->strings.count; id++) {
        module->strings.items[id].entity.removed = firsts[id] != id;
        if (firsts[id] != id) {
            globals[id] = firsts[id] != NO_INDEX ? globals[firsts[id]] : NO_INDEX;
            continue;
        }
        if (globals[id] == NO_INDEX) {
            globals[id] = add_global(module, (Bytes){0}, type_as_non_null(TYPE_STRINGREF), false,
                                     OP_WITH(STRING_CONST, id));
        }
        VECTOR_PUSH(arena, gathered, (GatheredString){globals[id], id});
    }

    const SiteWalk walk = {.wants = is_literal, .visit = read_global_instead, .state = globals};
    sites_visit_bodies(module, walk);
    sites_visit_expressions(module, walk);
    for (uint32_t i = 0; i < gathered.count; i++) {
        module->globals.items[gathered.items[i].global].initializer =
            constant_expression(module, OP_WITH(STRING_CONST, gathered.items[i].literal));
    }
    put_first(module, arena, gathered);
    return gathered;
}

static void gather(const PassRun *run, Module *module) {
    strings_gather(module, &run->worker->temporary);
}

const Pass string_gathering_pass = {
    .name = "string-gathering",
    .summary = "Give each distinct string literal one global",
    .run_module = gather,
};
