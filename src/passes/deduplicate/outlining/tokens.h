// The code of many functions as one array, with a token for each instruction: what outlining
// searches. A token does not say which local it names, only when that local was last named, so two
// sequences that use different locals in the same pattern look alike.
#ifndef PASSES_DEDUPLICATE_OUTLINING_TOKENS_H
#define PASSES_DEDUPLICATE_OUTLINING_TOKENS_H

#include "wasm/module.h"

enum { MAX_SEQUENCE_LENGTH = 64 }; // A set of positions in a sequence is one word.

typedef enum TokenKind {
    TOKEN_BARRIER, // Must stay where it is. Each body ends with one.
    TOKEN_PLAIN,
    TOKEN_GENERIC, // Takes operands of any type, so they cannot become parameters.
    TOKEN_CALL,
    TOKEN_READ,
    TOKEN_WRITE,
    TOKEN_OPEN, // `block` or `if`, with the stack effect of the whole construct.
    TOKEN_JUMP, // Can move only with the construct `distance` levels out.
    TOKEN_CLOSE,
} TokenKind;

typedef struct Token {
    uint32_t key;     // A hash of the instruction. For a barrier, its size.
    uint8_t kind;     // A TokenKind.
    uint8_t size;     // In bytes.
    uint8_t distance; // For a local, how far back its last access is; 0 if out of reach.
    uint8_t pops : 3;
    uint8_t pushes : 1;
    uint8_t is_named_again : 1; // The next access to the local comes soon.
    uint8_t is_last_use : 1;    // Nothing afterwards reads what the local now holds.
    uint8_t is_in_loop : 1;     // Or in a function that is a call or two away from one.
} Token;

typedef struct Tokens {
    Token *items;
    uint32_t count;
    uint32_t *starts; // The first token of each function; one more entry holds the count.
} Tokens;

// The functions that must keep their frame, or its size, have no tokens. The array lives in
// `arena`.
Tokens tokens_make(const Module *module, Arena *arena);

static inline uint32_t token_size(Token token) {
    return token.kind == TOKEN_BARRIER ? token.key : token.size;
}

#endif
