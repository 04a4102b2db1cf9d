// Operator lowering, for engines without sign extension, saturating truncation or relaxed SIMD.
#include "analysis/census.h"
#include "code/visitor.h"
#include "passes/legalize/truncations.h"
#include "passes/registry.h"

static bool extends_sign(Opcode opcode) {
    return instruction_table[opcode].features == FEATURE_SIGN_EXT;
}

// extendN_s(x)  =>  (x << (width - N)) >> (width - N)
static void lower_extension(Site *site) {
    static const uint8_t shifts[OPCODE_COUNT] = {[OP_I32_EXTEND8_S] = 24,
                                                 [OP_I32_EXTEND16_S] = 16,
                                                 [OP_I64_EXTEND8_S] = 56,
                                                 [OP_I64_EXTEND16_S] = 48};
    const Opcode opcode = site->instruction.opcode;
    if (opcode == OP_I64_EXTEND32_S) {
        EMIT(site_instead(site), OP(I32_WRAP_I64), OP(I64_EXTEND_I32_S));
    } else {
        const ValueType type = instruction_table[opcode].result;
        const Instruction shift = INTEGER(type, shifts[opcode]);
        EMIT(site_instead(site), shift, INTEGER_OP(type, SHL), shift, INTEGER_OP(type, SHR_S));
    }
}

static void lower_extensions(const PassRun *run, Module *module) {
    (void)run;
    sites_visit_bodies(module, (SiteWalk){extends_sign, .visit = lower_extension});
    disable_features(module, FEATURE_SIGN_EXT);
}

static bool saturates(Opcode opcode) {
    return instruction_table[opcode].features == FEATURE_NONTRAPPING_FLOAT_TO_INT;
}

static void lower_truncation(Site *site) {
    const FunctionId *const first_helper = site->state;
    for (uint32_t i = 0; i < TRUNCATION_COUNT; i++) {
        if (truncations[i].saturating == site->instruction.opcode) {
            EMIT(site_instead(site), CALL(*first_helper + i));
        }
    }
}

// It saturates exactly, which C does not need, but Rust's casts do.
static void define_truncation(Module *module, FunctionId id, const Truncation *truncation) {
    const InstructionInfo *const info = &instruction_table[truncation->saturating];
    const ValueType from = info->operands[0];
    const ValueType to = info->result;
    const TruncationRange range = truncation_range(truncation);

    CodeWriter body = body_start(module, NO_TYPES);
    EMIT(&body, GET(0), range.above, range.is_less, IF);
    EMIT(&body, GET(0), range.least, range.is_at_least, IF, GET(0), PLAIN(truncation->trapping),
         OP(RETURN));
    EMIT(&body, OP(END), INTEGER(to, range.least_result), OP(RETURN), OP(END));
    // Only NaN is not at least itself.
    EMIT(&body, INTEGER(to, range.greatest_result), INTEGER(to, 0), GET(0), GET(0),
         range.is_at_least, OP(SELECT));
    define_function(module, id, prefixed_name(module, "__", bytes_of(info->text)),
                    module_intern_signature(module, TYPES(from), TYPES(to)), &body);
}

static void lower_truncations(const PassRun *run, Module *module) {
    (void)run;
    FunctionId first = reserve_functions(module, TRUNCATION_COUNT);
    sites_visit_bodies(module, (SiteWalk){saturates, lower_truncation, .state = &first});
    const IndexVector helpers =
        census_used_functions(module, first, &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < helpers.count; i++) {
        define_truncation(module, helpers.items[i], &truncations[helpers.items[i] - first]);
    }
    disable_features(module, FEATURE_NONTRAPPING_FLOAT_TO_INT);
}

static bool is_relaxed(Opcode opcode) {
    return instruction_table[opcode].features == FEATURE_RELAXED_SIMD;
}

static void make_trap(Site *site) {
    EMIT(site_instead(site), OP(UNREACHABLE));
}

static void remove_relaxed_operators(const PassRun *run, Module *module) {
    (void)run;
    sites_visit_bodies(module, (SiteWalk){is_relaxed, .visit = make_trap});
}

const Pass signext_lowering_pass = {
    .name = "signext-lowering",
    .summary = "Replace the sign-extension operators, and disable their feature",
    .run_module = lower_extensions,
};

const Pass llvm_nontrapping_fptoint_lowering_pass = {
    .name = "llvm-nontrapping-fptoint-lowering",
    .summary = "Replace the saturating conversions, and disable their feature",
    .run_module = lower_truncations,
};

const Pass remove_relaxed_simd_pass = {
    .name = "remove-relaxed-simd",
    .summary = "Make the relaxed SIMD instructions trap",
    .run_module = remove_relaxed_operators,
    .changes_behaviour = true,
};
