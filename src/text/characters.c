#include "text/characters.h"

#include <stdio.h>

#include "support/utf8.h"

#define IS_PRINTABLE(c) ((c) >= ' ' && (c) <= '~')
#define IS_SPACE(c) ((c) == ' ' || (c) == '\t' || (c) == '\n' || (c) == '\r')
#define IS_STRUCTURE(c) ((c) == '(' || (c) == ')' || (c) == '"' || (c) == ';')
#define IS_RESERVED(c) ((c) == ',' || (c) == '[' || (c) == ']' || (c) == '{' || (c) == '}')
#define IS_WORD(c) (IS_PRINTABLE(c) && !IS_SPACE(c) && !IS_STRUCTURE(c) && !IS_RESERVED(c))
#define IS_LITERAL(c) (IS_PRINTABLE(c) && (c) != '"' && (c) != '\\')

#define CLASS(c)                                                                                   \
    (IS_SPACE(c) * CHARACTER_SPACE + IS_WORD(c) * CHARACTER_WORD +                                 \
     IS_LITERAL(c) * CHARACTER_LITERAL + IS_STRUCTURE(c) * CHARACTER_STRUCTURE)
#define CLASSES_4(c) CLASS(c), CLASS((c) + 1), CLASS((c) + 2), CLASS((c) + 3)
#define CLASSES_16(c) CLASSES_4(c), CLASSES_4((c) + 4), CLASSES_4((c) + 8), CLASSES_4((c) + 12)
#define CLASSES_64(c)                                                                              \
    CLASSES_16(c), CLASSES_16((c) + 16), CLASSES_16((c) + 32), CLASSES_16((c) + 48)

const uint8_t character_classes[256] = {CLASSES_64(0), CLASSES_64(64)};

bool code_point_is_visible(uint32_t code_point) {
    static const uint32_t hidden[][2] = {
        {0x0000, 0x001F}, {0x007F, 0x00A0},                   // Controls.
        {0x061C, 0x061C}, {0x200B, 0x200F}, {0x2028, 0x202E}, // Direction marks and separators.
        {0x2060, 0x206F}, {0xFEFF, 0xFEFF},
    };
    for (size_t i = 0; i < sizeof hidden / sizeof *hidden; i++) {
        if (code_point >= hidden[i][0] && code_point <= hidden[i][1]) {
            return false;
        }
    }
    return true;
}

ShownCharacter character_show(Bytes bytes) {
    uint32_t code_point = 0;
    ShownCharacter shown = {.length = utf8_decode(bytes, &code_point)};
    if (shown.length != 0 && code_point_is_visible(code_point)) {
        memcpy(shown.text, bytes.data, shown.length);
    } else {
        shown.length = 1;
        snprintf(shown.text, sizeof shown.text, "\\%02x", bytes.data[0]);
    }
    return shown;
}

void buffer_append_shown(Buffer *buffer, Bytes text) {
    for (size_t i = 0; i < text.size;) {
        const ShownCharacter shown = character_show((Bytes){text.data + i, text.size - i});
        buffer_append(buffer, bytes_of(shown.text));
        i += shown.length;
    }
}

static Escape encode_code_point(uint32_t code_point, size_t length) {
    Escape escape = {.length = length};
    escape.size = wtf8_encode(code_point, escape.bytes);
    return escape;
}

// \u{1F_600}
static Escape decode_code_point(Bytes text) {
    uint32_t code_point = 0;
    bool after_digit = false;
    for (size_t i = strlen("\\u{"); i < text.size && code_point <= 0x10FFFF; i++) {
        const uint8_t character = text.data[i];
        if (digit_value(character) < 16) {
            code_point = code_point * 16 + digit_value(character);
            after_digit = true;
        } else if (after_digit && character == '_') {
            after_digit = false;
        } else if (after_digit && character == '}' && (code_point & ~0x7FFU) != 0xD800) {
            return encode_code_point(code_point, i + 1);
        } else {
            break;
        }
    }
    return (Escape){0};
}

Escape escape_decode_rare(Bytes text) {
    switch (text.data[1]) {
    case 't':
        return (Escape){2, {'\t'}, 1};
    case 'n':
        return (Escape){2, {'\n'}, 1};
    case 'r':
        return (Escape){2, {'\r'}, 1};
    case '"':
    case '\'':
    case '\\':
        return (Escape){2, {text.data[1]}, 1};
    case 'u':
        return text.data[2] == '{' ? decode_code_point(text) : (Escape){0};
    default:
        return (Escape){0};
    }
}
