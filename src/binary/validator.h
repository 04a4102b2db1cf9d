// The state that reading the sections and validating code share. Private to this folder.
#ifndef BINARY_VALIDATOR_H
#define BINARY_VALIDATOR_H

#include "binary/reader.h"
#include "binary/subtypings.h"
#include "support/bits.h"
#include "wasm/module.h"

// Tracked along with the features, and then moved to the module's own flags.
enum { USES_LEGACY_EXCEPTIONS = 1 << FEATURE_COUNT, USES_EXNREF = 2 << FEATURE_COUNT };

// Added to the type of a local that has no default, while it may not be read.
enum { LOCAL_UNSET = 1 << 30 };

// What holds for the whole input. The workers only read it.
typedef struct Validation {
    Module *module;
    FeatureSet accepted;
    FeatureSet announced; // By a flag, by `target_features` or, for bodies, by use before them.
    bool keeps_references;
    bool skips_instructions; // Those of bodies.
    bool has_data_count;
    Measures *measures;        // By worker.
    BitSet declared_functions; // Those that `ref.func` may name in a body.
} Validation;

// A block that is open.
typedef struct ControlFrame {
    BlockType type;
    uint32_t height;     // Of the operand stack, just above the frame's fence.
    uint32_t set_count;  // Of `Validator.set_locals`, on entry.
    uint32_t last_table; // The offset of the last `br_table` that was checked against this label.
    uint16_t opcode;     // What opened it, or its latest arm. OP_END for the outermost.
    bool is_unreachable;
} ControlFrame;

// One thread's place in the input.
typedef struct Validator {
    const Validation *validation;
    Module *module;
    Reader reader;
    const uint8_t *at; // The start of the instruction or entry being checked: errors point here.
    FeatureSet used;
    Arena *scratch;
    Arena *lasting;
    Measures *measures;
    Subtypings *subtypings; // NULL unless they are wanted.

    // The rest serves one body or constant expression at a time.
    Code code;
    Opcode opcode;
    bool is_constant;
    uint32_t wide_values; // So far; see MAX_WIDE_VALUES.
    // Each frame's operands lie above a fence of TYPE_NONE, which matches no type. Comparing an
    // operand's type thus also checks that there is one.
    VECTOR(ValueType) operands;
    VECTOR(ControlFrame) frames;
    VECTOR(ValueType) locals;
    IndexVector set_locals; // Those that lost LOCAL_UNSET, in order.
    VECTOR(Reference) references;
} Validator;

#define VALIDATOR_FAIL(validator, ...)                                                             \
    READER_FAIL(&(validator)->reader, (validator)->at, __VA_ARGS__)

// Records the use of features by `user`, and fails if one is disabled.
void validator_use_new(Validator *validator, FeatureSet features, const char *user);

static inline void validator_use(Validator *validator, FeatureSet features, const char *user) {
    if ((features & ~validator->used) != 0) {
        validator_use_new(validator, features, user);
    }
}

// For what is invalid but for a proposal that loosens a rule. That is far more often a mistake, so
// it passes only if the feature is announced, or already used outside the bodies.
void validator_relax(Validator *validator, FeatureSet feature, const char *complaint);

// These fail unless what they are given exists, and record the features that it needs.
void check_id(const Validator *validator, Space space, uint64_t id);
void check_value_type(Validator *validator, ValueType type);
const DefinedType *check_defined_type(const Validator *validator, TypeId id, TypeKind kind);

// Fails unless `found` is a subtype of `expected`, which `user` expects.
void check_subtype(const Validator *validator, ValueType found, ValueType expected,
                   const char *user);

// Checks that `sent`, and then `extra` unless it is TYPE_NONE, suit `expected`.
void check_sent(const Validator *validator, TypeList sent, ValueType extra, TypeList expected);

// What a branch to the label carries.
TypeList label_types(const Validator *validator, uint32_t label);

// Fails with the complaint and the name of the instruction.
void validator_require(const Validator *validator, bool holds, const char *complaint);

// These add to `subtypings`; the second before the instruction takes its operands.
void note_subtyping(const Validator *validator, ValueType found, ValueType expected);
void note_cast(const Validator *validator, const Instruction *instruction);

static inline void add_reference(Validator *validator, const uint8_t *at, Use use, uint32_t id) {
    VECTOR_PUSH(validator->scratch, validator->references,
                reference_make((size_t)(at - validator->code.bytes.data), use, id));
}

// Adds a reference for the id of `type`, if it has one. `at` is the type's first byte.
void note_value_type(Validator *validator, const uint8_t *at, ValueType type);

// Checks the immediates that name something in the module, and adds their references.
void check_immediates(Validator *validator, const Instruction *instruction);

// For an instruction of stack switching whose entities exist: checks that they and its labels suit
// it.
void check_stack_switching(Validator *validator, const Instruction *instruction);

// Opens the outermost frame.
void validate_begin(Validator *validator, BlockType results);

// Reads the locals of a body, and opens its outermost frame.
void validate_body_start(Validator *validator, FunctionId function);

// Decodes and checks any one instruction.
void validate_instruction(Validator *validator);

// Reads a constant expression of this type, and declares the functions that it names.
Code validate_constant(Validator *validator, ValueType type);

// Checks every body on the workers, and fills in its Code. Adds to `validator->used`.
void validate_bodies(Validator *validator, Chores chores);

#endif
