#include "support/name_list.h"

#include <ctype.h>

#include "support/pattern.h"

typedef struct ListReader {
    Arena *arena;
    Names known;
    NameSet known_set; // Made on demand: a plain list has no need of it.
    Names entries;
} ListReader;

static bool is_known(ListReader *reader, Bytes name) {
    if (reader->known_set.table.slots == NULL) {
        reader->known_set = name_set_make(reader->arena, reader->known);
    }
    return name_set_has(&reader->known_set, name);
}

static Bytes slice(Bytes text, size_t start, size_t end) {
    return (Bytes){text.data + start, end - start};
}

// An empty text for NULL.
static const char *after_byte_order_mark(const char *text) {
    static const char MARK[] = "\xEF\xBB\xBF";
    if (text == NULL) {
        return "";
    }
    return bytes_start_with(bytes_of(text), MARK) ? text + strlen(MARK) : text;
}

// Without blank lines, but not trimmed.
static Names split_lines(Arena *arena, const char *text) {
    Names lines = {0};
    text = after_byte_order_mark(text);
    while (*text != '\0') {
        const Bytes line = {(const uint8_t *)text, strcspn(text, "\r\n")};
        if (bytes_trim(line).size != 0) {
            VECTOR_PUSH(arena, lines, line);
        }
        text += line.size + (text[line.size] != '\0');
    }
    return lines;
}

static bool ends_with_word(Bytes text, const char *word) {
    if (text.size < strlen(word)) {
        return false;
    }
    const size_t start = text.size - strlen(word);
    return bytes_is(slice(text, start, text.size), word) &&
           (start == 0 || (!isalnum(text.data[start - 1]) && text.data[start - 1] != '_'));
}

// How many bytes from `at` on spell a C++ operator that would pass for brackets or a separator.
static size_t operator_size(Bytes text, size_t at) {
    static const char *const SYMBOLS[] = {"<=>", "<<", ">>", "<", ">"};
    const Bytes rest = slice(text, at, text.size);
    if (bytes_start_with(rest, "->")) {
        return 2;
    }
    if (!ends_with_word(slice(text, 0, at), "operator")) {
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(SYMBOLS); i++) {
        if (bytes_start_with(rest, SYMBOLS[i])) {
            return strlen(SYMBOLS[i]);
        }
    }
    return bytes_start_with(rest, ",(") || bytes_start_with(rest, ",<") ||
           bytes_start_with(rest, ",*");
}

// The size of the first entry in `text`, or SIZE_MAX if its brackets do not balance.
static size_t measure_entry(ListReader *reader, Bytes text) {
    int64_t depth = 0;
    bool is_past_comma = false;
    for (size_t i = 0; i < text.size; i++) {
        const size_t skipped = operator_size(text, i);
        if (skipped != 0) {
            i += skipped - 1;
        } else if (text.data[i] != ',') {
            depth +=
                (strchr("(<[{", text.data[i]) != NULL) - (strchr(")>]}", text.data[i]) != NULL);
        } else if (depth == 0 ||
                   (!is_past_comma && is_known(reader, bytes_trim(slice(text, 0, i))))) {
            return i;
        } else {
            is_past_comma = true;
        }
    }
    return depth == 0 || is_known(reader, bytes_trim(text)) ? text.size : SIZE_MAX;
}

static void add_entry(ListReader *reader, Bytes text) {
    const Bytes entry = bytes_trim(text);
    const bool owns_spaces =
        entry.size != text.size && is_known(reader, text) && !is_known(reader, entry);
    if (entry.size != 0) {
        VECTOR_PUSH(reader->arena, reader->entries, owns_spaces ? text : entry);
    }
}

static bool has_comma(Bytes line) {
    return memchr(line.data, ',', line.size) != NULL;
}

// Returns false, and adds nothing, if the brackets do not balance.
static bool add_line(ListReader *reader, Bytes line) {
    if (has_comma(line) && is_known(reader, bytes_trim(line))) {
        add_entry(reader, line);
        return true;
    }
    const uint32_t count = reader->entries.count;
    for (size_t start = 0; start < line.size;) {
        const size_t size = measure_entry(reader, slice(line, start, line.size));
        if (size == SIZE_MAX) {
            reader->entries.count = count;
            return false;
        }
        add_entry(reader, slice(line, start, start + size));
        start += size + 1;
    }
    return true;
}

// Tries each line that has a comma as one pattern.
static const PatternSet *match_whole_lines(const ListReader *reader, Names lines) {
    Names patterns = {0};
    for (uint32_t i = 0; i < lines.count; i++) {
        if (has_comma(lines.items[i]) && pattern_has_wildcard(lines.items[i])) {
            VECTOR_PUSH(reader->arena, patterns, bytes_trim(lines.items[i]));
        }
    }
    PatternSet *const set = pattern_set_make(reader->arena, patterns);
    for (uint32_t i = 0; patterns.count != 0 && i < reader->known.count; i++) {
        pattern_set_match(set, reader->known.items[i]);
    }
    return set;
}

static void add_lines(ListReader *reader, Names lines) {
    const PatternSet *const whole = match_whole_lines(reader, lines);
    for (uint32_t i = 0; i < lines.count; i++) {
        const Bytes line = lines.items[i];
        if (!has_comma(line) || pattern_set_has_matched(whole, bytes_trim(line)) ||
            !add_line(reader, line)) {
            add_entry(reader, line);
        }
    }
}

Names name_list_read(Arena *arena, const char *option, const char *text, Names known) {
    ListReader reader = {.arena = arena, .known = known};
    const Names lines = split_lines(arena, text);
    if (lines.count != 1) {
        add_lines(&reader, lines);
    } else if (!add_line(&reader, lines.items[0])) {
        fail(arena->failure,
             "the list of %s has unbalanced brackets; "
             "put each name on a line of its own if they are meant",
             option);
    }
    return reader.entries;
}

Names name_list_read_lines(Arena *arena, const char *text, Names known) {
    ListReader reader = {.arena = arena, .known = known};
    add_lines(&reader, split_lines(arena, text));
    return reader.entries;
}

bool name_list_is_empty(const char *text) {
    return bytes_trim(bytes_of(after_byte_order_mark(text))).size == 0;
}
