// Memory64 lowering: makes memories and tables 32-bit, so `load(p)` becomes `load(wrap(p))`. Code
// goes on computing in 64 bits, and an address of 2^32 or more no longer traps for that alone.
#include <inttypes.h>

#include "code/expression.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "wasm/mentions.h"
#include "wasm/signature.h"

// Asking for 2^32 or more must still fail, and failure is still -1.
static void lower_growth(Site *site) {
    const uint32_t wide = site_scratch_local(site, TYPE_I64);
    EMIT(site_before(site), TEE(wide), INTEGER(TYPE_I64, UINT32_MAX), GET(wide),
         INTEGER(TYPE_I64, UINT32_MAX), OP(I64_LT_U), OP(SELECT), OP(I32_WRAP_I64));
    // Adding one takes -1 to zero, which extends to zero.
    EMIT(site_after(site), INTEGER(TYPE_I32, 1), OP(I32_ADD), OP(I64_EXTEND_I32_U),
         INTEGER(TYPE_I64, 1), OP(I64_SUB));
}

static void lower_access(Site *site) {
    const Instruction *const access = &site->instruction;
    if (site->module->memories.items[access->access.memory].limits.address_type != TYPE_I64) {
        return;
    }
    if (access->offset > UINT32_MAX) {
        EMIT(site_instead(site), OP(UNREACHABLE));
    } else {
        EMIT(site_at_operand(site, instruction_table[access->opcode].operand_count - 1U),
             OP(I32_WRAP_I64));
    }
}

// In these instructions every i64 is an address or a size, but for the arguments and results of a
// call.
static void lower_addresses(Site *site, bool is_call) {
    Signature signature;
    instruction_signature(site->module, &site->instruction, TYPE_NONE, &signature);
    const bool gives_size =
        !is_call && signature.results.count == 1 && signature.results.items[0] == TYPE_I64;
    if (gives_size && signature.tail_count != 0) {
        lower_growth(site);
        return;
    }
    for (uint32_t i = 0; i < signature.tail_count; i++) {
        if (signature.tail[i] == TYPE_I64) {
            EMIT(site_at_operand(site, signature.tail_count - 1 - i), OP(I32_WRAP_I64));
        }
    }
    if (gives_size) {
        EMIT(site_after(site), OP(I64_EXTEND_I32_U));
    }
}

static bool uses_addresses(Opcode opcode) {
    const InstructionInfo *const info = &instruction_table[opcode];
    const Space space = info->spaces[info->immediate == IMMEDIATE_INDICES];
    return opcode_is_access(opcode) || space == SPACE_MEMORY || space == SPACE_TABLE;
}

static void lower_instruction(Site *site) {
    const Opcode opcode = site->instruction.opcode;
    if (opcode_is_access(opcode)) {
        lower_access(site);
    } else {
        lower_addresses(site, opcode_calls(opcode));
    }
}

// A constant expression cannot wrap, so each global that an offset reads needs a 32-bit twin.
typedef struct Narrowing {
    Module *module;
    Arena *arena;
    VECTOR(Code *) offsets;
    BitSet needs_twin;
    GlobalId *twins;
} Narrowing;

// Wrapping commutes with the three operators that a constant expression may use.
static const Opcode NARROWED[OPCODE_COUNT] = {[OP_I64_CONST] = OP_I32_CONST,
                                              [OP_GLOBAL_GET] = OP_GLOBAL_GET,
                                              [OP_I64_ADD] = OP_I32_ADD,
                                              [OP_I64_SUB] = OP_I32_SUB,
                                              [OP_I64_MUL] = OP_I32_MUL};

static bool is_not_end(Opcode opcode) {
    return opcode != OP_END;
}

static void narrow_instruction(Site *site) {
    const Narrowing *const narrowing = site->state;
    const Instruction *const wide = &site->instruction;
    const uint32_t twin = wide->opcode == OP_GLOBAL_GET ? narrowing->twins[wide->index] : 0;
    EMIT(site_instead(site), {NARROWED[wide->opcode], .index = twin, .bits = (uint32_t)wide->bits});
}

static void narrow_expression(Narrowing *narrowing, Code *expression) {
    sites_visit_expression(narrowing->module, expression,
                           (SiteWalk){is_not_end, narrow_instruction, .state = narrowing});
}

static void want_twin(void *state, Space space, uint32_t id) {
    (void)space;
    bit_set_add(((Narrowing *)state)->needs_twin, id);
}

static void collect_offset(Narrowing *narrowing, const Limits *target, Code *offset) {
    uint64_t value;
    if (target->address_type != TYPE_I64) {
        return;
    }
    if (expression_gives_integer(narrowing->module, offset, &value,
                                 narrowing->module->arena->failure) &&
        value > UINT32_MAX) {
        *offset = constant_expression(narrowing->module, INTEGER(TYPE_I32, UINT32_MAX)); // To trap.
        return;
    }
    code_visit_references(offset, want_twin, narrowing);
    VECTOR_PUSH(narrowing->arena, narrowing->offsets, offset);
}

// Emscripten's loader offers these two.
static GlobalId import_twin(Module *module, const Import *import) {
    const bool is_memory = bytes_is(import->name, "__memory_base");
    if (!bytes_is(import->module, "env") ||
        !(is_memory || bytes_is(import->name, "__table_base"))) {
        fail(module->arena->failure, "memory64-lowering: a segment's offset reads an import other "
                                     "than env.__memory_base and env.__table_base");
    }
    return import_global(module, "env", is_memory ? "__memory_base32" : "__table_base32", TYPE_I32,
                         false);
}

static void add_twins(Narrowing *narrowing) {
    Module *const module = narrowing->module;
    const uint32_t count = module->globals.count;
    for (uint32_t position = count; position-- > 0;) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, position);
        if (bit_set_has(narrowing->needs_twin, id)) {
            code_visit_references(&module->globals.items[id].initializer, want_twin, narrowing);
        }
    }
    for (uint32_t i = 0, import_count = module->imports.count; i < import_count; i++) {
        const Import import = module->imports.items[i];
        if (import.space == SPACE_GLOBAL && bit_set_has(narrowing->needs_twin, import.id)) {
            narrowing->twins[import.id] = import_twin(module, &import);
        }
    }
    for (uint32_t position = 0; position < count; position++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, position);
        if (bit_set_has(narrowing->needs_twin, id) && !module->globals.items[id].entity.imported) {
            Global twin = {.type = TYPE_I32, .initializer = module->globals.items[id].initializer};
            narrow_expression(narrowing, &twin.initializer);
            narrowing->twins[id] = module->globals.count;
            VECTOR_PUSH(module->arena, module->globals, twin);
        }
    }
}

static void narrow_offsets(Module *module, Arena *arena) {
    Narrowing narrowing = {module, arena, .needs_twin = bit_set_make(arena, module->globals.count),
                           .twins = ARENA_ARRAY(arena, GlobalId, module->globals.count)};
    for (ElementId id = 0; id < module->elements.count; id++) {
        ElementSegment *const segment = &module->elements.items[id];
        if (segment->mode == SEGMENT_ACTIVE && !segment->entity.removed) {
            collect_offset(&narrowing, &module->tables.items[segment->table].limits,
                           &segment->offset);
        }
    }
    for (DataId id = 0; id < module->data.count; id++) {
        DataSegment *const segment = &module->data.items[id];
        if (segment->mode == SEGMENT_ACTIVE && !segment->entity.removed) {
            collect_offset(&narrowing, &module->memories.items[segment->memory].limits,
                           &segment->offset);
        }
    }
    add_twins(&narrowing);
    for (uint32_t i = 0; i < narrowing.offsets.count; i++) {
        narrow_expression(&narrowing, narrowing.offsets.items[i]);
    }
}

static void narrow_limits(Module *module, Space space, uint32_t id, Limits *limits, uint64_t most) {
    if (limits->minimum > most && !module_entity(module, space, id)->removed) {
        fail(module->arena->failure, "memory64-lowering: %s %" PRIu32 " is too large for 32 bits",
             space_name(space), id);
    }
    limits->maximum = limits->maximum < most ? limits->maximum : most;
    limits->address_type = TYPE_I32;
}

static void run(const PassRun *run, Module *module) {
    if ((module->used_features & FEATURE_MEMORY64) != 0) {
        sites_visit_bodies(
            module, (SiteWalk){uses_addresses, lower_instruction, .edits_operands_early = true});
        narrow_offsets(module, &run->worker->temporary);
    }
    for (MemoryId id = 0; id < module->memories.count; id++) {
        Memory *const memory = &module->memories.items[id];
        const uint64_t most = ((uint64_t)1 << 32) >> memory->page_size_log2;
        narrow_limits(module, SPACE_MEMORY, id, &memory->limits, most - (most > UINT32_MAX));
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        narrow_limits(module, SPACE_TABLE, id, &module->tables.items[id].limits, UINT32_MAX);
    }
    disable_features(module, FEATURE_MEMORY64);
}

const Pass memory64_lowering_pass = {
    .name = "memory64-lowering",
    .summary = "Make 64-bit memories and tables 32-bit",
    .run_module = run,
    .changes_behaviour = true,
};
