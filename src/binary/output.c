#include "binary/output.h"

#include "binary/encode.h"
#include "binary/format.h"
#include "wasm/limits.h"

static void number_space(const Module *module, Space space, Arena *arena, Numbering *numbering) {
    const uint32_t count = module_entity_count(module, space);
    IndexVector *const ids = &numbering->ids[space];
    VECTOR_RESERVE(arena, *ids, count + 1);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == space && !module_entity(module, space, import->id)->removed) {
            ids->items[ids->count++] = import->id;
        }
    }
    numbering->import_counts[space] = ids->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = module_id_at(module, space, i);
        const Entity *const entity = module_entity(module, space, id);
        if (!entity->imported && !entity->removed) {
            ids->items[ids->count++] = id;
        }
    }

    uint32_t *const indices = ARENA_ONES(arena, uint32_t, count);
    for (uint32_t index = 0; index < ids->count; index++) {
        indices[ids->items[index]] = index;
    }
    numbering->indices.spaces[space] = indices;
}

Numbering numbering_make(const Module *module, Arena *arena) {
    Numbering numbering = {0};
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        number_space(module, space, arena, &numbering);
    }
    return numbering;
}

// Most of the time of a large copy goes to touching fresh pages, which the workers can share.
enum { COPY_CHUNK_SIZE = 256 * 1024 };

typedef struct Copy {
    uint8_t *destination;
    Bytes source;
} Copy;

static void copy_chunk(void *state, Worker *worker, uint32_t chunk) {
    (void)worker;
    const Copy *const copy = state;
    const size_t start = (size_t)chunk * COPY_CHUNK_SIZE;
    const size_t left = copy->source.size - start;
    memcpy(copy->destination + start, copy->source.data + start,
           left < COPY_CHUNK_SIZE ? left : COPY_CHUNK_SIZE);
}

void output_bytes(Output *output, Bytes bytes) {
    if (output->data != NULL && bytes.size > COPY_CHUNK_SIZE) {
        context_run(output->module->context, (uint32_t)((bytes.size - 1) / COPY_CHUNK_SIZE + 1),
                    NULL, copy_chunk, &(Copy){output->data + output->size, bytes});
    } else if (output->data != NULL && bytes.size != 0) {
        memcpy(output->data + output->size, bytes.data, bytes.size);
    }
    output->size += bytes.size;
}

void output_sized_bytes(Output *output, Bytes bytes) {
    output_unsigned(output, bytes.size);
    output_bytes(output, bytes);
}

void output_index(Output *output, Space space, uint32_t id) {
    output_unsigned(output, output->numbering.indices.spaces[space][id]);
}

void output_signed_type_index(Output *output, TypeId id) {
    uint8_t bytes[MAX_LEB128_SIZE];
    const uint32_t index = output->numbering.indices.spaces[SPACE_TYPE][id];
    output_bytes(output, (Bytes){bytes, (size_t)(put_signed(bytes, index) - bytes)});
}

void output_value_type(Output *output, ValueType type) {
    const uint8_t first = type_first_byte(type);
    output_byte(output, first);
    if (type_is_exact(type)) {
        output_byte(output, BYTE_EXACT);
        output_index(output, SPACE_TYPE, type_heap(type));
    } else if (type_names_id(type)) {
        output_signed_type_index(output, type_heap(type));
    } else if (first == BYTE_NON_NULL) {
        output_byte(output, heap_byte(type_heap(type)));
    }
}

void output_code(Output *output, const Code *code) {
    if (output->data != NULL) {
        code_patch(code, &output->numbering.indices, output->data + output->size, NULL);
    }
    output->size += code_patched_size(code, &output->numbering.indices);
}

OutputPart output_open(Output *output, uint32_t id) {
    output_byte(output, id);
    const uint32_t number = output->part_count++;
    if (output->data == NULL) {
        VECTOR_PUSH(output->arena, output->part_sizes, 0);
    } else {
        output_unsigned(output, output->part_sizes.items[number]);
    }
    return (OutputPart){number, output->size};
}

void output_close(Output *output, OutputPart part) {
    if (output->data != NULL) {
        return;
    }
    const size_t size = output->size - part.start;
    output->part_sizes.items[part.number] = (uint32_t)size;
    output->size += unsigned_size(size);
    output_check_size(output, output->size);
}

void output_check_size(const Output *output, size_t size) {
    if (size > MAX_MODULE_SIZE) {
        fail(output->arena->failure, "the output would be past the limit of %d bytes",
             MAX_MODULE_SIZE);
    }
}
