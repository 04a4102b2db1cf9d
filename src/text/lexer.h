// The tokens of the text format. A lexer stands on one token; copy it to look further ahead.
//
// Comments, a leading byte-order mark and annotations that we do not know are white space.
// Malformed text fails the thread, with its offset.
#ifndef TEXT_LEXER_H
#define TEXT_LEXER_H

#include "support/bytes.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_WORD,       // A keyword or a number.
    TOKEN_IDENTIFIER, // `$name` or `$"name"`.
    TOKEN_STRING,     // With its quotes. Its escapes have been checked.

    // The opening of an annotation that we know, which a TOKEN_CLOSE ends.
    TOKEN_CUSTOM, // `(@custom`
    TOKEN_NAME,   // `(@name`
    TOKEN_HINT,   // `(@metadata.code.branch_hint` and the like
} TokenKind;

typedef struct Token {
    TokenKind kind;
    Bytes text; // Points into the source.
} Token;

typedef struct Lexer {
    Token token;
    const uint8_t *end;
    const uint8_t *origin; // Offsets count from here.
    Failure *failure;
    bool takes_empty_names; // `$""`, which Binaryen prints.
} Lexer;

// Stands on the first token at or after `offset`.
Lexer lexer_make(Bytes source, size_t offset, Failure *failure);
Lexer lexer_make_for_dialect(Bytes source, size_t offset, Failure *failure);

void lexer_advance(Lexer *lexer);

static inline size_t lexer_offset(const Lexer *lexer) {
    return (size_t)(lexer->token.text.data - lexer->origin);
}

// Fails with "expected WHAT, found TOKEN".
_Noreturn void lexer_fail_expected(const Lexer *lexer, const char *what);

// Fails with "PROBLEM TOKEN".
_Noreturn void lexer_fail_about(const Lexer *lexer, const char *problem);

// Returns the token, and advances.
static inline Token lexer_take(Lexer *lexer) {
    const Token token = lexer->token;
    lexer_advance(lexer);
    return token;
}

// Likewise, but fails on another kind of token.
Token lexer_expect(Lexer *lexer, TokenKind kind);

static inline bool lexer_at_word(const Lexer *lexer, const char *word) {
    return bytes_is(lexer->token.text, word);
}

// Advances over `word`, if that is next.
static inline bool lexer_take_word(Lexer *lexer, const char *word) {
    if (!lexer_at_word(lexer, word)) {
        return false;
    }
    lexer_advance(lexer);
    return true;
}

// The word after the opening parenthesis that the lexer stands on; otherwise empty.
Bytes lexer_form_name(const Lexer *lexer);

static inline bool lexer_at_form(const Lexer *lexer, const char *word) {
    return lexer->token.kind == TOKEN_OPEN && bytes_is(lexer_form_name(lexer), word);
}

// Advances over `(word`, if that is next.
static inline bool lexer_take_form(Lexer *lexer, const char *word) {
    if (!lexer_at_form(lexer, word)) {
        return false;
    }
    lexer_advance(lexer);
    lexer_advance(lexer);
    return true;
}

// What follows the last `;;@` that starts a comment between `gap`, where the previous token ended,
// and this token. Its `data` is NULL if there is none.
Bytes lexer_location_comment(const Lexer *lexer, const uint8_t *gap);

// Advances past the parenthesis that closes the form that the lexer is inside. It only balances
// parentheses: the tokens on the way are not checked, and it stops at the end of the text.
void lexer_skip_form(Lexer *lexer);

#endif
