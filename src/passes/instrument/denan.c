// De-NaN: every NaN becomes 0 where it arises, since its bits differ from one machine to the next.
//
//     (f32.div X Y)    =>  (call $deNan32 (f32.div X Y))
//     (f32.const nan)  =>  (f32.const 0)
//
// A vector has no lane type. It becomes 0 as a whole if any of its 32-bit lanes is a NaN, as the
// upper half of any 64-bit NaN is.
#include "analysis/census.h"
#include "code/constants.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "wasm/numeric_floats.h"
#include "wasm/signature.h"

// The helpers for f32, f64 and v128 come first. One for the results of each type follows, by id.
enum { SINGLE_HELPER_COUNT = 3 };

static bool may_be_nan(ValueType type) {
    return type == TYPE_F32 || type == TYPE_F64 || type == TYPE_V128;
}

// A `nop` for any other type.
static Instruction clean_value(FunctionId first_helper, ValueType type) {
    return may_be_nan(type) ? CALL(first_helper + type - TYPE_F32) : OP(NOP);
}

static bool is_nan_constant(const Instruction *constant) {
    if (constant->opcode != OP_V128_CONST) {
        return constant->opcode == OP_F32_CONST ? isnan(f32_value(constant->bits))
                                                : isnan(f64_value(constant->bits));
    }
    for (const uint8_t *lane = constant->bytes; lane != constant->bytes + 16; lane += 4) {
        const uint32_t low = (uint32_t)(lane[0] | lane[1] << 8 | lane[2] << 16);
        if (isnan(f32_value(low | (uint32_t)lane[3] << 24))) {
            return true;
        }
    }
    return false;
}

// Locals, blocks and selections only pass on what is clean already.
static bool may_give_nan(Opcode opcode) {
    const InstructionInfo *const info = &instruction_table[opcode];
    return may_be_nan(info->result) || opcode == OP_GLOBAL_GET ||
           opcode_is(opcode, FAMILIES_MEMBER_READ) ||
           (opcode_calls(opcode) && (info->traits & ENDS_FLOW) == 0);
}

static void clean_parameters(Site *site, FunctionId first_helper) {
    const TypeList parameters = module_function_type(site->module, site->function)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (may_be_nan(parameters.items[i])) {
            EMIT(site_before(site), GET(i), clean_value(first_helper, parameters.items[i]), SET(i));
        }
    }
}

static void clean_results(Site *site, FunctionId first_helper) {
    const Instruction *const instruction = &site->instruction;
    Signature signature;
    instruction_signature(site->module, instruction, TYPE_NONE, &signature);
    const TypeList results = signature.results;
    bool has_floats = false;
    for (uint32_t i = 0; i < results.count; i++) {
        has_floats |= may_be_nan(results.items[i]);
    }
    if (has_floats && results.count == 1) {
        EMIT(site_after(site), clean_value(first_helper, results.items[0]));
    } else if (has_floats) {
        const TypeId type = instruction->opcode == OP_CALL
                                ? site->module->functions.items[instruction->index].type
                                : instruction->index;
        EMIT(site_after(site), CALL(first_helper + SINGLE_HELPER_COUNT + type));
    }
}

static void clean_site(Site *site) {
    const FunctionId *const first_helper = site->state;
    const Opcode opcode = site->instruction.opcode;
    const ValueType type = instruction_table[opcode].result;
    if (opcode == OP_NOP) {
        clean_parameters(site, *first_helper);
    } else if (may_be_nan(type) && opcode == number_opcode(type)) {
        if (is_nan_constant(&site->instruction)) {
            EMIT(site_instead(site), default_instruction(type));
        }
    } else if (site->function != NO_INDEX) {
        clean_results(site, *first_helper);
    }
}

// Only a NaN differs from itself.
static void write_cleaning(CodeWriter *body, uint32_t local, ValueType type) {
    EMIT(body, GET(local));
    if (type == TYPE_V128) {
        EMIT(body, default_instruction(type), GET(local), GET(local), OP(F32X4_EQ));
        EMIT(body, OP(I32X4_ALL_TRUE), OP(SELECT));
    } else if (may_be_nan(type)) {
        EMIT(body, default_instruction(type), GET(local), GET(local));
        EMIT(body, type == TYPE_F32 ? OP(F32_EQ) : OP(F64_EQ), OP(SELECT));
    }
}

static void define_helper(Module *module, FunctionId id, uint32_t helper) {
    static const char *const names[SINGLE_HELPER_COUNT] = {"deNan32", "deNan64", "deNan128"};
    const bool is_single = helper < SINGLE_HELPER_COUNT;
    const ValueType single = TYPE_F32 + helper;
    const TypeList types = is_single ? (TypeList){&single, 1}
                                     : module->types.items[helper - SINGLE_HELPER_COUNT].results;
    CodeWriter body = body_start(module, NO_TYPES);
    for (uint32_t i = 0; i < types.count; i++) {
        write_cleaning(&body, i, types.items[i]);
    }
    define_function(module, id, is_single ? bytes_of(names[helper]) : (Bytes){NULL, 0},
                    module_intern_signature(module, types, types), &body);
}

static void denan(const PassRun *run, Module *module) {
    FunctionId first = reserve_functions(module, SINGLE_HELPER_COUNT + module->types.count);
    const SiteWalk walk = {may_give_nan, clean_site, &first, .keeps_labels = true,
                           .visits_entry = true};
    sites_visit_bodies(module, walk);
    sites_visit_expressions(module, walk);
    const IndexVector helpers = census_used_functions(module, first, &run->worker->temporary);
    for (uint32_t i = 0; i < helpers.count; i++) {
        define_helper(module, helpers.items[i], helpers.items[i] - first);
    }
}

const Pass denan_pass = {
    .name = "denan",
    .summary = "Replace each NaN by 0 as it arises",
    .run_module = denan,
    .changes_behaviour = true,
};
