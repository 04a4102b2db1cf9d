// Alignment lowering: an access that claims less than its natural alignment becomes several, each
// of the size that it does claim.
//
//     (i32.load align=2 P)  =>  (i32.load16_u offset=2 P) << 16 | (i32.load16_u P)
//
// The highest piece goes first. It traps if any would, so a store that traps still writes nothing.
#include "code/constants.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "support/bits.h"

// By the logarithm of a piece's size. A load of a scalar has its unsigned form, then its signed.
static const Opcode NARROW_LOADS[][2] = {{OP_I32_LOAD8_U, OP_I32_LOAD8_S},
                                         {OP_I32_LOAD16_U, OP_I32_LOAD16_S}};
static const Opcode WIDE_LOADS[][2] = {{OP_I64_LOAD8_U, OP_I64_LOAD8_S},
                                       {OP_I64_LOAD16_U, OP_I64_LOAD16_S},
                                       {OP_I64_LOAD32_U, OP_I64_LOAD32_S}};
static const Opcode NARROW_STORES[] = {OP_I32_STORE8, OP_I32_STORE16};
static const Opcode WIDE_STORES[] = {OP_I64_STORE8, OP_I64_STORE16, OP_I64_STORE32};
static const Opcode LANE_LOADS[] = {OP_V128_LOAD8_LANE, OP_V128_LOAD16_LANE, OP_V128_LOAD32_LANE,
                                    OP_V128_LOAD64_LANE};
static const Opcode LANE_STORES[] = {OP_V128_STORE8_LANE, OP_V128_STORE16_LANE,
                                     OP_V128_STORE32_LANE, OP_V128_STORE64_LANE};

// What makes the result of a vector load from its bytes in the low lanes.
static const struct {
    Opcode load;
    Opcode steps[2];
} WIDENINGS[] = {
    {OP_V128_LOAD8X8_S, {OP_I16X8_EXTEND_LOW_I8X16_S, OP_NOP}},
    {OP_V128_LOAD8X8_U, {OP_I16X8_EXTEND_LOW_I8X16_U, OP_NOP}},
    {OP_V128_LOAD16X4_S, {OP_I32X4_EXTEND_LOW_I16X8_S, OP_NOP}},
    {OP_V128_LOAD16X4_U, {OP_I32X4_EXTEND_LOW_I16X8_U, OP_NOP}},
    {OP_V128_LOAD32X2_S, {OP_I64X2_EXTEND_LOW_I32X4_S, OP_NOP}},
    {OP_V128_LOAD32X2_U, {OP_I64X2_EXTEND_LOW_I32X4_U, OP_NOP}},
    {OP_V128_LOAD16_SPLAT, {OP_I16X8_EXTRACT_LANE_U, OP_I16X8_SPLAT}},
    {OP_V128_LOAD32_SPLAT, {OP_I32X4_EXTRACT_LANE, OP_I32X4_SPLAT}},
    {OP_V128_LOAD64_SPLAT, {OP_I64X2_EXTRACT_LANE, OP_I64X2_SPLAT}},
};

typedef struct Split {
    CodeWriter *writer;
    Instruction whole;
    ValueType type;      // Of the value in memory.
    ValueType bits_type; // The same, but an integer for a float.
    uint32_t size_log2;  // Of a piece.
    uint32_t count;
    uint32_t address; // A local, as is the value to be stored.
    uint32_t value;
} Split;

static Instruction piece(const Split *split, Opcode opcode, uint32_t index) {
    Instruction access = split->whole;
    access.opcode = opcode;
    access.offset += index << split->size_log2;
    if (split->type == TYPE_V128) {
        access.access.lane = (uint8_t)(access.access.lane * split->count + index);
    }
    return access;
}

static bool extends_sign(Opcode load) {
    return load == OP_I32_LOAD16_S || load == OP_I64_LOAD16_S || load == OP_I64_LOAD32_S;
}

static void load_scalar(const Split *split) {
    const ValueType type = split->bits_type;
    const Opcode *const loads = (type == TYPE_I32 ? NARROW_LOADS : WIDE_LOADS)[split->size_log2];
    const Opcode highest = loads[extends_sign(split->whole.opcode)];
    EMIT(split->writer, TEE(split->address), piece(split, highest, split->count - 1));
    for (uint32_t i = split->count - 1; i-- > 0;) {
        EMIT(split->writer, INTEGER(type, 8U << split->size_log2), INTEGER_OP(type, SHL));
        EMIT(split->writer, GET(split->address), piece(split, loads[0], i), INTEGER_OP(type, OR));
    }
    if (split->type != type) {
        EMIT(split->writer, type == TYPE_I32 ? OP(F32_REINTERPRET_I32) : OP(F64_REINTERPRET_I64));
    }
}

static void store_scalar(const Split *split) {
    const ValueType type = split->bits_type;
    const Opcode store = (type == TYPE_I32 ? NARROW_STORES : WIDE_STORES)[split->size_log2];
    if (split->type != type) {
        EMIT(split->writer, type == TYPE_I32 ? OP(I32_REINTERPRET_F32) : OP(I64_REINTERPRET_F64));
    }
    EMIT(split->writer, SET(split->value), SET(split->address));
    for (uint32_t i = split->count; i-- > 0;) {
        EMIT(split->writer, GET(split->address), GET(split->value));
        if (i != 0) {
            EMIT(split->writer, INTEGER(type, 8 * i << split->size_log2), INTEGER_OP(type, SHR_U));
        }
        EMIT(split->writer, piece(split, store, i));
    }
}

static void load_vector(const Split *split) {
    const Opcode load = split->whole.opcode;
    const bool takes_vector = instruction_table[load].operand_count == 2;
    EMIT(split->writer, takes_vector ? SET(split->value) : OP(NOP), TEE(split->address));
    for (uint32_t i = 1; i < split->count; i++) {
        EMIT(split->writer, GET(split->address));
    }
    EMIT(split->writer, takes_vector ? GET(split->value) : default_instruction(TYPE_V128));
    for (uint32_t i = split->count; i-- > 0;) {
        EMIT(split->writer, piece(split, LANE_LOADS[split->size_log2], i));
    }
    for (size_t i = 0; i < COUNT_OF(WIDENINGS); i++) {
        if (WIDENINGS[i].load == load) {
            EMIT(split->writer, PLAIN(WIDENINGS[i].steps[0]), PLAIN(WIDENINGS[i].steps[1]));
        }
    }
}

static void store_vector(const Split *split) {
    EMIT(split->writer, SET(split->value), SET(split->address));
    for (uint32_t i = split->count; i-- > 0;) {
        EMIT(split->writer, GET(split->address), GET(split->value),
             piece(split, LANE_STORES[split->size_log2], i));
    }
}

static ValueType bits_type_of(ValueType type) {
    if (type == TYPE_F32) {
        return TYPE_I32;
    }
    return type == TYPE_F64 ? TYPE_I64 : type;
}

static void split_access(Site *site) {
    const Instruction whole = site->instruction;
    const InstructionInfo *const info = &instruction_table[whole.opcode];
    const uint32_t count = info->extent >> whole.access.alignment;
    if (count == 1) {
        return;
    }
    const ValueType address_type =
        site->module->memories.items[whole.access.memory].limits.address_type;
    if (whole.offset > low_bits(address_type == TYPE_I64 ? 64 : 32) - (info->extent - 1U)) {
        EMIT(site_instead(site), OP(UNREACHABLE)); // It ends past the last address.
        return;
    }
    const bool stores = info->result == TYPE_NONE;
    const ValueType type = stores ? info->operands[1] : info->result;
    Split split = {
        .whole = whole,
        .type = type,
        .bits_type = bits_type_of(type),
        .size_log2 = whole.access.alignment,
        .count = count,
    };
    split.address = site_scratch_local(site, address_type);
    split.value = info->operand_count == 2 ? site_second_scratch_local(site, split.bits_type) : 0;
    split.writer = site_instead(site);
    if (type == TYPE_V128) {
        (stores ? store_vector : load_vector)(&split);
    } else {
        (stores ? store_scalar : load_scalar)(&split);
    }
}

static void lower_alignment(const PassRun *run, Module *module) {
    (void)run;
    sites_visit_bodies(module, (SiteWalk){opcode_is_access, split_access, .keeps_labels = true});
}

const Pass alignment_lowering_pass = {
    .name = "alignment-lowering",
    .summary = "Split each access that claims less than natural alignment into aligned ones",
    .run_module = lower_alignment,
};
