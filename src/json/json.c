#include "json/json.h"

#include <ctype.h>
#include <stdlib.h>

#include "support/utf8.h"

static bool is_at_one_of(const Reader *reader, const char *characters) {
    return !reader_at_end(reader) && *reader->next != 0 &&
           strchr(characters, *reader->next) != NULL;
}

static bool skip_run(Reader *reader, const char *characters) {
    const uint8_t *const start = reader->next;
    while (is_at_one_of(reader, characters)) {
        reader->next++;
    }
    return reader->next != start;
}

void json_skip_space(Reader *reader) {
    skip_run(reader, " \t\r\n");
}

Reader json_open(Bytes text, const char *what, Failure *failure) {
    Reader reader = reader_make(text.size != 0 ? text : bytes_of(""), failure);
    if (bytes_start_with(text, "\xFF\xFE") || bytes_start_with(text, "\xFE\xFF")) {
        READER_FAIL(&reader, reader.next, "the %s is in UTF-16: save it as UTF-8", what);
    }
    reader.next += bytes_start_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    return reader;
}

void json_close(Reader *reader, const char *what) {
    json_skip_space(reader);
    if (!reader_at_end(reader)) {
        READER_FAIL(reader, reader->next, "malformed JSON: there is more after the %s", what);
    }
}

_Noreturn static void fail_expected(const Reader *reader, const char *what) {
    READER_FAIL(reader, reader->next, "malformed JSON: expected %s%s", what,
                reader_at_end(reader) ? ", but the file ends" : "");
}

bool json_take(Reader *reader, char punctuation) {
    json_skip_space(reader);
    const bool is_next = !reader_at_end(reader) && *reader->next == (uint8_t)punctuation;
    reader->next += is_next;
    return is_next;
}

void json_expect(Reader *reader, char punctuation) {
    if (!json_take(reader, punctuation)) {
        fail_expected(reader, (const char[]){'\'', punctuation, '\'', '\0'});
    }
}

bool json_has_item(Reader *reader, char closer, size_t count) {
    if (json_take(reader, closer)) {
        return false;
    }
    if (count != 0 && !json_take(reader, ',')) {
        fail_expected(reader, closer == ']' ? "',' or ']'" : "',' or '}'");
    }
    json_skip_space(reader);
    return true;
}

// After the backslash. The result is a unit of UTF-16.
static uint32_t read_escape(Reader *reader) {
    static const char letters[] = "\"\\/bfnrt";
    if (is_at_one_of(reader, letters)) {
        return (uint8_t) "\"\\/\b\f\n\r\t"[strchr(letters, *reader->next++) - letters];
    }
    char digits[5] = {0};
    if (reader_remaining(reader) > 4 && *reader->next == 'u') {
        memcpy(digits, reader->next + 1, 4);
    }
    if (strspn(digits, "0123456789abcdefABCDEF") != 4) {
        fail_expected(reader, "an escape");
    }
    reader->next += 5;
    return (uint32_t)strtoul(digits, NULL, 16);
}

static uint32_t read_escaped_character(Reader *reader) {
    const uint32_t unit = read_escape(reader);
    Reader ahead = *reader;
    if (!is_surrogate(unit) || reader_at_end(&ahead) || *ahead.next++ != '\\') {
        return unit;
    }
    const uint32_t trail = read_escape(&ahead);
    if (!is_surrogate_pair(unit, trail)) {
        return unit;
    }
    *reader = ahead;
    return 0x10000 + ((unit - LEAD_SURROGATE) << 10) + (trail - TRAIL_SURROGATE);
}

Bytes json_read_string(Reader *reader, Arena *arena) {
    json_expect(reader, '"');
    Buffer decoded = {.arena = arena};
    for (;;) {
        const uint8_t *end = reader->next;
        while (end != reader->end && *end != '"' && *end != '\\' && *end >= ' ') {
            end++;
        }
        const Bytes plain = read_bytes(reader, (size_t)(end - reader->next));
        if (reader_at_end(reader) || *end < ' ') {
            fail_expected(reader, "the end of a string");
        }
        const bool is_last = *reader->next++ == '"';
        if (is_last && decoded.size == 0) {
            return plain;
        }
        uint8_t bytes[4];
        const uint32_t size = is_last ? 0 : wtf8_encode(read_escaped_character(reader), bytes);
        if (arena != NULL) {
            buffer_append(&decoded, plain);
            buffer_append(&decoded, (Bytes){bytes, size});
        }
        if (is_last) {
            return buffer_bytes(&decoded);
        }
    }
}

static void skip_scalar(Reader *reader) {
    if (is_at_one_of(reader, "\"")) {
        json_read_string(reader, NULL);
        return;
    }
    const uint8_t *const start = reader->next;
    if (is_at_one_of(reader, "-0123456789")) {
        skip_run(reader, "+-.0123456789eE");
        if (isdigit(reader->next[-1])) {
            return;
        }
    }
    skip_run(reader, "aeflnrstu");
    const Bytes word = {start, (size_t)(reader->next - start)};
    if (!bytes_is(word, "null") && !bytes_is(word, "true") && !bytes_is(word, "false")) {
        reader->next = start;
        fail_expected(reader, "a value");
    }
}

bool json_read_boolean(Reader *reader) {
    json_skip_space(reader);
    if (!is_at_one_of(reader, "tf")) {
        fail_expected(reader, "true or false");
    }
    const bool value = *reader->next == 't';
    skip_scalar(reader);
    return value;
}

void json_skip_value(Reader *reader, Arena *scratch) {
    Buffer closers = {.arena = scratch}; // Of the arrays and objects that are open.
    do {
        if (closers.size != 0 && closers.data[closers.size - 1] == '}') {
            json_read_string(reader, NULL);
            json_expect(reader, ':');
        }
        json_skip_space(reader);
        if (is_at_one_of(reader, "[{")) {
            const char closer = *reader->next++ == '[' ? ']' : '}';
            if (!json_take(reader, closer)) {
                buffer_append_byte(&closers, (uint8_t)closer);
                continue;
            }
        } else {
            skip_scalar(reader);
        }
        while (closers.size != 0 && !json_take(reader, ',')) {
            json_expect(reader, (char)closers.data[--closers.size]);
        }
    } while (closers.size != 0);
}
