// Showing where in a text an error is.
#include "text/characters.h"
#include "text/text.h"

// How many characters of a long line to show on each side of the caret.
enum { CONTEXT_WIDTH = 60 };

static bool is_line_break(uint8_t character) {
    return character == '\n' || character == '\r';
}

static size_t line_start(Bytes source, size_t offset) {
    const size_t first = byte_order_mark_size(source);
    while (offset > first && !is_line_break(source.data[offset - 1])) {
        offset--;
    }
    return offset;
}

typedef struct Character {
    Bytes bytes;
    bool is_visible;
} Character;

// A byte that is not UTF-8 counts as one character.
static Character character_at(Bytes source, size_t offset) {
    uint32_t code_point = 0;
    const size_t size =
        utf8_decode((Bytes){source.data + offset, source.size - offset}, &code_point);
    return (Character){{source.data + offset, size == 0 ? 1 : size},
                       size != 0 && code_point_is_visible(code_point)};
}

static size_t column_of(Bytes source, size_t offset) {
    size_t column = 1;
    for (size_t i = line_start(source, offset); i < offset;
         i += character_at(source, i).bytes.size) {
        column++;
    }
    return column;
}

TextPlace text_place(Bytes source, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset; i++) {
        const bool ends_pair = i > 0 && source.data[i - 1] == '\r' && source.data[i] == '\n';
        line += is_line_break(source.data[i]) && !ends_pair;
    }
    return (TextPlace){line, column_of(source, offset)};
}

void text_quote_line(Bytes source, size_t offset, Buffer *output) {
    const size_t caret = column_of(source, offset) - 1;
    const size_t hidden = caret > CONTEXT_WIDTH ? caret - CONTEXT_WIDTH : 0;
    const char *const lead = hidden == 0 ? "" : "...";
    buffer_append(output, bytes_of(lead));
    size_t next = line_start(source, offset);
    for (size_t column = 0; next < source.size && !is_line_break(source.data[next]); column++) {
        if (column == caret + CONTEXT_WIDTH) {
            buffer_append(output, bytes_of("..."));
            break;
        }
        const Character character = character_at(source, next);
        if (column >= hidden) {
            const Bytes stand_in = bytes_of(source.data[next] == '\t' ? " " : "?");
            buffer_append(output, character.is_visible ? character.bytes : stand_in);
        }
        next += character.bytes.size;
    }
    buffer_printf(output, "\n%*s^\n", (int)(strlen(lead) + caret - hidden), "");
}
