#include "passes/layout/memory/packing.h"

static size_t skip_zeros(Bytes bytes, size_t at) {
    for (uint64_t word; bytes.size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes.data + at, sizeof word);
        if (word != 0) {
            break;
        }
    }
    while (at < bytes.size && bytes.data[at] == 0) {
        at++;
    }
    return at;
}

// The first run of `gap` zeros after the nonzero byte `at`, or else the zeros at the end. It tests
// four bytes at a stride so short that every such run must contain one of these windows.
static Span find_gap(Bytes bytes, size_t at, size_t gap) {
    uint32_t window;
    const size_t stride = gap - sizeof window + 1;
    for (at += stride; at + sizeof window <= bytes.size; at += stride) {
        memcpy(&window, bytes.data + at, sizeof window);
        if (window != 0) {
            continue;
        }
        size_t start = at;
        while (bytes.data[start - 1] == 0) {
            start--;
        }
        at = skip_zeros(bytes, at);
        if (at - start >= gap) {
            return (Span){start, at};
        }
    }
    size_t start = bytes.size;
    while (bytes.data[start - 1] == 0) {
        start--;
    }
    return (Span){start, bytes.size};
}

void find_islands(Arena *arena, Bytes bytes, uint64_t base, size_t gap, Spans *islands) {
    for (size_t start = skip_zeros(bytes, 0); start < bytes.size;) {
        const Span zeros = find_gap(bytes, start, gap);
        VECTOR_PUSH(arena, *islands, (Span){base + start, base + zeros.start});
        start = (size_t)zeros.end;
    }
}

uint32_t data_segment_count(const Module *module) {
    uint32_t count = 0;
    for (DataId id = 0; id < module->data.count; id++) {
        count += !module->data.items[id].entity.removed;
    }
    return count;
}
