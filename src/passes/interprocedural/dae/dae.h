// Dead argument elimination: what its parts share.
//
// A *candidate* is a function that is only ever called directly. Each of its parameters is a
// *slot*, and so is its result. Operands *supply* a slot: the arguments of calls, or what the
// function returns. Instructions *read* it: `local.get`, or the calls. Removing a slot discards its
// supplies, and with them the reads that they are made of, which may free other slots in turn.
#ifndef PASSES_INTERPROCEDURAL_DAE_DAE_H
#define PASSES_INTERPROCEDURAL_DAE_DAE_H

#include "passes/pass.h"

// A bit for each parameter. A function with more is no candidate.
typedef uint32_t ParameterSet;

enum { MAX_CANDIDATE_PARAMETERS = 32 };

// What made a value on the operand stack, and so how to be rid of it.
typedef enum Source {
    // The instructions from `start` to `end` do nothing else, and can be cut out.
    FROM_CONSTANT,
    FROM_PARAMETER, // One `local.get`, of the parameter in `reads`.
    FROM_PURE,

    FROM_TEE,     // The `local.tee` at `start` can become a `local.set`.
    FROM_CALL,    // The result of site number `start`; a `drop` fits at `end`.
    FROM_OTHER,   // A `drop` fits at `end`.
    FROM_BURIED,  // Made along with others that lie above it, so it cannot be dropped.
    FROM_NOWHERE, // Unreachable code may use operands that nothing made.
} Source;

typedef struct Operand {
    uint32_t start;
    uint32_t end;
    ParameterSet reads; // If it can be cut out: the parameters whose incoming values it may use.
    Source origin;
} Operand;

static inline bool operand_is_pure(const Operand *operand) {
    return operand->origin <= FROM_PURE;
}

// What becomes of the result of a call.
typedef enum Fate {
    FATE_USED,
    FATE_DROPPED,   // By the `drop` at the offset `drop`.
    FATE_ABANDONED, // A branch leaves it behind.
    FATE_PASSED,    // It is an argument at another site.
    FATE_RETURNED,  // By a candidate.
} Fate;

// A call to a candidate.
typedef struct CallSite {
    FunctionId caller;
    FunctionId callee;
    const Operand *arguments;
    const struct CallSite *next; // With the same callee.
    uint32_t end;
    uint32_t drop;
    Fate fate;
    bool is_tail_call;
} CallSite;

// An operand that a function returns.
typedef struct Exit {
    Operand operand;
    bool may_stay; // A branch needs no `drop` before it, unlike the last `end`.
} Exit;

typedef VECTOR(Exit) Exits;

// Whether a slot always gets the same constant.
typedef enum Certainty { NEVER_SUPPLIED, ALWAYS_CONSTANT, VARIES } Certainty;

typedef struct Slot {
    FunctionId function;
    Certainty certainty;
    Instruction constant;
    int64_t saving;      // The bytes that discarding its supplies saves.
    uint32_t read_count; // Those that something uses, if it is a result.
    bool is_read;        // By code that stays.
    bool is_kept;
} Slot;

// What is known of one body.
typedef struct Summary {
    CallSite *sites; // In the order of the code.
    uint32_t site_count;
    Operand *arguments; // Room for those of all the sites.

    // The rest is only for a candidate.
    Slot *slots; // The parameters, then the result, which is kept unless there is exactly one.
    uint32_t parameter_count;
    const CallSite *first_caller;
    ParameterSet used;     // Read other than to supply a slot.
    ParameterSet returned; // Read to supply the result.
    ParameterSet written;
    ParameterSet supplied; // Kept, and their supplies have been kept too.
    bool fixes_result;     // A tail call or a branch would no longer be valid without it.
    bool changes;          // Some slot goes.
} Summary;

static inline Slot *summary_result(const Summary *summary) {
    return &summary->slots[summary->parameter_count];
}

// Fills in the sites and the facts of `summaries[function]`, and counts its parameters' reads.
// Returns its exits, in the worker's scratch arena. Of other functions it reads only the types and
// whether they are candidates.
Exits dae_scan(const Module *module, Summary *summaries, FunctionId function, Worker *worker);

// The bytes that it takes to give the reads of a parameter their constant: by putting it in the
// place of each, which is possible only if nothing writes the parameter, or by setting a local.
int64_t dae_substitution_cost(const Slot *slot);
int64_t dae_local_cost(const Slot *slot);

// Whether a parameter that goes becomes a local.
bool dae_needs_local(const Summary *summary, uint32_t parameter);

// Edits one body for the slots that go. The functions must still have their old types.
void dae_rewrite(Module *module, Summary *summaries, FunctionId function, Worker *worker);

#endif
