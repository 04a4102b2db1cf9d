// Instruments accesses to memories, structs and arrays: addresses and numbers pass through hooks.
//
//     i32.load(p)  =>  load_val_i32(id, i32.load(load_ptr(id, 4, 0, p)))
#include "passes/instrument/hooks.h"
#include "passes/registry.h"
#include "support/name_list.h"
#include "wasm/signature.h"

typedef enum Family {
    LOAD_POINTER,
    STORE_POINTER,
    LOAD_VALUE,
    STORE_VALUE,
    BEFORE_GROWTH,
    AFTER_GROWTH,
    STRUCT_GET_VALUE,
    STRUCT_SET_VALUE,
    ARRAY_GET_INDEX,
    ARRAY_SET_INDEX,
    ARRAY_GET_VALUE,
    ARRAY_SET_VALUE,
    NO_HOOK,
} Family;

// The first two take the id, the size of the access, its offset and its address.
static const HookFamily FAMILIES[] = {
    [LOAD_POINTER] = {"load_ptr", 2, 2},
    [STORE_POINTER] = {"store_ptr", 2, 2},
    [LOAD_VALUE] = {"load_val_", 1, 1},
    [STORE_VALUE] = {"store_val_", 1, 1},
    [BEFORE_GROWTH] = {"memory_grow_pre", 1, 1},
    [AFTER_GROWTH] = {"memory_grow_post", 1, 1},
    [STRUCT_GET_VALUE] = {"struct_get_val_", 1, 1},
    [STRUCT_SET_VALUE] = {"struct_set_val_", 1, 1},
    [ARRAY_GET_INDEX] = {"array_get_index", 1, 1},
    [ARRAY_SET_INDEX] = {"array_set_index", 1, 1},
    [ARRAY_GET_VALUE] = {"array_get_val_", 1, 1},
    [ARRAY_SET_VALUE] = {"array_set_val_", 1, 1},
};

typedef enum Kind {
    LOAD,
    STORE,
    GROWTH,
    STRUCT_GET,
    STRUCT_SET,
    ARRAY_GET,
    ARRAY_SET,
    KIND_COUNT,
} Kind;

static const struct {
    const char *name;   // In the pass's argument.
    Family operands[2]; // By depth.
    Family result;
} KINDS[KIND_COUNT] = {
    [LOAD] = {"load", {LOAD_POINTER, NO_HOOK}, LOAD_VALUE},
    [STORE] = {"store", {STORE_VALUE, STORE_POINTER}, NO_HOOK},
    [GROWTH] = {"memory.grow", {BEFORE_GROWTH, NO_HOOK}, AFTER_GROWTH},
    [STRUCT_GET] = {"struct.get", {NO_HOOK, NO_HOOK}, STRUCT_GET_VALUE},
    [STRUCT_SET] = {"struct.set", {STRUCT_SET_VALUE, NO_HOOK}, NO_HOOK},
    [ARRAY_GET] = {"array.get", {ARRAY_GET_INDEX, NO_HOOK}, ARRAY_GET_VALUE},
    [ARRAY_SET] = {"array.set", {ARRAY_SET_VALUE, ARRAY_SET_INDEX}, NO_HOOK},
};

// KIND_COUNT for an instruction of none.
static Kind kind_of(Opcode opcode) {
    const InstructionInfo *const info = &instruction_table[opcode];
    if (info->immediate == IMMEDIATE_ACCESS && info->operand_count == 1) {
        return LOAD;
    }
    switch (opcode) {
    case OP_MEMORY_GROW:
        return GROWTH;
    case OP_STRUCT_GET:
    case OP_STRUCT_GET_S:
    case OP_STRUCT_GET_U:
        return STRUCT_GET;
    case OP_STRUCT_SET:
        return STRUCT_SET;
    case OP_ARRAY_GET:
    case OP_ARRAY_GET_S:
    case OP_ARRAY_GET_U:
        return ARRAY_GET;
    case OP_ARRAY_SET:
        return ARRAY_SET;
    default:
        return info->immediate == IMMEDIATE_ACCESS && info->result == TYPE_NONE ? STORE
                                                                                : KIND_COUNT;
    }
}

static bool has_kind(Opcode opcode) {
    return kind_of(opcode) != KIND_COUNT;
}

static bool reports(Site *site) {
    return ((hook_choices(site) >> kind_of(site->instruction.opcode)) & 1) != 0;
}

static bool is_number(ValueType type) {
    return type <= TYPE_F64;
}

static void instrument(Site *site) {
    const Instruction *const instruction = &site->instruction;
    const Kind kind = kind_of(instruction->opcode);
    Signature signature;
    instruction_signature(site->module, instruction, TYPE_NONE, &signature);
    const Instruction id = hook_id(site);
    const Instruction size = INTEGER(TYPE_I32, instruction_table[instruction->opcode].extent);
    for (uint32_t depth = 2; depth-- > 0;) {
        const Family family = KINDS[kind].operands[depth];
        if (family == NO_HOOK) {
            continue;
        }
        const ValueType type = signature.tail[signature.tail_count - 1 - depth];
        if (is_number(type)) {
            PASS_THROUGH_HOOK(site, site_at_operand(site, depth), family, type, id, size,
                              INTEGER(type, instruction->offset));
        }
    }
    if (KINDS[kind].result != NO_HOOK && is_number(signature.results.items[0])) {
        PASS_THROUGH_HOOK(site, site_after(site), KINDS[kind].result, signature.results.items[0],
                          id);
    }
}

// A bit for each Kind.
static uint32_t choose_kinds(const PassRun *run) {
    const Names names =
        name_list_read(&run->worker->temporary, "instrument-memory", run->argument, (Names){0});
    uint32_t choices = names.count == 0 ? (1U << KIND_COUNT) - 1 : 0;
    for (uint32_t i = 0; i < names.count; i++) {
        Kind kind = 0;
        while (kind < KIND_COUNT && !bytes_is(names.items[i], KINDS[kind].name)) {
            kind++;
        }
        if (kind == KIND_COUNT) {
            fail(&run->worker->failure, "instrument-memory takes any of load, store, memory.grow, "
                                        "struct.get, struct.set, array.get and array.set");
        }
        choices |= 1U << kind;
    }
    return choices;
}

static void run(const PassRun *run, Module *module) {
    instrument_bodies(
        module, &(Instrumentation){bytes_of("env"), FAMILIES, COUNT_OF(FAMILIES), .first_id = 1,
                                   .walk = {has_kind, instrument, .edits_operands_early = true},
                                   reports, choose_kinds(run)});
}

const Pass instrument_memory_pass = {
    .name = "instrument-memory",
    .summary = "Pass what accesses take and give through imports; the argument limits their kinds",
    .run_module = run,
    .changes_behaviour = true,
    .takes_argument = true,
    .takes_list = true,
};
