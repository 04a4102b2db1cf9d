#include "support/short_names.h"

#include "support/vector.h"

// The words of JavaScript that come up before the names outnumber any module's imports and exports.
static bool is_reserved(Bytes name) {
    static const char *const words[] = {"do",   "if",   "in",   "for",  "let",  "new",  "try",
                                        "var",  "env",  "NaN",  "case", "else", "enum", "eval",
                                        "null", "this", "true", "void", "with", "then"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (bytes_is(name, words[i])) {
            return true;
        }
    }
    return false;
}

Bytes short_name_next(uint64_t *counter, Arena *arena) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$0123456789";
    enum { FIRST_CHOICES = 54, LATER_CHOICES = 64, LONGEST = 12 };
    uint8_t text[LONGEST];
    Bytes name = {text, 0};
    while (name.size == 0 || is_reserved(name)) {
        const uint64_t number = (*counter)++;
        text[0] = (uint8_t)characters[number % FIRST_CHOICES];
        name.size = 1;
        for (uint64_t rest = number / FIRST_CHOICES; rest != 0; rest = (rest - 1) / LATER_CHOICES) {
            text[name.size++] = (uint8_t)characters[(rest - 1) % LATER_CHOICES];
        }
    }
    return (Bytes){arena_copy(arena, text, name.size), name.size};
}
