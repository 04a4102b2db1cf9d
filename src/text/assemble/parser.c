#include "text/assemble/parser.h"

Parser parser_make(Assembly *assembly, size_t offset, Arena *arena) {
    return (Parser){
        .lexer = (assembly->is_dialect ? lexer_make_for_dialect
                                       : lexer_make)(assembly->source, offset, arena->failure),
        .assembly = assembly,
        .arena = arena,
    };
}

Output *begin_item(const Parser *parser, Output *items, size_t text) {
    items->count++;
    trace(parser, items, text);
    return items;
}

Binder parse_binder(Parser *parser) {
    Lexer *const lexer = &parser->lexer;
    Binder binder = {.offset = lexer_offset(lexer)};
    if (at_kind(parser, TOKEN_IDENTIFIER)) {
        binder.identifier = take_identifier(lexer, parser->arena);
        binder.name = binder.identifier;
    }
    if (at_kind(parser, TOKEN_NAME)) {
        lexer_advance(lexer);
        binder.name = take_name(lexer, parser->arena);
        expect_close(parser);
    }
    return binder;
}

_Noreturn static void fail_about_name(const Parser *parser, size_t offset, const char *problem,
                                      Scope scope) {
    static const char *const nouns[] = {
        [SPACE_TYPE] = "type",
        [SPACE_FUNCTION] = "function",
        [SPACE_TABLE] = "table",
        [SPACE_MEMORY] = "memory",
        [SPACE_GLOBAL] = "global",
        [SPACE_TAG] = "tag",
        [SPACE_ELEMENT] = "element segment",
        [SPACE_DATA] = "data segment",
        [SPACE_LOCAL] = "local",
        [SPACE_LABEL] = "label",
    };
    Buffer message = {.arena = parser->arena};
    buffer_printf(&message, "%s %s", problem, scope < COUNT_OF(nouns) ? nouns[scope] : "field");
    const Lexer lexer =
        lexer_make_for_dialect(parser->assembly->source, offset, parser->lexer.failure);
    lexer_fail_about(&lexer, (const char *)message.data);
}

void bind(const Parser *parser, SymbolTable *table, Scope scope, Binder binder, uint32_t index) {
    if (binder.identifier.data != NULL && !symbols_define(table, scope, binder.identifier, index)) {
        fail_about_name(parser, binder.offset, "duplicate", scope);
    }
}

// An index past these would not fit where an Instruction or a ValueType keeps it.
static uint32_t largest_index(Scope scope) {
    if (scope == SPACE_TYPE) {
        return HEAP_ABSTRACT - 1;
    }
    return scope == SPACE_MEMORY ? UINT16_MAX : UINT32_MAX;
}

uint32_t parse_index_in(Parser *parser, const SymbolTable *table, Scope scope) {
    const size_t offset = lexer_offset(&parser->lexer);
    uint32_t index = 0;
    bool is_known = true;
    if (at_kind(parser, TOKEN_IDENTIFIER)) {
        index = symbols_find(table, scope, take_identifier(&parser->lexer, parser->arena));
        is_known = index != NO_INDEX;
    } else if (at_number(parser)) {
        index = (uint32_t)take_unsigned(&parser->lexer, 32);
    } else {
        lexer_fail_expected(&parser->lexer, "an index or an identifier");
    }
    if (is_known && index <= largest_index(scope)) {
        return index;
    }
    if (!parser->assembly->is_unclosed) {
        fail_about_name(parser, offset, "unknown", scope);
    }
    return 0;
}
