#include "link/manifest.h"

#include "link/labels.h"
#include "text/characters.h"

// Passes over the line's end too, which is LF, CRLF or CR.
static Bytes take_line(Bytes text, size_t *offset) {
    const size_t start = *offset;
    size_t end = start;
    while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r') {
        end++;
    }
    *offset = end + 1 + bytes_start_with((Bytes){text.data + end, text.size - end}, "\r\n");
    return bytes_trim((Bytes){text.data + start, end - start});
}

// It becomes part of a path and of an import's name.
static bool can_name_module(Bytes name) {
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] < ' ') {
            return false;
        }
    }
    return name.size != 0 && bytes_are_utf8(name);
}

static Bytes read_heading(Bytes line, size_t offset, NameSet *seen, Failure *failure) {
    const Bytes name =
        bytes_trim((Bytes){line.data, line.size - (line.data[line.size - 1] == ':')});
    if (!can_name_module(name)) {
        fail_at(failure, offset, "a section must start with the name of a module, in UTF-8");
    }
    if (!name_set_add(seen, name)) {
        fail_at(failure, offset, "the module '%.*s' already has a section", PRINTF_BYTES(name));
    }
    return name;
}

Manifest manifest_read(Bytes text, Arena *arena) {
    if (bytes_start_with(text, "\xFF\xFE") || bytes_start_with(text, "\xFE\xFF")) {
        fail(arena->failure, "the manifest is in UTF-16: save it as UTF-8");
    }
    Manifest manifest = {0};
    NameSet seen = name_set_make(arena, (Names){0});
    bool is_in_section = false;
    for (size_t offset = byte_order_mark_size(text); offset < text.size;) {
        const Bytes line = take_line(text, &offset);
        if (line.size != 0 && is_in_section) {
            VECTOR_PUSH(arena, VECTOR_LAST(manifest).functions, line);
        } else if (line.size != 0) {
            const Bytes name =
                read_heading(line, (size_t)(line.data - text.data), &seen, arena->failure);
            VECTOR_PUSH(arena, manifest, (ManifestSection){.module = name});
        }
        is_in_section = line.size != 0;
    }
    return manifest;
}

Bytes manifest_write(Manifest manifest, Arena *arena) {
    Buffer text = {.arena = arena};
    for (uint32_t i = 0; i < manifest.count; i++) {
        const ManifestSection section = manifest.items[i];
        const Bytes name = section.module;
        if (!can_name_module(name) || bytes_trim(name).size != name.size) {
            fail(arena->failure, "a manifest cannot name the module '%.*s'", PRINTF_BYTES(name));
        }
        buffer_append(&text, name);
        buffer_append(&text, bytes_of(name.data[name.size - 1] == ':' ? ":\n" : "\n"));
        for (uint32_t j = 0; j < section.functions.count; j++) {
            label_append(&text, section.functions.items[j]);
            buffer_append_byte(&text, '\n');
        }
        buffer_append_byte(&text, '\n');
    }
    return buffer_bytes(&text);
}
