// The characters of the text format.
#ifndef TEXT_CHARACTERS_H
#define TEXT_CHARACTERS_H

#include "support/utf8.h"

enum {
    CHARACTER_SPACE = 1 << 0,
    CHARACTER_WORD = 1 << 1,      // In keywords, numbers and identifiers.
    CHARACTER_LITERAL = 1 << 2,   // ASCII that stands for itself in a string.
    CHARACTER_STRUCTURE = 1 << 3, // May open or close a form, a string or a comment.
};

extern const uint8_t character_classes[256];

static inline bool character_is(uint8_t character, uint8_t classes) {
    return (character_classes[character] & classes) != 0;
}

// The first character at or after `next` that is in none of the classes.
static inline const uint8_t *skip_characters(const uint8_t *next, const uint8_t *end,
                                             uint8_t classes) {
    while (next != end && character_is(*next, classes)) {
        next++;
    }
    return next;
}

// 1 or 0, by arithmetic on bytes that vector code can do.
static inline uint8_t is_hexadecimal(uint8_t character) {
    return (uint8_t)(((uint8_t)(character - '0') < 10) | ((uint8_t)((character | 0x20) - 'a') < 6));
}

// The value of a hexadecimal digit; 16 for any other character.
static inline uint32_t digit_value(uint8_t character) {
    const uint32_t decimal = (uint32_t)character - '0';
    const uint32_t letter = ((uint32_t)character | 0x20) - 'a';
    if (decimal < 10) {
        return decimal;
    }
    return letter < 6 ? letter + 10 : 16;
}

// Whether a terminal or an editor shows the character, rather than acting on it.
bool code_point_is_visible(uint32_t code_point);

// The character that some bytes start with, fit for a terminal: itself if it is visible, and
// otherwise its first byte as `\xx`.
typedef struct ShownCharacter {
    size_t length; // In the bytes, which must not be empty.
    char text[5];
} ShownCharacter;

ShownCharacter character_show(Bytes bytes);

// For a path or a name that its reader must recognize in any language.
void buffer_append_shown(Buffer *buffer, Bytes text);

// What an escape in a string stands for.
typedef struct Escape {
    size_t length; // In the text; 0 if the escape is malformed.
    uint8_t bytes[4];
    uint32_t size;
} Escape;

Escape escape_decode_rare(Bytes text);

// `text` starts with the backslash.
static inline Escape escape_decode(Bytes text) {
    if (text.size < 3) {
        return (Escape){0};
    }
    const uint32_t high = digit_value(text.data[1]);
    const uint32_t low = digit_value(text.data[2]);
    return (high | low) < 16 ? (Escape){3, {(uint8_t)(high * 16 + low)}, 1}
                             : escape_decode_rare(text);
}

// 0 if the source has none.
static inline size_t byte_order_mark_size(Bytes source) {
    return bytes_start_with(source, "\xEF\xBB\xBF") ? 3 : 0;
}

#endif
