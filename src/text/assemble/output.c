#include "text/assemble/output.h"

void output_string(Output *output, Bytes bytes) {
    output_unsigned(output, bytes.size);
    buffer_append(&output->code.buffer, bytes);
}

void output_origin(Output *output, size_t text) {
    VECTOR_PUSH(output->code.buffer.arena, output->origins,
                (TextOrigin){output_size(output), text});
}

void output_truncate(Output *output, size_t size) {
    output->code.buffer.size = size;
    for (uint32_t i = output->origins.count; i > 0 && output->origins.items[i - 1].byte > size;
         i--) {
        output->origins.items[i - 1].byte = size;
    }
}

void output_append(Output *output, const Output *part) {
    for (uint32_t i = 0; i < part->origins.count; i++) {
        TextOrigin origin = part->origins.items[i];
        origin.byte += output_size(output);
        VECTOR_PUSH(output->code.buffer.arena, output->origins, origin);
    }
    buffer_append(&output->code.buffer, buffer_bytes(&part->code.buffer));
}

void output_vector(Output *output, const Output *items) {
    output_unsigned(output, items->count);
    output_append(output, items);
}

void output_sized(Output *output, const Output *part) {
    output_unsigned(output, output_size(part));
    output_append(output, part);
}

void output_section(Output *output, uint8_t id, const Output *items) {
    if (items->count == 0) {
        return;
    }
    if (items->origins.count != 0) {
        output_origin(output, items->origins.items[0].text);
    }
    output_byte(output, id);
    output_unsigned(output, unsigned_size(items->count) + output_size(items));
    output_vector(output, items);
}

void output_name(Output *map, uint32_t index, Bytes name) {
    if (name.data != NULL) {
        map->count++;
        output_unsigned(map, index);
        output_string(map, name);
    }
}

void output_inner_map(Output *map, uint32_t index, const Output *items) {
    if (items->count != 0) {
        map->count++;
        output_unsigned(map, index);
        output_vector(map, items);
    }
}

const Output *output_keep(const Output *output, Arena *arena) {
    static const Output empty;
    if (output_size(output) == 0) {
        return &empty;
    }
    Output *const copy = ARENA_ZEROS(arena, Output, 1);
    copy->code.buffer.data = arena_copy(arena, output->code.buffer.data, output_size(output));
    copy->code.buffer.size = output_size(output);
    copy->count = output->count;
    copy->origins.items =
        ARENA_COPY(arena, TextOrigin, output->origins.items, output->origins.count);
    copy->origins.count = output->origins.count;
    return copy;
}
