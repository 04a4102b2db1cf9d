// Undoes one operator at a time, and takes the other operand to stay as it is.
#include "check/solver.h"

#include "wasm/numeric_integers.h"

enum { MOST_DEMANDS = 200 };

// A demand on the result of an operator, and the operand that is to meet it.
typedef struct Inversion {
    Solver *solver;
    const Term *term;
    Demand demand;
    Value free;
    Value fixed;
    bool is_left; // The free one.
    bool is_first_try;
    uint32_t width; // Of the operands.
} Inversion;

static void ask(Solver *solver, Demand demand) {
    VECTOR_PUSH(solver->trial->store->arena, solver->demands, demand);
}

static void ask_of_free(const Inversion *inversion, uint64_t bits) {
    ask(inversion->solver, (Demand){inversion->free, bits & low_bits(inversion->width), false});
}

static bool has_term(const Solver *solver, Value value) {
    return journal_term_of(solver->trial->journal, value) != NO_TERM;
}

// Asks for the first of the candidates that meets the demand.
static bool try_candidates(const Inversion *inversion, const uint64_t *candidates, size_t count) {
    const Instruction instruction = {.opcode = inversion->term->operation};
    for (size_t i = 0; i < count; i++) {
        Number operands[2] = {{inversion->term->a, 0}, {inversion->term->b, 0}};
        Number result;
        operands[!inversion->is_left].low = candidates[i] & low_bits(inversion->width);
        if (numeric_evaluate(&instruction, operands, &result) == NUMERIC_OK &&
            (inversion->demand.is_any_change ? result.low != inversion->term->value
                                             : result.low == inversion->demand.bits)) {
            ask_of_free(inversion, candidates[i]);
            return true;
        }
    }
    return false;
}

static void invert_comparison(const Inversion *inversion) {
    const Opcode opcode = inversion->term->operation;
    const bool is_equality = opcode == OP_I32_EQZ || opcode == OP_I64_EQZ || opcode == OP_I32_EQ ||
                             opcode == OP_I64_EQ || opcode == OP_I32_NE || opcode == OP_I64_NE;
    const uint64_t other = inversion->fixed.low;
    if (is_equality) {
        ask(inversion->solver, (Demand){inversion->free, other, inversion->free.low == other});
        return;
    }
    const uint64_t random = solver_random(inversion->solver);
    const uint64_t far = (random >> 8 & low_bits((uint32_t)(random % 28))) + 1;
    const uint64_t sign = sign_bit(inversion->width);
    const uint64_t candidates[] = {other + far, other - far, other,    other + 1,   other - 1,
                                   0,           sign | 1,    sign - 1, other ^ sign};
    const size_t first = inversion->is_first_try ? 2 : 0;
    try_candidates(inversion, candidates + first, COUNT_OF(candidates) - first);
}

// A random one of the set bits; or 0.
static uint64_t some_bit(const Inversion *inversion, uint64_t bits) {
    const uint64_t upper =
        inversion->is_first_try ? bits : bits & ~low_bits(solver_random(inversion->solver) % 32);
    const uint64_t rest = upper != 0 ? upper : bits;
    return rest & (0 - rest);
}

// Where the other operand is in the way, that has to change too.
static void invert_mask(const Inversion *inversion, bool is_and) {
    const uint64_t result = inversion->term->value;
    const uint64_t other = inversion->fixed.low;
    const uint64_t passed = (is_and ? other : ~other) & low_bits(inversion->width);
    Solver *const solver = inversion->solver;
    if (inversion->demand.is_any_change && !is_and && result == 0) {
        ask(solver, (Demand){inversion->free, 0, true});
        return;
    }
    const uint64_t wanted = inversion->demand.is_any_change
                                ? result ^ some_bit(inversion, passed != 0 ? passed : 1)
                                : inversion->demand.bits;
    const uint64_t flips = result ^ wanted;
    const uint64_t free = (inversion->free.low & ~flips) | (wanted & flips);
    if (free != inversion->free.low) {
        ask_of_free(inversion, free);
    }
    if ((flips & ~passed) != 0) {
        ask(solver, (Demand){inversion->fixed, other ^ (flips & ~passed), false});
    }
}

static void change_operand(const Inversion *inversion) {
    const uint64_t x = inversion->free.low;
    const uint64_t other = inversion->fixed.low;
    const uint64_t candidates[] = {x + 1, x ^ (uint64_t)1 << other % 64,   x + other, 0,
                                   ~x,    solver_random(inversion->solver)};
    switch (inversion->term->operation) {
    case OP_I32_ADD:
    case OP_I64_ADD:
    case OP_I32_SUB:
    case OP_I64_SUB:
    case OP_I32_XOR:
    case OP_I64_XOR:
    case OP_I32_WRAP_I64:
    case OP_I64_EXTEND_I32_S:
    case OP_I64_EXTEND_I32_U:
        ask(inversion->solver, (Demand){inversion->free, 0, true});
        break;
    default:
        try_candidates(inversion, candidates, COUNT_OF(candidates));
    }
}

// The conversion that undoes one between integers and floats, or OP_NOP.
static Opcode undoing_conversion(ValueType operand, ValueType result) {
    static const uint16_t by_types[][TYPE_F64 + 1] = {
        [TYPE_I32] = {[TYPE_F32] = OP_I32_TRUNC_SAT_F32_S, [TYPE_F64] = OP_I32_TRUNC_SAT_F64_S},
        [TYPE_I64] = {[TYPE_F32] = OP_I64_TRUNC_SAT_F32_S, [TYPE_F64] = OP_I64_TRUNC_SAT_F64_S},
        [TYPE_F32] = {[TYPE_I32] = OP_F32_CONVERT_I32_S,
                      [TYPE_I64] = OP_F32_CONVERT_I64_S,
                      [TYPE_F64] = OP_F32_DEMOTE_F64},
        [TYPE_F64] = {[TYPE_I32] = OP_F64_CONVERT_I32_S,
                      [TYPE_I64] = OP_F64_CONVERT_I64_S,
                      [TYPE_F32] = OP_F64_PROMOTE_F32},
    };
    return by_types[operand][result] != 0 ? by_types[operand][result] : OP_NOP;
}

// Rounding may leave the result a little off, which does for most comparisons.
static void invert_float(const Inversion *inversion, const InstructionInfo *info) {
    const uint64_t wanted = inversion->demand.bits;
    const uint64_t other = inversion->fixed.low;
    const uint32_t shift = info->result == TYPE_F64 ? OP_F64_ADD - OP_F32_ADD : 0;
    const bool is_left = inversion->is_left;
    uint64_t bits = wanted;
    switch (info->operand_count == 2 ? inversion->term->operation - shift : OP_NOP) {
    case OP_F32_ADD:
        bits = operator_apply(OP_F32_SUB + shift, wanted, other);
        break;
    case OP_F32_SUB:
        bits = operator_apply((is_left ? OP_F32_ADD : OP_F32_SUB) + shift, other, wanted);
        break;
    case OP_F32_MUL:
        bits = operator_apply(OP_F32_DIV + shift, wanted, other);
        break;
    case OP_F32_DIV:
        bits = operator_apply((is_left ? OP_F32_MUL : OP_F32_DIV) + shift, other, wanted);
        break;
    default:
        if (info->operands[0] != info->result) {
            bits = operator_apply(undoing_conversion(info->operands[0], info->result), wanted, 0);
        }
    }
    ask_of_free(inversion, bits);
}

// Tries what would undo each operator, since that is shorter than asking which it is.
static void invert_integer(const Inversion *inversion) {
    const uint32_t width = inversion->width;
    const uint64_t wanted = inversion->demand.bits;
    const uint64_t x = inversion->free.low;
    const uint64_t other = inversion->fixed.low;
    const uint32_t shift = (uint32_t)(other % width);
    const uint64_t quotient = other == 0 ? 0 : wanted / other;
    const uint64_t candidates[] = {
        wanted - other,
        wanted + other,
        other - wanted,
        wanted ^ other,
        wanted,
        wanted >> shift,
        wanted << shift | (x & low_bits(shift)),
        integer_rotate_left(wanted, 0 - other, width),
        integer_rotate_left(wanted, other, width),
        quotient,
        wanted * other,
        (uint64_t)1 << wanted % width,
        sign_bit(width) >> wanted % width,
        bit_length(wanted) - (uint64_t)1,
        wanted & UINT8_MAX,
    };
    if (try_candidates(inversion, candidates, COUNT_OF(candidates))) {
        return;
    }
    // No operand gives just that, so come near.
    const Opcode opcode = inversion->term->operation;
    if (opcode == OP_I32_MUL || opcode == OP_I64_MUL) {
        ask_of_free(inversion, quotient);
    } else if ((opcode == OP_I32_SHL || opcode == OP_I64_SHL) && inversion->is_left) {
        ask_of_free(inversion, wanted >> shift);
    } else {
        ask_of_free(inversion, wanted);
    }
}

static bool is_float(ValueType type) {
    return type == TYPE_F32 || type == TYPE_F64;
}

// Of two operands that could change, the one that the world gave later has had less to do with the
// way here.
static void invert(Solver *solver, const Term *term, Demand demand, bool is_first_try) {
    const Opcode opcode = term->operation;
    const InstructionInfo *const info = &instruction_table[opcode];
    const Value left = {term->a, term->from_a};
    const Value right = {term->b, term->from_b};
    const bool prefers_left =
        is_first_try ? left.high > right.high : solver_random(solver) % 2 == 0;
    const bool is_left = !has_term(solver, right) || (has_term(solver, left) && prefers_left);
    const bool is_narrow = info->operands[0] == TYPE_I32 || info->operands[0] == TYPE_F32;
    const Inversion inversion = {solver,
                                 term,
                                 demand,
                                 is_left ? left : right,
                                 is_left ? right : left,
                                 is_left,
                                 is_first_try,
                                 is_narrow ? 32 : 64};
    const bool keeps_bits = opcode == OP_I32_REINTERPRET_F32 || opcode == OP_I64_REINTERPRET_F64 ||
                            opcode == OP_F32_REINTERPRET_I32 || opcode == OP_F64_REINTERPRET_I64;
    if ((info->traits & BOOLEAN) != 0) {
        Inversion flip = inversion;
        flip.demand.is_any_change = true;
        invert_comparison(&flip);
    } else if (opcode == OP_I32_AND || opcode == OP_I64_AND) {
        invert_mask(&inversion, true);
    } else if (opcode == OP_I32_OR || opcode == OP_I64_OR) {
        invert_mask(&inversion, false);
    } else if (demand.is_any_change) {
        change_operand(&inversion);
    } else if (!keeps_bits && (is_float(info->result) || is_float(info->operands[0]))) {
        invert_float(&inversion, info);
    } else {
        invert_integer(&inversion);
    }
}

// An object keeps its name as it gets another type.
static void invert_test(Solver *solver, const Term *term) {
    const Value reference = {term->a, term->from_a};
    const HeapType heap = type_heap(term->type);
    const uint32_t name = handle_kind(term->a) == HANDLE_HOST ? handle_number(term->a)
                                                              : (uint32_t)solver_random(solver);
    if (term->value != 0) {
        ask(solver, (Demand){reference, 0, true});
    } else {
        ask(solver,
            (Demand){reference,
                     heap_is_empty(heap) ? 0
                                         : foreign_make(heap == HEAP_EQ ? HEAP_STRUCT : heap, name),
                     false});
    }
}

// Places

static void choose(Solver *solver, const Term *leaf, uint64_t bits) {
    Term changed = *leaf;
    changed.value = bits;
    VECTOR_PUSH(solver->trial->store->arena, solver->leaves, changed);
}

static uint64_t other_number(Solver *solver, uint64_t bits, bool is_first_try) {
    if (bits != 0 && is_first_try) {
        return bits + 1;
    }
    const uint64_t random = solver_random(solver);
    const uint64_t pointer = (random & solver->trial->stage->pointer_mask) | 8;
    return is_first_try || random >> 63 != 0 ? pointer : bits == 0;
}

static void choose_reference(Solver *solver, const Term *term, Demand demand) {
    const Trial *const trial = solver->trial;
    Handle handle = demand.bits;
    if (demand.is_any_change) {
        const uint64_t random = solver_random(solver);
        const bool is_null = term->value != 0 && type_is_nullable(term->type) && random % 2 == 0;
        handle = is_null ? 0 : world_draw(&(World){0}, 0, term->type, random).low;
    }
    if (handle_kind(handle) != HANDLE_OBJECT && trial_has_type(trial, handle, term->type)) {
        choose(solver, term, handle);
    }
}

static void choose_number(Solver *solver, const Term *term, uint64_t bits) {
    static const uint8_t widths[] = {[TYPE_I32] = 32, [TYPE_I64] = 64, [TYPE_F32] = 32,
                                     [TYPE_F64] = 64, [TYPE_I8] = 8,   [TYPE_I16] = 16};
    choose(solver, term,
           bits &
               low_bits(term->operation == TERM_LOAD ? 8U * term->load.size : widths[term->type]));
}

void solver_invert(Solver *solver, Demand demand, bool is_first_try) {
    solver->demands.count = 0;
    ask(solver, demand);
    for (uint32_t done = 0; solver->demands.count != 0 && done < MOST_DEMANDS; done++) {
        const Demand next = VECTOR_POP(solver->demands);
        const TermId id = journal_term_of(solver->trial->journal, next.value);
        const Term *const term = &solver->trial->journal->terms.items[id];
        if (id == NO_TERM || (!next.is_any_change && next.bits == term->value)) {
            continue;
        }
        if (term->operation < OPCODE_COUNT) {
            invert(solver, term, next, is_first_try);
        } else if (term->operation == TERM_TEST) {
            invert_test(solver, term);
        } else if (term->operation == TERM_PLACE && type_is_reference(term->type)) {
            choose_reference(solver, term, next);
        } else {
            choose_number(solver, term,
                          next.is_any_change ? other_number(solver, term->value, is_first_try)
                                             : next.bits);
        }
    }
}
