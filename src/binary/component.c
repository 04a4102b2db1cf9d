#include "binary/component.h"

#include "binary/encode.h"
#include "binary/format.h"
#include "binary/reader.h"

// After the magic come the version and the layer, in two bytes each.
#define COMPONENT_HEADER "\0asm\x0D\0\1\0"
enum { LAYER_OFFSET = 6 };

enum { PART_CUSTOM = 0, PART_MODULE = 1, PART_COMPONENT = 4, PART_LAST = 12 };

bool component_is_likely(Bytes input) {
    return input.size >= MODULE_HEADER_SIZE &&
           memcmp(input.data, COMPONENT_HEADER, MAGIC_SIZE) == 0 && input.data[LAYER_OFFSET] == 1 &&
           input.data[LAYER_OFFSET + 1] == 0;
}

static const uint8_t *end_of(Bytes bytes) {
    return bytes.data + bytes.size;
}

// Reading

static void read_header(Reader *reader) {
    const Bytes header = read_bytes(reader, MODULE_HEADER_SIZE);
    if (!component_is_likely(header)) {
        READER_FAIL(reader, header.data, "a component section must hold a component");
    }
    if (memcmp(header.data, COMPONENT_HEADER, MODULE_HEADER_SIZE) != 0) {
        READER_FAIL(reader, header.data + MAGIC_SIZE, "unknown component version: it is not 13");
    }
}

// Leaves the reader in front of the section's contents.
static ComponentPart read_frame(Reader *reader, uint32_t parent, uint8_t *id) {
    const uint8_t *const start = reader->next;
    *id = read_byte(reader);
    if (*id > PART_LAST) {
        READER_FAIL(reader, start, "malformed section id %u in a component", *id);
    }
    const Bytes contents = read_sized_bytes(reader);
    reader->next = contents.data;
    const Bytes size_field = {start + 1, (size_t)(contents.data - start) - 1};
    return (ComponentPart){size_field, contents, parent, *id == PART_MODULE, contents};
}

Component component_read(Bytes input, Arena *arena) {
    Component component = {.input = input};
    Reader reader = reader_make(input, arena->failure);
    read_header(&reader);
    uint32_t parent = NO_INDEX;
    while (reader.next != end_of(input)) {
        while (parent != NO_INDEX &&
               reader.next == end_of(component.parts.items[parent].contents)) {
            parent = component.parts.items[parent].parent;
        }
        reader.end = end_of(parent != NO_INDEX ? component.parts.items[parent].contents : input);
        uint8_t id;
        const ComponentPart part = read_frame(&reader, parent, &id);
        reader.end = end_of(part.contents);
        if (id == PART_MODULE || id == PART_COMPONENT) {
            VECTOR_PUSH(arena, component.parts, part);
        }
        if (id == PART_COMPONENT) {
            read_header(&reader);
            parent = component.parts.count - 1;
            continue;
        }
        if (id == PART_CUSTOM) {
            read_name(&reader);
        }
        reader.next = reader.end;
    }
    return component;
}

// Writing

// The new size of each part's contents, and last that of the whole. Parts follow their parents.
static size_t *measure(const Component *component, Arena *arena) {
    const uint32_t count = component->parts.count;
    size_t *const sizes = ARENA_ARRAY(arena, size_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        sizes[i] = component->parts.items[i].replacement.size;
    }
    sizes[count] = component->input.size;
    for (uint32_t i = count; i-- > 0;) {
        const ComponentPart *const part = &component->parts.items[i];
        if (sizes[i] != part->contents.size) {
            sizes[part->parent != NO_INDEX ? part->parent : count] +=
                unsigned_size(sizes[i]) + sizes[i] - part->size_field.size - part->contents.size;
        }
    }
    return sizes;
}

Bytes component_write(const Component *component, Arena *arena) {
    const size_t *const sizes = measure(component, arena);
    Buffer output = {.arena = arena};
    buffer_reserve(&output, sizes[component->parts.count] + MAX_LEB128_SIZE);
    const uint8_t *next = component->input.data;
    for (uint32_t i = 0; i < component->parts.count; i++) {
        const ComponentPart *const part = &component->parts.items[i];
        buffer_append(&output, (Bytes){next, (size_t)(part->size_field.data - next)});
        if (sizes[i] == part->contents.size) {
            buffer_append(&output, part->size_field);
        } else {
            write_unsigned(&output, sizes[i]);
        }
        next = part->contents.data;
        if (part->is_module) {
            buffer_append(&output, part->replacement);
            next = end_of(part->contents);
        }
    }
    buffer_append(&output, (Bytes){next, (size_t)(end_of(component->input) - next)});
    return buffer_bytes(&output);
}
