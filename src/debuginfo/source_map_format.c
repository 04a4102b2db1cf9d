// Source maps as files: JSON, with the mappings as differences in base 64.
#include <ctype.h>
#include <stdlib.h>

#include "debuginfo/source_map.h"
#include "support/json_string.h"
#include "support/sort.h"
#include "json/json.h"

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum { DIGIT_BITS = 5, MORE_DIGITS = 1 << DIGIT_BITS, MOST_DIGITS = 7, NO_DIGIT = 0xFF };

typedef enum Field {
    FIELD_OFFSET,
    FIELD_SOURCE,
    FIELD_LINE,
    FIELD_COLUMN,
    FIELD_NAME,
    FIELD_COUNT
} Field;

// Reading

typedef struct Decoder {
    Bytes text; // What is left of the mappings.
    Failure *failure;
    size_t place; // Of the segment in the file. If escapes precede it, it is a little further.
    uint8_t values[UINT8_MAX + 1];
    int64_t fields[FIELD_COUNT];
} Decoder;

_Noreturn static void fail_in_segment(const Decoder *decoder, const char *complaint) {
    fail_at(decoder->failure, decoder->place, "a segment of \"mappings\" %s", complaint);
}

static bool is_separator(uint8_t character) {
    return character == ',' || character == ';';
}

// Returns how many fields the segment has, and adds them to the sums.
static uint32_t decode_fields(Decoder *decoder, size_t *size) {
    uint32_t count = 0;
    uint64_t bits = 0;
    uint32_t digits = 0;
    for (; *size < decoder->text.size && !is_separator(decoder->text.data[*size]); ++*size) {
        const uint8_t digit = decoder->values[decoder->text.data[*size]];
        if (digit == NO_DIGIT) {
            fail_in_segment(decoder, "has a character that is not base 64");
        }
        if (digits == MOST_DIGITS || count == FIELD_COUNT) {
            fail_in_segment(decoder, "is too long");
        }
        bits |= (uint64_t)(digit % MORE_DIGITS) << (DIGIT_BITS * digits++);
        if (digit < MORE_DIGITS) {
            decoder->fields[count++] +=
                (bits & 1) != 0 ? -(int64_t)(bits >> 1) : (int64_t)(bits >> 1);
            bits = digits = 0;
        }
    }
    if (digits != 0 || (count > FIELD_SOURCE && count < FIELD_NAME)) {
        fail_in_segment(decoder, "is cut short");
    }
    return count;
}

static Mapping checked_mapping(const Decoder *decoder, const SourceMap *map, uint32_t count) {
    const int64_t *const fields = decoder->fields;
    // Producers turn DWARF's line 0 and column 0, which mean none, into -1.
    if ((uint64_t)(fields[FIELD_OFFSET] | (fields[FIELD_LINE] + 1) | (fields[FIELD_COLUMN] + 1)) >
        INT32_MAX) {
        fail_in_segment(decoder, "has an offset, a line or a column out of range");
    }
    if (count > FIELD_SOURCE && (uint64_t)fields[FIELD_SOURCE] >= map->sources.count) {
        fail_in_segment(decoder, "refers to an entry that \"sources\" does not have");
    }
    if (count > FIELD_NAME && (uint64_t)fields[FIELD_NAME] >= map->names.count) {
        fail_in_segment(decoder, "refers to an entry that \"names\" does not have");
    }
    const SourcePlace place = {(uint32_t)fields[FIELD_SOURCE], (uint32_t)fields[FIELD_LINE],
                               fields[FIELD_COLUMN] < 0 ? 0 : (uint32_t)fields[FIELD_COLUMN],
                               count > FIELD_NAME ? (uint32_t)fields[FIELD_NAME] : NO_INDEX};
    return (Mapping){(uint32_t)fields[FIELD_OFFSET],
                     count > FIELD_SOURCE && fields[FIELD_LINE] >= 0 ? place : NOWHERE};
}

static void sort_mappings(SourceMap *map, Arena *scratch) {
    const uint32_t count = map->mappings.count;
    const Mapping *const unsorted = ARENA_COPY(scratch, Mapping, map->mappings.items, count);
    SortKey *const keys = ARENA_ARRAY(scratch, SortKey, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key(unsorted[i].offset, i);
    }
    sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++) {
        map->mappings.items[i] = unsorted[sort_key_id(keys[i])];
    }
}

static void read_mappings(SourceMap *map, Reader reader, Arena *scratch) {
    Decoder decoder = {.failure = reader.failure, .place = reader_offset(&reader) + 1};
    decoder.text = json_read_string(&reader, scratch);
    memset(decoder.values, NO_DIGIT, sizeof decoder.values);
    for (uint8_t digit = 0; DIGITS[digit] != '\0'; digit++) {
        decoder.values[(uint8_t)DIGITS[digit]] = digit;
    }
    VECTOR_RESERVE(scratch, map->mappings, decoder.text.size / 5);
    bool is_sorted = true;
    for (bool is_first_line = true; decoder.text.size != 0;) {
        size_t size = 0;
        const int64_t previous = decoder.fields[FIELD_OFFSET];
        const uint32_t count = decode_fields(&decoder, &size);
        if (count != 0 && !is_first_line) {
            fail_in_segment(&decoder, "is on a second line, so this is not the map of a module");
        }
        if (count != 0) {
            VECTOR_PUSH(scratch, map->mappings, checked_mapping(&decoder, map, count));
        }
        is_sorted &= previous <= decoder.fields[FIELD_OFFSET];
        if (size < decoder.text.size) {
            is_first_line &= decoder.text.data[size++] == ',';
        }
        decoder.text = (Bytes){decoder.text.data + size, decoder.text.size - size};
        decoder.place += size;
    }
    if (!is_sorted) {
        sort_mappings(map, scratch);
    }
}

// An entry of `sources` may be null.
static SourceStrings read_strings(Reader *reader, Arena *arena, Arena *scratch) {
    SourceStrings strings = {0};
    json_expect(reader, '[');
    while (json_has_item(reader, ']', strings.count)) {
        Bytes text = {0};
        if (!reader_at_end(reader) && *reader->next == 'n') {
            json_skip_value(reader, scratch);
        } else {
            text = json_read_string(reader, scratch);
        }
        VECTOR_PUSH(arena, strings, (Bytes){arena_copy(arena, text.data, text.size), text.size});
    }
    return strings;
}

// Returns whether it is the version.
static bool read_member(SourceMap *map, Bytes key, Reader *reader, Arena *arena, Arena *scratch) {
    const uint8_t *const value = reader->next;
    if (bytes_is(key, "sections")) {
        READER_FAIL(reader, value, "a source map with \"sections\" is not supported");
    }
    if (bytes_is(key, "sources") || bytes_is(key, "names")) {
        *(bytes_is(key, "names") ? &map->names : &map->sources) =
            read_strings(reader, arena, scratch);
        return false;
    }
    json_skip_value(reader, scratch);
    if (bytes_is(key, "version") &&
        !bytes_is((Bytes){value, (size_t)(reader->next - value)}, "3")) {
        READER_FAIL(reader, value, "the version of a source map must be 3");
    }
    return bytes_is(key, "version");
}

SourceMap *source_map_read(Bytes text, Arena *arena, Arena *scratch) {
    Reader reader = json_open(text, "source map", arena->failure);
    SourceMap *const map = ARENA_ZEROS(arena, SourceMap, 1);
    Buffer members = {.arena = arena};
    Reader mappings = {0};
    bool has_version = false;
    json_expect(&reader, '{');
    do {
        json_skip_space(&reader);
        const uint8_t *const start = reader.next;
        const Bytes key = json_read_string(&reader, scratch);
        json_expect(&reader, ':');
        json_skip_space(&reader);
        const Reader value = reader;
        has_version |= read_member(map, key, &reader, arena, scratch);
        if (bytes_is(key, "mappings")) {
            mappings = value;
        } else {
            buffer_append(&members, (Bytes){start, (size_t)(reader.next - start)});
            buffer_append_byte(&members, ',');
        }
    } while (json_take(&reader, ','));
    json_expect(&reader, '}');
    json_close(&reader, "source map");
    if (!has_version || mappings.next == NULL) {
        fail(arena->failure, "the source map has no \"%s\"", has_version ? "mappings" : "version");
    }
    map->members = buffer_bytes(&members);
    read_mappings(map, mappings, scratch);
    return map;
}

// Writing

static void write_strings(Buffer *output, const char *key, SourceStrings strings) {
    buffer_printf(output, "\"%s\":[", key);
    for (uint32_t i = 0; i < strings.count; i++) {
        buffer_append(output, bytes_of(i != 0 ? "," : ""));
        buffer_append_json_string(output, strings.items[i]);
    }
    buffer_printf(output, "],");
}

static void write_plain_members(Buffer *output, const SourceMap *map) {
    buffer_printf(output, "\"version\":3,");
    write_strings(output, "sources", map->sources);
    write_strings(output, "names", map->names);
}

static uint8_t *put_difference(uint8_t *next, uint32_t from, uint32_t to) {
    uint64_t bits = to >= from ? (uint64_t)(to - from) << 1 : (uint64_t)(from - to) << 1 | 1;
    for (; bits >= MORE_DIGITS; bits >>= DIGIT_BITS) {
        *next++ = (uint8_t)DIGITS[bits % MORE_DIGITS + MORE_DIGITS];
    }
    *next = (uint8_t)DIGITS[bits];
    return next + 1;
}

Bytes source_map_write(const SourceMap *map, Arena *arena) {
    static const SourceMap empty;
    map = map != NULL ? map : &empty;
    Buffer output = {.arena = arena};
    buffer_reserve(&output, map->members.size + (size_t)7 * map->mappings.count);
    buffer_append_byte(&output, '{');
    buffer_append(&output, map->members);
    if (map->members.size == 0) {
        write_plain_members(&output, map);
    }
    buffer_printf(&output, "\"mappings\":\"");
    uint32_t last[FIELD_COUNT] = {0};
    for (uint32_t i = 0; i < map->mappings.count; i++) {
        const SourcePlace place = map->mappings.items[i].place;
        const uint32_t fields[FIELD_COUNT] = {map->mappings.items[i].offset, place.source,
                                              place.line, place.column, place.name};
        uint8_t *next = buffer_reserve(&output, 1 + FIELD_COUNT * MOST_DIGITS);
        *next = ',';
        next += i != 0;
        for (Field field = 0; field < FIELD_COUNT && fields[field] != NO_INDEX; field++) {
            next = put_difference(next, last[field], fields[field]);
            last[field] = fields[field];
        }
        output.size = (size_t)(next - output.data);
    }
    buffer_printf(&output, "\"}");
    return buffer_bytes(&output);
}

// Joining

// What the members say of each source. The texts are JSON, between commas.
typedef struct SourceDetails {
    Buffer contents;
    Buffer ignored;
    bool has_contents;
} SourceDetails;

// The value of a member that was read; `next` is NULL if the map has none that starts so.
static Reader find_member(const SourceMap *map, const char *key, uint8_t opening, Arena *arena) {
    const Bytes members = map->members.size != 0 ? map->members : bytes_of("");
    for (Reader reader = reader_make(members, arena->failure); !reader_at_end(&reader);) {
        const bool is_wanted = bytes_is(json_read_string(&reader, arena), key);
        json_expect(&reader, ':');
        json_skip_space(&reader);
        if (is_wanted && *reader.next == opening) {
            return reader;
        }
        json_skip_value(&reader, arena);
        json_expect(&reader, ',');
    }
    return (Reader){0};
}

// The items of an array that is a member, as they were written.
static SourceStrings find_items(const SourceMap *map, const char *key, Arena *arena) {
    SourceStrings items = {0};
    Reader reader = find_member(map, key, '[', arena);
    if (reader.next == NULL) {
        return items;
    }
    for (json_expect(&reader, '['); !json_take(&reader, ']'); json_take(&reader, ',')) {
        json_skip_space(&reader);
        const uint8_t *const start = reader.next;
        json_skip_value(&reader, arena);
        VECTOR_PUSH(arena, items, (Bytes){start, (size_t)(reader.next - start)});
    }
    return items;
}

static void join_details(SourceDetails *details, const SourceMap *map, uint32_t first,
                         Arena *arena) {
    const SourceStrings contents = find_items(map, "sourcesContent", arena);
    details->has_contents |= contents.count != 0;
    for (uint32_t i = 0; i < map->sources.count; i++) {
        buffer_append(&details->contents, bytes_of(first + i != 0 ? "," : ""));
        buffer_append(&details->contents,
                      i < contents.count ? contents.items[i] : bytes_of("null"));
    }
    const SourceStrings ignored = find_items(map, "ignoreList", arena);
    for (uint32_t i = 0; i < ignored.count; i++) {
        // A comma or a bracket follows each.
        const unsigned long index = strtoul((const char *)ignored.items[i].data, NULL, 10);
        if (isdigit(*ignored.items[i].data) && index < map->sources.count) {
            buffer_printf(&details->ignored, "%s%lu", details->ignored.size != 0 ? "," : "",
                          first + index);
        }
    }
}

// Each map may have its own `sourceRoot`, so that goes into the sources.
static void join_sources(SourceMap *joined, const SourceMap *map, Arena *arena) {
    Reader member = find_member(map, "sourceRoot", '"', arena);
    const Bytes root = member.next != NULL ? json_read_string(&member, arena) : (Bytes){0};
    for (uint32_t i = 0; i < map->sources.count; i++) {
        Buffer path = {.arena = arena};
        buffer_append(&path, root);
        buffer_append(&path,
                      bytes_of(root.size != 0 && root.data[root.size - 1] != '/' ? "/" : ""));
        buffer_append(&path, map->sources.items[i]);
        VECTOR_PUSH(arena, joined->sources, buffer_bytes(&path));
    }
}

static void join_mappings(SourceMap *joined, const SourceMap *map, Origin offset, Arena *arena) {
    VECTOR_RESERVE(arena, joined->mappings, map->mappings.count);
    for (uint32_t i = 0; i < map->mappings.count; i++) {
        SourcePlace place = map->mappings.items[i].place;
        place.source += place.source != NO_INDEX ? joined->sources.count : 0;
        place.name += place.name != NO_INDEX ? joined->names.count : 0;
        source_map_add(joined, offset + map->mappings.items[i].offset, place, arena);
    }
}

static void write_array(Buffer *output, const char *key, const Buffer *items) {
    buffer_printf(output, "\"%s\":[", key);
    buffer_append(output, buffer_bytes(items));
    buffer_printf(output, "],");
}

const SourceMap *source_maps_join(const SourceMap *const *maps, const Origin *offsets,
                                  uint32_t count, Arena *arena) {
    SourceMap *joined = NULL;
    SourceDetails details = {.contents.arena = arena, .ignored.arena = arena};
    for (uint32_t i = 0; i < count; i++) {
        if (maps[i] != NULL) {
            joined = joined != NULL ? joined : ARENA_ZEROS(arena, SourceMap, 1);
            join_mappings(joined, maps[i], offsets[i], arena);
            join_details(&details, maps[i], joined->sources.count, arena);
            join_sources(joined, maps[i], arena);
            for (uint32_t name = 0; name < maps[i]->names.count; name++) {
                VECTOR_PUSH(arena, joined->names, maps[i]->names.items[name]);
            }
        }
    }
    if (joined == NULL) {
        return NULL;
    }
    Buffer members = {.arena = arena};
    write_plain_members(&members, joined);
    if (details.has_contents) {
        write_array(&members, "sourcesContent", &details.contents);
    }
    if (details.ignored.size != 0) {
        write_array(&members, "ignoreList", &details.ignored);
    }
    joined->members = buffer_bytes(&members);
    return joined;
}
