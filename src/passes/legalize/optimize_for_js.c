// Avoids a population count, which is a loop once the module is compiled to JavaScript.
//
//     popcnt(x) == 1  =>  (x ^ (x - 1)) >u (x - 1)
//
// The xor has the lowest one of x and all the bits below. That is above x - 1 just if x has no
// higher one, and is not if x is 0.
#include "code/constants.h"
#include "code/cursor.h"
#include "code/visitor.h"
#include "passes/registry.h"

static bool counts_ones(Opcode opcode) {
    return opcode == OP_I32_POPCNT || opcode == OP_I64_POPCNT;
}

static void test_for_single_bit(Site *site) {
    const ValueType type = instruction_table[site->instruction.opcode].result;
    const Instruction one = INTEGER(type, 1);
    Cursor cursor = cursor_at(site->splice.code, site->end, &site->worker->failure);
    cursor_next(&cursor);
    if (!instructions_equal(&cursor.instruction, &one) ||
        cursor_read(&cursor).opcode != INTEGER_OP(type, EQ).opcode) {
        return;
    }
    const uint32_t local = site_scratch_local(site, type);
    EMIT(splice_replace(&site->splice, site->start, cursor.end), TEE(local), GET(local), one,
         INTEGER_OP(type, SUB), TEE(local), INTEGER_OP(type, XOR), GET(local),
         INTEGER_OP(type, GT_U));
}

static void optimize_for_js(const PassRun *run, Module *module) {
    (void)run;
    sites_visit_bodies(module, (SiteWalk){counts_ones, test_for_single_bit, .keeps_labels = true});
}

const Pass optimize_for_js_pass = {
    .name = "optimize-for-js",
    .summary = "Test for a single bit without popcnt, which JavaScript lacks",
    .run_module = optimize_for_js,
};
