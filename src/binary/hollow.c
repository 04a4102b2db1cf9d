#include "binary/hollow.h"

#include "binary/encode.h"
#include "binary/reader.h"

enum { LEAST_DATA_SIZE = 512 * 1024, PIECE_SIZE = 128 * 1024 };

bool hollow_is_worthwhile(const Module *module) {
    size_t size = 0;
    for (DataId id = 0; size < LEAST_DATA_SIZE && id < module->data.count; id++) {
        size += module->data.items[id].entity.removed ? 0 : module->data.items[id].bytes.size;
    }
    return size >= LEAST_DATA_SIZE;
}

static Bytes contents_of(const Hollow *hollow, Hole hole) {
    return hollow->module->data.items[hole.segment].bytes;
}

// The data section's contents, as they were written.
static Bytes hollow_section(const Hollow *hollow, Bytes written) {
    Reader reader = reader_make(written, hollow->module->arena->failure);
    reader.next += hollow->section + 1;
    return read_sized_bytes(&reader);
}

static size_t filled_section_size(const Hollow *hollow, Bytes section) {
    size_t total = section.size - hollow->holes.count;
    for (uint32_t i = 0; i < hollow->holes.count; i++) {
        const size_t size = contents_of(hollow, hollow->holes.items[i]).size;
        total += unsigned_size(size) + size;
    }
    return total;
}

void hollow_measure(Hollow *hollow, Bytes written) {
    const Bytes section = hollow_section(hollow, written);
    const size_t size = filled_section_size(hollow, section);
    hollow->missing = unsigned_size(size) + size - unsigned_size(section.size) - section.size;
}

// Gathers short pieces into long ones.
typedef struct Stream {
    Buffer waiting;
    void (*take)(void *state, Bytes piece);
    void *state;
} Stream;

static void stream_flush(Stream *stream) {
    if (stream->waiting.size != 0) {
        stream->take(stream->state, buffer_bytes(&stream->waiting));
        stream->waiting.size = 0;
    }
}

static void stream_add(Stream *stream, Bytes bytes) {
    if (stream->waiting.size + bytes.size > PIECE_SIZE) {
        stream_flush(stream);
    }
    if (bytes.size > PIECE_SIZE) {
        stream->take(stream->state, bytes);
    } else {
        buffer_append(&stream->waiting, bytes);
    }
}

void hollow_fill(const Hollow *hollow, Bytes written, void (*take)(void *state, Bytes piece),
                 void *state) {
    Arena *const arena = &context_main_worker(hollow->module->context)->temporary;
    const ArenaMark mark = arena_mark(arena);
    Stream stream = {{.arena = arena}, take, state};
    buffer_reserve(&stream.waiting, PIECE_SIZE + MAX_LEB128_SIZE);
    const Bytes section = hollow_section(hollow, written);
    stream_add(&stream, (Bytes){written.data, hollow->section + 1});
    write_unsigned(&stream.waiting, filled_section_size(hollow, section));
    size_t done = (size_t)(section.data - written.data);
    for (uint32_t i = 0; i < hollow->holes.count; i++) {
        const Hole hole = hollow->holes.items[i];
        stream_add(&stream, (Bytes){written.data + done, hole.offset - done});
        write_unsigned(&stream.waiting, contents_of(hollow, hole).size);
        stream_add(&stream, contents_of(hollow, hole));
        done = hole.offset + 1;
    }
    stream_add(&stream, (Bytes){written.data + done, written.size - done});
    stream_flush(&stream);
    arena_release(arena, mark);
}
