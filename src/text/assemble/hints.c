// The annotations that become hints: see binary/hints.h.
#include "text/assemble/parser.h"

// The token is `(@name` or `(@"name"`.
static HintKind kind_of_token(Bytes text) {
    const size_t quotes = text.data[2] == '"';
    return hint_kind_named((Bytes){text.data + 2 + quotes, text.size - 2 - 2 * quotes});
}

Hints parse_hint(Parser *parser, Hints hints) {
    Lexer *const lexer = &parser->lexer;
    const size_t offset = lexer_offset(lexer);
    const HintKind kind = kind_of_token(lexer_take(lexer).text);
    const bool is_branch = kind == HINT_BRANCH;
    if (hints_get(hints, kind) != NO_HINT) {
        fail_at(lexer->failure, offset, "duplicate %s",
                is_branch            ? "branch hint"
                : hint_is_mark(kind) ? "annotation"
                                     : "inlining hint");
    }
    if (hint_is_mark(kind)) {
        expect_close(parser);
        return hints_with(hints, kind, 0);
    }
    const Bytes value = take_string(lexer, parser->arena);
    if (!hint_is_valid(kind, value)) {
        fail_at(lexer->failure, offset, "%s",
                is_branch ? "a branch hint must be \"\\00\" or \"\\01\""
                          : "an inlining hint must be one byte, from \"\\00\" to \"\\7f\"");
    }
    expect_close(parser);
    return hints_with(hints, kind, value.data[0]);
}

void body_add_hints(Body *body, size_t offset, Hints hints) {
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        const uint8_t value = hints_get(hints, kind);
        if (value != NO_HINT) {
            body->hints[kind].count++;
            output_unsigned(&body->hints[kind], offset);
            output_string(&body->hints[kind], (Bytes){&value, !hint_is_mark(kind)});
        }
    }
}
