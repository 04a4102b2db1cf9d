// The trap mode "clamp": arithmetic that would trap gives a value, as old C programs expect.
//
//     (i32.div_s X Y)      =>  (call $__clamp_i32.div_s X Y)     0 if Y is 0, or on overflow
//     (i32.trunc_f64_s X)  =>  (call $__clamp_i32.trunc_f64_s X) the least i32 if X does not fit
#include "analysis/census.h"
#include "code/visitor.h"
#include "passes/legalize/truncations.h"
#include "passes/registry.h"

static const Opcode DIVISIONS[] = {OP_I32_DIV_S, OP_I32_DIV_U, OP_I32_REM_S, OP_I32_REM_U,
                                   OP_I64_DIV_S, OP_I64_DIV_U, OP_I64_REM_S, OP_I64_REM_U};

enum { HELPER_COUNT = TRUNCATION_COUNT + COUNT_OF(DIVISIONS) };

static Opcode opcode_of_helper(uint32_t helper) {
    return helper < TRUNCATION_COUNT ? truncations[helper].trapping
                                     : DIVISIONS[helper - TRUNCATION_COUNT];
}

static bool is_trapping_arithmetic(Opcode opcode) {
    return opcode_is(opcode, FAMILY_ARITHMETIC | FAMILY_CONVERSION) &&
           (instruction_table[opcode].traits & TRAPS) != 0;
}

static void call_helper(Site *site) {
    const FunctionId *const first_helper = site->state;
    for (uint32_t helper = 0; helper < HELPER_COUNT; helper++) {
        if (opcode_of_helper(helper) == site->instruction.opcode) {
            EMIT(site_instead(site), CALL(*first_helper + helper));
        }
    }
}

// What lies within 1 below the least operand would give the least result anyway.
static void write_truncation(CodeWriter *body, const Truncation *truncation, ValueType type) {
    const TruncationRange range = truncation_range(truncation);
    EMIT(body, GET(0), range.least, range.is_at_least, GET(0), range.above, range.is_less);
    EMIT(body, OP(I32_AND), OP_WITH(IF, type), GET(0), PLAIN(truncation->trapping));
    EMIT(body, OP(ELSE), INTEGER(type, range.least_result), OP(END));
}

static void write_division(CodeWriter *body, Opcode opcode, ValueType type) {
    EMIT(body, GET(1), INTEGER_OP(type, EQZ));
    if (opcode == OP_I32_DIV_S || opcode == OP_I64_DIV_S) {
        const uint64_t least = (uint64_t)1 << (type == TYPE_I32 ? 31 : 63);
        EMIT(body, GET(0), INTEGER(type, least), INTEGER_OP(type, EQ));
        EMIT(body, GET(1), INTEGER(type, UINT64_MAX), INTEGER_OP(type, EQ), OP(I32_AND),
             OP(I32_OR));
    }
    EMIT(body, OP_WITH(IF, type), INTEGER(type, 0));
    EMIT(body, OP(ELSE), GET(0), GET(1), PLAIN(opcode), OP(END));
}

static void define_helper(Module *module, FunctionId id, uint32_t helper) {
    const InstructionInfo *const info = &instruction_table[opcode_of_helper(helper)];
    CodeWriter body = body_start(module, NO_TYPES);
    if (helper < TRUNCATION_COUNT) {
        write_truncation(&body, &truncations[helper], info->result);
    } else {
        write_division(&body, opcode_of_helper(helper), info->result);
    }
    const ValueType operands[] = {info->operands[0], info->operands[1]};
    const TypeId type = module_intern_signature(module, (TypeList){operands, info->operand_count},
                                                TYPES(info->result));
    define_function(module, id, prefixed_name(module, "__clamp_", bytes_of(info->text)), type,
                    &body);
}

static void clamp(const PassRun *run, Module *module) {
    FunctionId first = reserve_functions(module, HELPER_COUNT);
    sites_visit_bodies(
        module, (SiteWalk){is_trapping_arithmetic, call_helper, &first, .keeps_labels = true});
    const IndexVector helpers = census_used_functions(module, first, &run->worker->temporary);
    for (uint32_t i = 0; i < helpers.count; i++) {
        define_helper(module, helpers.items[i], helpers.items[i] - first);
    }
}

const Pass trap_mode_clamp_pass = {
    .name = "trap-mode-clamp",
    .summary = "Let division and conversion to an integer give a value where they would trap",
    .run_module = clamp,
    .changes_behaviour = true,
};
