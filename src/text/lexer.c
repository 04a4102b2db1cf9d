#include "text/lexer.h"

#include "binary/hints.h"
#include "support/bits.h"
#include "text/characters.h"

static Bytes span(const uint8_t *start, const uint8_t *end) {
    return (Bytes){start, (size_t)(end - start)};
}

_Noreturn static void fail_here(const Lexer *lexer, const uint8_t *place, const char *message) {
    fail_at(lexer->failure, (size_t)(place - lexer->origin), "%s", message);
}

_Noreturn static void fail_character(const Lexer *lexer, const uint8_t *place) {
    uint32_t code_point = 0;
    if (utf8_decode(span(place, lexer->end), &code_point) == 0) {
        fail_here(lexer, place, "malformed UTF-8 encoding: save the text as UTF-8");
    }
    fail_at(lexer->failure, (size_t)(place - lexer->origin), "illegal character U+%04X",
            (unsigned)code_point);
}

static bool at_pair(const Lexer *lexer, const uint8_t *next, uint8_t first, uint8_t second) {
    return lexer->end - next >= 2 && next[0] == first && next[1] == second;
}

// Each `skip_` function takes the start of something and returns its end.

// Within a string: the characters that stand for themselves, and most escapes such as `\1f`. Data
// mixes the two at random, so the inner loop has no branch, and compilers turn it into vector code.
static const uint8_t *skip_plain_bytes(const uint8_t *next, const uint8_t *end) {
    enum { WORD = sizeof(uint64_t), BLOCK_SIZE = 2 * WORD };
    for (; end - next >= BLOCK_SIZE + 2; next += BLOCK_SIZE) {
        uint8_t stops[BLOCK_SIZE];
        for (size_t i = 0; i < BLOCK_SIZE; i++) {
            const uint8_t has_digits = is_hexadecimal(next[i + 1]) & is_hexadecimal(next[i + 2]);
            stops[i] = (uint8_t)(((uint8_t)(next[i] - ' ') > '~' - ' ') | (next[i] == '"') |
                                 ((next[i] == '\\') & (has_digits ^ 1)));
        }
        const uint64_t first = load_little_endian(stops, WORD);
        const uint64_t second = load_little_endian(stops + WORD, WORD);
        if ((first | second) != 0) {
            return next + (first != 0 ? 0 : WORD) +
                   count_trailing_zeros(first != 0 ? first : second) / 8;
        }
    }
    return skip_characters(next, end, CHARACTER_LITERAL);
}

static const uint8_t *skip_string(const Lexer *lexer, const uint8_t *start) {
    const uint8_t *next = start + 1;
    for (;;) {
        next = skip_plain_bytes(next, lexer->end);
        if (next == lexer->end || *next == '\n' || *next == '\r') {
            fail_here(lexer, start, "unclosed string");
        }
        if (*next == '"') {
            return next + 1;
        }
        size_t length = 0;
        uint32_t code_point = 0;
        if (*next == '\\') {
            length = escape_decode(span(next, lexer->end)).length;
            if (length == 0) {
                fail_here(lexer, next, "illegal escape");
            }
        } else if (*next < 0x80 ||
                   (length = utf8_decode(span(next, lexer->end), &code_point)) == 0) {
            fail_character(lexer, next);
        }
        next += length;
    }
}

static const uint8_t *skip_line_comment(const Lexer *lexer, const uint8_t *next) {
    while (next != lexer->end && *next != '\n' && *next != '\r') {
        next++;
    }
    return next;
}

static const uint8_t *skip_block_comment(const Lexer *lexer, const uint8_t *start) {
    const uint8_t *next = start + 2;
    for (size_t depth = 1; depth != 0;) {
        if (at_pair(lexer, next, '(', ';')) {
            depth++;
            next += 2;
        } else if (at_pair(lexer, next, ';', ')')) {
            depth--;
            next += 2;
        } else if (next != lexer->end) {
            next++;
        } else {
            fail_here(lexer, start, "unclosed comment");
        }
    }
    return next;
}

// Steps over one string, comment or other character, counting parentheses in `depth`.
static inline const uint8_t *skip_structure(const Lexer *lexer, const uint8_t *next,
                                            size_t *depth) {
    if (*next == '"') {
        return skip_string(lexer, next);
    }
    if (at_pair(lexer, next, ';', ';')) {
        return skip_line_comment(lexer, next);
    }
    if (at_pair(lexer, next, '(', ';')) {
        return skip_block_comment(lexer, next);
    }
    *depth += *next == '(';
    *depth -= *next == ')';
    return next + 1;
}

static const uint8_t *skip_annotation(const Lexer *lexer, const uint8_t *start) {
    const uint8_t *next = start + 1;
    for (size_t depth = 1; depth != 0; next = skip_structure(lexer, next, &depth)) {
        if (next == lexer->end) {
            fail_here(lexer, start, "unclosed annotation");
        }
        if (!character_is(*next, CHARACTER_SPACE) && (*next < ' ' || *next > '~')) {
            fail_character(lexer, next);
        }
    }
    return next;
}

// What follows `$` or `(@`: a word, or a string that is not empty.
static const uint8_t *skip_name(const Lexer *lexer, const uint8_t *start, const char *if_empty) {
    const bool is_quoted = start != lexer->end && *start == '"';
    const uint8_t *const end =
        is_quoted ? skip_string(lexer, start) : skip_characters(start, lexer->end, CHARACTER_WORD);
    if (is_quoted ? end - start == 2 && !lexer->takes_empty_names : end == start) {
        fail_here(lexer, start - 1, if_empty);
    }
    return end;
}

// Whether a well-formed string spells UTF-8. Only its escapes can spoil that.
static bool spells_utf8(Bytes string) {
    uint8_t pending[8];
    size_t count = 0;
    for (size_t i = 1; i < string.size - 1 && count < 4;) {
        const Escape escape = string.data[i] == '\\'
                                  ? escape_decode((Bytes){string.data + i, string.size - i})
                                  : (Escape){1, {string.data[i]}, 1};
        memcpy(pending + count, escape.bytes, escape.size);
        count += escape.size;
        i += escape.length;
        uint32_t code_point = 0;
        if (utf8_decode((Bytes){pending, count}, &code_point) == count) {
            count = 0;
        }
    }
    return count == 0;
}

// TOKEN_END for an annotation that we do not know.
static TokenKind annotation_kind(const Lexer *lexer, Bytes name) {
    if (name.data[0] == '"') {
        if (!spells_utf8(name)) {
            fail_here(lexer, name.data, "malformed UTF-8 encoding");
        }
        name = (Bytes){name.data + 1, name.size - 2};
    }
    if (bytes_is(name, "custom")) {
        return TOKEN_CUSTOM;
    }
    if (bytes_is(name, "name")) {
        return TOKEN_NAME;
    }
    return hint_kind_named(name) != HINT_KIND_COUNT ? TOKEN_HINT : TOKEN_END;
}

// Ends a word, an identifier or a string, which the next one may not touch.
static void finish_atom(Lexer *lexer, TokenKind kind, const uint8_t *start, const uint8_t *end) {
    if (end != lexer->end && (*end == '"' || character_is(*end, CHARACTER_WORD))) {
        fail_here(lexer, end, "expected a space between tokens");
    }
    lexer->token = (Token){kind, span(start, end)};
}

// Reads what is neither a word nor a plain parenthesis. Returns its end if it is only white space,
// and NULL if it is a token.
static const uint8_t *scan_rarely(Lexer *lexer, const uint8_t *start) {
    if (*start == '"') {
        finish_atom(lexer, TOKEN_STRING, start, skip_string(lexer, start));
        return NULL;
    }
    if (at_pair(lexer, start, ';', ';')) {
        return skip_line_comment(lexer, start);
    }
    if (at_pair(lexer, start, '(', ';')) {
        return skip_block_comment(lexer, start);
    }
    if (!at_pair(lexer, start, '(', '@')) {
        fail_character(lexer, start);
    }
    const uint8_t *const end = skip_name(lexer, start + 2, "empty annotation id");
    const TokenKind kind = annotation_kind(lexer, span(start + 2, end));
    if (kind == TOKEN_END) {
        return skip_annotation(lexer, start);
    }
    finish_atom(lexer, kind, start, end);
    return NULL;
}

// Much of a printed text is indentation, so that goes a word at a time.
static inline const uint8_t *skip_space(const uint8_t *next, const uint8_t *end) {
    while (next != end && character_is(*next, CHARACTER_SPACE)) {
        next++;
        while (end - next >= 8 && memcmp(next, "        ", 8) == 0) {
            next += 8;
        }
    }
    return next;
}

static inline void scan(Lexer *lexer, const uint8_t *next) {
    const uint8_t *const end = lexer->end;
    do {
        next = skip_space(next, end);
        if (next == end) {
            lexer->token = (Token){TOKEN_END, {next, 0}};
            return;
        }
        if (*next == ')') {
            lexer->token = (Token){TOKEN_CLOSE, {next, 1}};
            return;
        }
        if (*next == '(' && (next + 1 == end || (next[1] != ';' && next[1] != '@'))) {
            lexer->token = (Token){TOKEN_OPEN, {next, 1}};
            return;
        }
        if (*next == '$') {
            finish_atom(lexer, TOKEN_IDENTIFIER, next,
                        skip_name(lexer, next + 1, "empty identifier"));
            return;
        }
        if (character_is(*next, CHARACTER_WORD)) {
            finish_atom(lexer, TOKEN_WORD, next, skip_characters(next + 1, end, CHARACTER_WORD));
            return;
        }
        next = scan_rarely(lexer, next);
    } while (next != NULL);
}

static Lexer start_lexer(Bytes source, size_t offset, Failure *failure, bool takes_empty_names) {
    if (source.size == 0) {
        source = bytes_of("");
    }
    Lexer lexer = {.end = source.data + source.size,
                   .origin = source.data,
                   .failure = failure,
                   .takes_empty_names = takes_empty_names};
    scan(&lexer, source.data + (offset == 0 ? byte_order_mark_size(source) : offset));
    return lexer;
}

Lexer lexer_make(Bytes source, size_t offset, Failure *failure) {
    return start_lexer(source, offset, failure, false);
}

Lexer lexer_make_for_dialect(Bytes source, size_t offset, Failure *failure) {
    return start_lexer(source, offset, failure, true);
}

void lexer_advance(Lexer *lexer) {
    scan(lexer, lexer->token.text.data + lexer->token.text.size);
}

// How much of a token a message repeats: a short run of ASCII, which is safe for a terminal.
static int token_quoted_size(Token token) {
    const uint8_t *const start = token.text.data;
    const size_t limit = token.text.size < 80 ? token.text.size : 80;
    size_t size = 0;
    while (size < limit && start[size] < 0x80) {
        size++;
    }
    return (int)size;
}

void lexer_fail_expected(const Lexer *lexer, const char *what) {
    const Token token = lexer->token;
    if (token.kind == TOKEN_END) {
        fail_at(lexer->failure, lexer_offset(lexer), "expected %s, found the end of the text",
                what);
    }
    if (token.kind >= TOKEN_CUSTOM) {
        lexer_fail_about(lexer, "misplaced annotation");
    }
    fail_at(lexer->failure, lexer_offset(lexer), "expected %s, found '%.*s'", what,
            token_quoted_size(token), (const char *)token.text.data);
}

void lexer_fail_about(const Lexer *lexer, const char *problem) {
    fail_at(lexer->failure, lexer_offset(lexer), "%s '%.*s'", problem,
            token_quoted_size(lexer->token), (const char *)lexer->token.text.data);
}

Token lexer_expect(Lexer *lexer, TokenKind kind) {
    static const char *const descriptions[] = {
        [TOKEN_END] = "the end of the text",
        [TOKEN_OPEN] = "'('",
        [TOKEN_CLOSE] = "')'",
        [TOKEN_WORD] = "a keyword",
        [TOKEN_IDENTIFIER] = "an identifier",
        [TOKEN_STRING] = "a string",
        [TOKEN_CUSTOM] = "a custom section",
        [TOKEN_NAME] = "a name annotation",
        [TOKEN_HINT] = "a hint",
    };
    if (lexer->token.kind != kind) {
        lexer_fail_expected(lexer, descriptions[kind]);
    }
    return lexer_take(lexer);
}

Bytes lexer_form_name(const Lexer *lexer) {
    if (lexer->token.kind != TOKEN_OPEN) {
        return (Bytes){NULL, 0};
    }
    const uint8_t *const start = lexer->token.text.data + 1;
    if (start != lexer->end && *start >= 'a' && *start <= 'z') {
        return span(start, skip_characters(start, lexer->end, CHARACTER_WORD));
    }
    Lexer ahead = *lexer;
    lexer_advance(&ahead);
    return ahead.token.kind == TOKEN_WORD ? ahead.token.text : (Bytes){NULL, 0};
}

// Steps over blocks of text that hold no string or comment and cannot close the form. The inner
// loop is one that compilers turn into vector code.
static const uint8_t *skip_plain_blocks(const uint8_t *next, const uint8_t *end, size_t *depth) {
    enum { BLOCK_SIZE = 32 };
    // A block's last parenthesis may open a comment, so the next character counts too.
    for (; end - next > BLOCK_SIZE && next[BLOCK_SIZE] != ';'; next += BLOCK_SIZE) {
        uint8_t opened = 0;
        uint8_t closed = 0;
        uint8_t others = 0;
        for (size_t i = 0; i < BLOCK_SIZE; i++) {
            opened = (uint8_t)(opened + (next[i] == '('));
            closed = (uint8_t)(closed + (next[i] == ')'));
            others += (uint8_t)((next[i] == '"') | (next[i] == ';'));
        }
        if (others != 0 || closed >= *depth) {
            break;
        }
        *depth = *depth + opened - closed;
    }
    return next;
}

Bytes lexer_location_comment(const Lexer *lexer, const uint8_t *gap) {
    Bytes comment = {0};
    for (size_t depth = 0; (gap = skip_space(gap, lexer->end)) < lexer->token.text.data;) {
        const uint8_t *const start = gap;
        gap = skip_structure(lexer, start, &depth);
        comment = bytes_start_with(span(start, gap), ";;@") ? span(start + 3, gap) : comment;
    }
    return comment;
}

// Finds the end of a string without checking its contents, unless they run past the line.
static const uint8_t *skim_string(const Lexer *lexer, const uint8_t *start) {
    const uint8_t *quote = start;
    for (bool is_escaped = true; is_escaped && quote != NULL;) {
        quote = memchr(quote + 1, '"', (size_t)(lexer->end - quote - 1));
        is_escaped = false;
        for (const uint8_t *at = quote; at != NULL && at[-1] == '\\'; at--) {
            is_escaped = !is_escaped;
        }
    }
    return quote != NULL && memchr(start, '\n', (size_t)(quote - start)) == NULL
               ? quote + 1
               : skip_string(lexer, start);
}

void lexer_skip_form(Lexer *lexer) {
    const uint8_t *next = lexer->token.text.data;
    for (size_t depth = 1; depth != 0;) {
        if (depth > 2) {
            next = skip_plain_blocks(next, lexer->end, &depth);
        }
        while (next != lexer->end && !character_is(*next, CHARACTER_STRUCTURE)) {
            next++;
        }
        if (next == lexer->end) {
            break;
        }
        next = *next == '"' ? skim_string(lexer, next) : skip_structure(lexer, next, &depth);
    }
    scan(lexer, next);
}
