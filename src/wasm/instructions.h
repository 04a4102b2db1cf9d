// The instruction table, and one instruction with its immediates.
#ifndef WASM_INSTRUCTIONS_H
#define WASM_INSTRUCTIONS_H

#include "wasm/features.h"
#include "wasm/value_type.h"

typedef enum Opcode {
#define INSTRUCTION(name, ...) OP_##name,
#include "wasm/instructions.def"
#undef INSTRUCTION

    // These exist only in the IR, and have no encoding.
    OP_PARAMETER,  // A parameter of a block.
    OP_PROJECTION, // Result number `index` of the operand.
    OP_FORWARD,    // A value that has been replaced.
    OP_BARRIER,    // Has the effects of the `resume` that ends its block.
    OPCODE_COUNT,
} Opcode;

// What an index refers to.
typedef enum Space {
    // The entities of a module.
    SPACE_TYPE,
    SPACE_FUNCTION,
    SPACE_TABLE,
    SPACE_MEMORY,
    SPACE_GLOBAL,
    SPACE_TAG,
    SPACE_ELEMENT,
    SPACE_DATA,
    SPACE_STRING,
    ENTITY_SPACE_COUNT,

    SPACE_LOCAL = ENTITY_SPACE_COUNT,
    SPACE_LABEL,
    SPACE_FIELD,
    SPACE_LENGTH, // A plain number.
} Space;

// The shapes of immediates, with the fields of Instruction that each fills.
typedef enum Immediate {
    IMMEDIATE_NONE,
    IMMEDIATE_INDEX,         // index
    IMMEDIATE_INDICES,       // index and second, in the order of the binary format
    IMMEDIATE_ACCESS,        // access and offset
    IMMEDIATE_ACCESS_LANE,   // access, with its lane, and offset
    IMMEDIATE_LANE,          // access.lane
    IMMEDIATE_I32,           // bits, zero-extended
    IMMEDIATE_I64,           // bits
    IMMEDIATE_F32,           // bits
    IMMEDIATE_F64,           // bits
    IMMEDIATE_V128,          // bytes: sixteen
    IMMEDIATE_SHUFFLE,       // bytes: sixteen
    IMMEDIATE_BLOCK_TYPE,    // block_type
    IMMEDIATE_TRY_TABLE,     // block_type, and bytes: the encoded vector of catch clauses
    IMMEDIATE_LABEL_TABLE,   // bytes: the encoded vector of labels, then the default label
    IMMEDIATE_RESULT_TYPE,   // named_type
    IMMEDIATE_NULLABLE_TYPE, // named_type; only its heap type is encoded
    IMMEDIATE_NON_NULL_TYPE, // named_type; likewise
    IMMEDIATE_BRANCH_CAST,   // index: the label, and cast
    IMMEDIATE_RESUME,        // index: the continuation type, and resume
    IMMEDIATE_ZERO_BYTE,
} Immediate;

typedef uint32_t Traits;

enum {
    // Effects. Each write is the bit above its read. Data segments and the size of a memory count
    // as memory, and element segments as table.
    READS_MEMORY = 1 << 0,
    WRITES_MEMORY = 1 << 1,
    READS_GLOBAL = 1 << 2,
    WRITES_GLOBAL = 1 << 3,
    READS_TABLE = 1 << 4,
    WRITES_TABLE = 1 << 5,
    READS_HEAP = 1 << 6,
    WRITES_HEAP = 1 << 7,
    READS_LOCAL = 1 << 8,
    WRITES_LOCAL = 1 << 9,
    TRAPS = 1 << 10,
    THROWS = 1 << 11,
    ALLOCATES = 1 << 12, // Each run yields a new identity.
    EFFECTS = (1 << 13) - 1,

    READS_STORE = READS_MEMORY | READS_GLOBAL | READS_TABLE | READS_HEAP,
    WRITES_STORE = WRITES_MEMORY | WRITES_GLOBAL | WRITES_TABLE | WRITES_HEAP,
    CALLS = READS_STORE | WRITES_STORE | TRAPS | THROWS,

    ENDS_FLOW = 1 << 13,    // The next instruction is unreachable.
    COMMUTES = 1 << 14,     // Swapping the two operands changes no bit of the result.
    BOOLEAN = 1 << 15,      // The result is 0 or 1.
    CONSTANT = 1 << 16,     // Allowed in a constant expression.
    SYNCHRONISES = 1 << 17, // An atomic instruction.
    SLOW = 1 << 18,         // It takes longer than a branch, so it runs only where it is needed.
    SWITCHES = 1 << 19,     // To another stack. It has the effects of a call, but is none.
};

// Instructions that passes treat alike. One belongs to at most one family.
typedef uint16_t Families;

enum {
    FAMILY_NUMBER = 1 << 0, // A constant of a scalar type.
    FAMILY_LOAD = 1 << 1,   // Of a scalar, and not atomic; as is a store.
    FAMILY_STORE = 1 << 2,
    FAMILY_COMPARISON = 1 << 3, // Of integers, as are the next two.
    FAMILY_ARITHMETIC = 1 << 4, // Sums, differences, products, quotients and remainders.
    FAMILY_BITWISE = 1 << 5,    // With two operands: shifts and rotations too.
    FAMILY_FLOAT = 1 << 6,      // From scalar floats to one of the same type.
    FAMILY_CONVERSION = 1 << 7, // Between scalars, or a sign extension. None saturates.
    FAMILY_FIELD_READ = 1 << 8,
    FAMILY_FIELD_WRITE = 1 << 9,
    FAMILY_ELEMENT_READ = 1 << 10,
    FAMILY_ELEMENT_WRITE = 1 << 11,
    FAMILY_ARRAY_BULK = 1 << 12, // Writes many elements.
    FAMILY_TYPE_TEST = 1 << 13,
    FAMILY_CAST = 1 << 14, // Or a null check.
    FAMILY_REFERENCE_BRANCH = 1 << 15,

    FAMILIES_FIELD_ACCESS = FAMILY_FIELD_READ | FAMILY_FIELD_WRITE,
    FAMILIES_ELEMENT_ACCESS = FAMILY_ELEMENT_READ | FAMILY_ELEMENT_WRITE,
    FAMILIES_MEMBER_READ = FAMILY_FIELD_READ | FAMILY_ELEMENT_READ,
};

typedef struct InstructionInfo {
    const char *text;
    uint32_t encoding; // As in instructions.def.
    FeatureSet features;
    Traits traits;
    Families family;
    uint8_t immediate; // An Immediate.
    uint8_t spaces[2]; // The Space of `index` and of `second`, where those are indices.
    uint8_t extent;    // The bytes that an access touches, or the lanes that IMMEDIATE_LANE has.
    uint8_t operand_count;
    uint8_t operands[3]; // Plain ValueTypes, as is the result.
    uint8_t result;
} InstructionInfo;

extern const InstructionInfo instruction_table[OPCODE_COUNT];

static inline bool opcode_is(Opcode opcode, Families families) {
    return (instruction_table[opcode].family & families) != 0;
}

// Whether the first immediate is an index into `space`.
static inline bool instruction_names(Opcode opcode, Space space) {
    const InstructionInfo *const info = &instruction_table[opcode];
    return (info->immediate == IMMEDIATE_INDEX || info->immediate == IMMEDIATE_INDICES) &&
           info->spaces[0] == space;
}

enum { FIRST_PREFIX = 0xFB, LAST_PREFIX = 0xFE, PREFIX_SHIFT = 12, CODES_PER_PREFIX = 0x114 };

// By encoding: each opcode plus one, or 0. Row 0 has the one-byte encodings, and the later rows
// those after each prefix.
extern const uint16_t opcodes_by_encoding[2 + LAST_PREFIX - FIRST_PREFIX][CODES_PER_PREFIX];

static inline bool opcode_opens_construct(Opcode opcode) {
    const Immediate immediate = instruction_table[opcode].immediate;
    return immediate == IMMEDIATE_BLOCK_TYPE || immediate == IMMEDIATE_TRY_TABLE;
}

static inline bool opcode_closes_construct(Opcode opcode) {
    return opcode == OP_END || opcode == OP_DELEGATE;
}

// Whether it ends a construct, or a part of one.
static inline bool opcode_ends_arm(Opcode opcode) {
    return opcode == OP_END || opcode == OP_ELSE || opcode == OP_CATCH || opcode == OP_CATCH_ALL ||
           opcode == OP_DELEGATE;
}

// Whether it has a memory, an alignment and an offset.
static inline bool opcode_is_access(Opcode opcode) {
    const Immediate immediate = instruction_table[opcode].immediate;
    return immediate == IMMEDIATE_ACCESS || immediate == IMMEDIATE_ACCESS_LANE;
}

static inline bool opcode_takes_branch_hint(Opcode opcode) {
    return opcode == OP_IF || opcode == OP_BR_IF;
}

// An integer division or remainder. Engines turn one by a known number into something far quicker.
static inline bool opcode_divides(Opcode opcode) {
    return opcode_is(opcode, FAMILY_ARITHMETIC) && (instruction_table[opcode].traits & TRAPS) != 0;
}

static inline bool opcode_calls(Opcode opcode) {
    return (instruction_table[opcode].traits & (CALLS | SWITCHES)) == CALLS;
}

static inline bool opcode_switches_stacks(Opcode opcode) {
    return (instruction_table[opcode].traits & SWITCHES) != 0;
}

static inline bool opcode_resumes(Opcode opcode) {
    return instruction_table[opcode].immediate == IMMEDIATE_RESUME;
}

static inline bool opcode_branches_on_cast(Opcode opcode) {
    return instruction_table[opcode].immediate == IMMEDIATE_BRANCH_CAST;
}

static inline bool opcode_branches_on_failure(Opcode opcode) {
    return opcode == OP_BR_ON_CAST_FAIL || opcode == OP_BR_ON_CAST_DESC_EQ_FAIL;
}

// Whether its last operand is a descriptor, which may not be null.
static inline bool opcode_takes_descriptor(Opcode opcode) {
    return (instruction_table[opcode].features & FEATURE_CUSTOM_DESCRIPTORS) != 0 &&
           opcode != OP_REF_GET_DESC;
}

// For a `br_if` or `br_on_*`: how many operands it has above the values that its label takes, and
// how many values it leaves if it does not branch.
static inline uint32_t branch_extra_operands(Opcode opcode) {
    return opcode == OP_BR_IF || opcode == OP_BR_ON_NULL || opcode_takes_descriptor(opcode);
}

static inline uint32_t branch_result_count(Opcode opcode, uint32_t carried) {
    return carried + (opcode == OP_BR_ON_NULL) - (opcode == OP_BR_ON_NON_NULL);
}

// Whether it makes a struct of its first operands.
static inline bool opcode_lists_fields(Opcode opcode) {
    return opcode == OP_STRUCT_NEW || opcode == OP_STRUCT_NEW_DESC;
}

// Whether it makes a struct of zeros and nulls.
static inline bool opcode_clears_fields(Opcode opcode) {
    return opcode == OP_STRUCT_NEW_DEFAULT || opcode == OP_STRUCT_NEW_DEFAULT_DESC;
}

static inline bool opcode_makes_struct(Opcode opcode) {
    return opcode_lists_fields(opcode) || opcode_clears_fields(opcode);
}

typedef struct MemoryAccess {
    uint16_t memory;
    uint8_t alignment; // Its logarithm.
    uint8_t lane;
} MemoryAccess;

typedef struct Resumption {
    uint32_t tag;     // That a `resume_throw` throws.
    uint32_t clauses; // The size of their encoded vector, which ends the instruction.
} Resumption;

// The bits of a field that the shape does not name are zero.
typedef struct Instruction {
    Opcode opcode;
    union {
        uint32_t index;
        MemoryAccess access;
        BlockType block_type;
        ValueType named_type;
    };
    union {
        uint64_t bits;
        uint64_t offset;
        uint64_t second;
        const uint8_t *bytes;
        Resumption resume;
        struct {
            ValueType source;
            ValueType target;
        } cast;
    };
} Instruction;

// A clause of `try_table`. The kinds have their values in the binary format.
typedef enum CatchKind { CATCH_TAG, CATCH_TAG_REF, CATCH_ALL, CATCH_ALL_REF } CatchKind;

typedef struct CatchClause {
    CatchKind kind;
    uint32_t tag; // Only if `catch_has_tag`.
    uint32_t label;
} CatchClause;

// A clause of `resume`: `(on tag label)` or `(on tag switch)`.
typedef struct ResumeClause {
    uint32_t tag;
    uint32_t label;
    bool is_switch;
} ResumeClause;

static inline bool catch_has_tag(CatchKind kind) {
    return kind == CATCH_TAG || kind == CATCH_TAG_REF;
}

static inline bool catch_has_reference(CatchKind kind) {
    return kind == CATCH_TAG_REF || kind == CATCH_ALL_REF;
}

#endif
