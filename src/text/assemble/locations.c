// Source locations in comments: `;;@ file:line:column`, perhaps with `:symbol`, or `;;@` for none.
//
// One holds for the instructions that are written after it, up to the next or to the end of the
// form that it is in. Before a function, it holds to the end of that.
#include "debuginfo/source_map.h"
#include "support/sort.h"
#include "text/assemble/parser.h"
#include "text/characters.h"

typedef struct Locator {
    Arena *arena;
    SourceMap *map;
    SymbolTable strings; // Of the sources, and in a second scope of the names.
    SourceMap text;      // Only its mappings, whose offsets are in the text.
} Locator;

static uint32_t intern(Locator *locator, SourceStrings *strings, Bytes text) {
    const Scope scope = strings == &locator->map->names;
    if (symbols_define(&locator->strings, scope, text, strings->count)) {
        VECTOR_PUSH(locator->arena, *strings,
                    (Bytes){arena_copy(locator->arena, text.data, text.size), text.size});
    }
    return symbols_find(&locator->strings, scope, text);
}

// Advances over a colon and a number.
static bool take_field(const uint8_t **next, const uint8_t *end, uint32_t *value) {
    enum { MOST_DIGITS = 9 };
    if (*next == end || *(*next)++ != ':') {
        return false;
    }
    const uint8_t *const first = *next;
    for (*value = 0; *next != end && digit_value(**next) < 10 && *next - first < MOST_DIGITS;) {
        *value = *value * 10 + digit_value(*(*next)++);
    }
    return *next != first;
}

// The file may have colons of its own. A comment that is no location leaves the place alone.
static SourcePlace parse_place(Locator *locator, Bytes comment, SourcePlace place) {
    const uint8_t *end = comment.data + comment.size;
    const uint8_t *const start = skip_characters(comment.data, end, CHARACTER_SPACE);
    while (end != start && character_is(end[-1], CHARACTER_SPACE)) {
        end--;
    }
    for (const uint8_t *colon = start; colon != end; colon++) {
        const uint8_t *next = colon;
        uint32_t line = 0;
        uint32_t column = 0;
        if (!take_field(&next, end, &line) || !take_field(&next, end, &column) ||
            (next != end && *next++ != ':')) {
            continue;
        }
        if (line == 0) {
            return NOWHERE;
        }
        SourceMap *const map = locator->map;
        const uint32_t source =
            intern(locator, &map->sources, (Bytes){start, (size_t)(colon - start)});
        return (SourcePlace){source, line - 1, column,
                             next != end
                                 ? intern(locator, &map->names, (Bytes){next, (size_t)(end - next)})
                                 : NO_INDEX};
    }
    return start == end ? NOWHERE : place;
}

static void read_comments(Locator *locator, Bytes source, Arena *scratch) {
    VECTOR(SourcePlace) outer = {0}; // What holds again after each form that is open.
    SourcePlace place = NOWHERE;
    const uint8_t *gap = source.data + byte_order_mark_size(source);
    for (Lexer lexer = lexer_make_for_dialect(source, 0, scratch->failure);
         lexer.token.kind != TOKEN_END;) {
        const Bytes comment = lexer_location_comment(&lexer, gap);
        place = comment.data != NULL ? parse_place(locator, comment, place) : place;
        source_map_add(&locator->text, lexer_offset(&lexer), place, scratch);
        if (lexer.token.kind == TOKEN_OPEN || lexer.token.kind >= TOKEN_CUSTOM) {
            const bool ends_here = place.source != NO_INDEX && lexer_at_form(&lexer, "func");
            VECTOR_PUSH(scratch, outer, ends_here ? NOWHERE : place);
        } else if (lexer.token.kind == TOKEN_CLOSE && outer.count != 0) {
            place = VECTOR_POP(outer);
        }
        const Bytes token = lexer_take(&lexer).text;
        gap = token.data + token.size;
    }
}

bool text_may_have_locations(Bytes source) {
    const uint8_t *const end = source.data + source.size;
    for (const uint8_t *at = source.data; (at = memchr(at, '@', (size_t)(end - at))) != NULL;
         at++) {
        if (at - source.data >= 2 && at[-1] == ';' && at[-2] == ';') {
            return true;
        }
    }
    return false;
}

void attach_locations(Module *module, Bytes source, const Output *binary) {
    Arena *const scratch = &context_main_worker(module->context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    SourceMap map = {0};
    Locator locator = {module->arena, &map, .strings = symbols_make(scratch, 0)};
    read_comments(&locator, source, scratch);
    const size_t code = module->input_code.size != 0
                            ? (size_t)(module->input_code.data - module->input.data)
                            : SIZE_MAX;
    for (uint32_t i = 0, near = 0; i < binary->origins.count; i++) {
        const TextOrigin origin = binary->origins.items[i];
        if (origin.byte >= code) {
            source_map_add(&map, origin.byte,
                           source_map_place(&locator.text, (uint32_t)origin.text, &near), scratch);
        }
    }
    source_map_attach(module, &map);
    arena_release(scratch, mark);
}
