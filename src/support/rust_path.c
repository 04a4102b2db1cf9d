#include "support/rust_path.h"

#include <ctype.h>

#include "support/vector.h"

enum { HASH_DIGITS = 16 };

static Bytes after(Bytes text, size_t count) {
    return (Bytes){text.data + count, text.size - count};
}

static bool take(Bytes *rest, const char *prefix) {
    const bool is_there = bytes_start_with(*rest, prefix);
    *rest = is_there ? after(*rest, strlen(prefix)) : *rest;
    return is_there;
}

// How many bytes at the start are of a kind.
static size_t count_leading(Bytes text, int (*is_of_kind)(int)) {
    size_t count = 0;
    while (count < text.size && text.data[count] < 0x80 && is_of_kind(text.data[count])) {
        count++;
    }
    return count;
}

// A length in decimal, perhaps a separator, and that many bytes.
static bool take_identifier(Bytes *rest, const char *separator, Bytes *identifier) {
    const size_t digits = bytes_start_with(*rest, "0") ? 1 : count_leading(*rest, isdigit);
    uint64_t size = 0;
    for (size_t i = 0; i < digits && size <= rest->size; i++) {
        size = size * 10 + (uint64_t)(rest->data[i] - '0');
    }
    *rest = after(*rest, digits);
    take(rest, separator);
    if (digits == 0 || size > rest->size) {
        return false;
    }
    *identifier = (Bytes){rest->data, (size_t)size};
    *rest = after(*rest, (size_t)size);
    return true;
}

// One character of a legacy identifier.
static void take_character(Bytes *rest, Buffer *path) {
    static const char *const ESCAPES[][2] = {
        {"..", "::"},   {"$LT$", "<"},  {"$GT$", ">"},  {"$LP$", "("},  {"$RP$", ")"},
        {"$RF$", "&"},  {"$BP$", "*"},  {"$C$", ","},   {"$SP$", "@"},  {"$u20$", " "},
        {"$u27$", "'"}, {"$u2b$", "+"}, {"$u3b$", ";"}, {"$u3d$", "="}, {"$u5b$", "["},
        {"$u5d$", "]"}, {"$u7b$", "{"}, {"$u7d$", "}"}, {"$u21$", "!"}};
    for (size_t i = 0; !isalnum(rest->data[0]) && i < COUNT_OF(ESCAPES); i++) {
        if (take(rest, ESCAPES[i][0])) {
            buffer_append(path, bytes_of(ESCAPES[i][1]));
            return;
        }
    }
    buffer_append_byte(path, rest->data[0]);
    *rest = after(*rest, 1);
}

static bool is_legacy_hash(Bytes text) {
    return take(&text, "h") && text.size == HASH_DIGITS &&
           count_leading(text, isxdigit) == HASH_DIGITS;
}

static bool read_legacy(Bytes rest, Buffer *path) {
    for (Bytes identifier; take_identifier(&rest, "", &identifier);) {
        if (is_legacy_hash(identifier)) {
            return take(&rest, "E");
        }
        buffer_append(path, bytes_of(path->size != 0 ? "::" : ""));
        identifier = after(identifier, bytes_start_with(identifier, "_$"));
        while (identifier.size != 0) {
            take_character(&identifier, path);
        }
    }
    return false;
}

// Each `N` and its letter announce one more identifier after the crate's.
static bool read_v0(Bytes rest, Buffer *path) {
    take(&rest, "I");
    size_t count = 1;
    for (; rest.size >= 2 && take(&rest, "N"); count++) {
        rest = after(rest, 1);
    }
    bool is_read = take(&rest, "C");
    for (size_t i = 0; is_read && i < count; i++) {
        if (take(&rest, "s")) { // It tells equal names apart.
            rest = after(rest, count_leading(rest, isalnum));
            take(&rest, "_");
        }
        Bytes identifier = {0};
        is_read = take_identifier(&rest, "_", &identifier);
        buffer_append(path, bytes_of(i != 0 ? "::" : ""));
        buffer_append(path, identifier.size != 0 ? identifier : bytes_of("{closure}"));
    }
    return is_read;
}

// The size of a crate's `[HASH]` at the start of the text, or 0.
static size_t crate_hash_size(Bytes text) {
    const size_t digits = take(&text, "[") ? count_leading(text, isxdigit) : 0;
    return digits != 0 && digits <= HASH_DIGITS && bytes_start_with(after(text, digits), "]::")
               ? digits + 2
               : 0;
}

static void drop_hashes(Bytes rest, Buffer *path) {
    while (rest.size != 0 && !(bytes_start_with(rest, "::") && is_legacy_hash(after(rest, 2)))) {
        buffer_append_byte(path, rest.data[0]);
        rest = after(rest, 1);
        rest = after(rest, crate_hash_size(rest));
    }
}

Bytes rust_path(Arena *arena, Bytes name) {
    Buffer path = {.arena = arena};
    Bytes rest = name;
    if (take(&rest, "_ZN")) {
        return read_legacy(rest, &path) ? buffer_bytes(&path) : name;
    }
    if (take(&rest, "_R")) {
        return read_v0(rest, &path) ? buffer_bytes(&path) : name;
    }
    drop_hashes(name, &path);
    return buffer_bytes(&path);
}
