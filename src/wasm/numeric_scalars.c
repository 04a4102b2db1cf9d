#include "wasm/numeric_floats.h"
#include "wasm/numeric_vectors.h"

#define CHECKED_BINARY(name, outcome, value)                                                       \
    case OP_##name:                                                                                \
        *result = (value);                                                                         \
        return (outcome);
#define CHECKED_UNARY CHECKED_BINARY
#define BINARY(name, value) CHECKED_BINARY(name, NUMERIC_OK, value)
#define UNARY BINARY

NumericOutcome scalar_evaluate(Opcode opcode, uint64_t a, uint64_t b, uint64_t *result) {
    switch (opcode) {
#include "wasm/numeric_scalars.def"
    default:
        return NUMERIC_NOT_AN_OPERATOR;
    }
}
