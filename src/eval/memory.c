#include "eval/memory.h"

// How much of a range lies in its first chunk.
static size_t first_piece(uint64_t address, uint64_t size) {
    const size_t room = MEMORY_CHUNK_SIZE - (size_t)(address % MEMORY_CHUNK_SIZE);
    return size < room ? (size_t)size : room;
}

static uint8_t *bytes_to_write(Store *store, MemoryInstance *memory, uint64_t address) {
    const uint64_t index = address / MEMORY_CHUNK_SIZE;
    if (index >= memory->chunks.count) {
        store_charge_bytes(store, (index + 1 - memory->chunks.count) * 2 * sizeof(Chunk *));
        while (index >= memory->chunks.count) {
            VECTOR_PUSH(store->arena, memory->chunks, NULL);
        }
    }
    Chunk **const chunk = &memory->chunks.items[index];
    if (*chunk == NULL) {
        store_charge_bytes(store, sizeof(Chunk));
        *chunk = ARENA_ZEROS(store->arena, Chunk, 1);
    }
    (*chunk)->has_changed = true;
    return &(*chunk)->bytes[address % MEMORY_CHUNK_SIZE];
}

void memory_check(Store *store, MemoryInstance *memory, uint64_t address, uint64_t size) {
    store_check_range(store, address, size, memory->size, "out of bounds memory access");
    const uint64_t index = address / MEMORY_CHUNK_SIZE;
    RecentChunk *const recent = &memory->recent[index % RECENT_CHUNKS];
    Chunk *const chunk = memory_chunk(memory, index);
    const bool is_far = chunk != NULL && chunk != recent->chunk;
    *recent = (RecentChunk){index, chunk};
    store_charge_steps(store, (is_far ? FAR_STEPS : GENERAL_STEPS) + size / 8);
}

void memory_read(const MemoryInstance *memory, uint64_t address, uint8_t *bytes, size_t size) {
    if (memory->backing != NULL) {
        memory->backing->read(memory->backing->state, memory->id, address, bytes, size);
        return;
    }
    for (size_t done = 0, piece = 0; done < size; done += piece) {
        const uint64_t next = address + done;
        const Chunk *const chunk = memory_chunk(memory, next / MEMORY_CHUNK_SIZE);
        piece = first_piece(next, size - done);
        if (chunk == NULL) {
            memset(bytes + done, 0, piece);
        } else {
            memcpy(bytes + done, &chunk->bytes[next % MEMORY_CHUNK_SIZE], piece);
        }
    }
}

static void write_in_bounds(Store *store, MemoryInstance *memory, uint64_t address, Bytes bytes) {
    if (memory->backing != NULL) {
        memory->backing->write(memory->backing->state, memory->id, address, bytes);
        return;
    }
    for (size_t done = 0, piece = 0; done < bytes.size; done += piece) {
        piece = first_piece(address + done, bytes.size - done);
        memcpy(bytes_to_write(store, memory, address + done), bytes.data + done, piece);
    }
}

void memory_write(Store *store, MemoryInstance *memory, uint64_t address, Bytes bytes) {
    memory_check(store, memory, address, bytes.size);
    write_in_bounds(store, memory, address, bytes);
}

void memory_fill(Store *store, MemoryInstance *memory, uint64_t address, uint8_t byte,
                 uint64_t size) {
    memory_check(store, memory, address, size);
    for (uint64_t done = 0, piece = 0; done < size; done += piece) {
        const uint64_t next = address + done;
        piece = first_piece(next, size - done);
        if (memory->backing != NULL) {
            uint8_t bytes[MEMORY_CHUNK_SIZE];
            memset(bytes, byte, (size_t)piece);
            write_in_bounds(store, memory, next, (Bytes){bytes, (size_t)piece});
        } else if (byte != 0 || memory_chunk(memory, next / MEMORY_CHUNK_SIZE) != NULL) {
            memset(bytes_to_write(store, memory, next), byte, (size_t)piece);
        }
    }
}

// The ranges may overlap, so a copy upwards starts from the end.
void memory_copy(Store *store, MemoryInstance *target, uint64_t to, MemoryInstance *source,
                 uint64_t from, uint64_t size) {
    memory_check(store, target, to, size);
    memory_check(store, source, from, size);
    uint8_t buffer[4096];
    for (uint64_t done = 0, piece = 0; done < size; done += piece) {
        piece = size - done < sizeof buffer ? size - done : sizeof buffer;
        const uint64_t offset = to > from ? size - done - piece : done;
        memory_read(source, from + offset, buffer, (size_t)piece);
        write_in_bounds(store, target, to + offset, (Bytes){buffer, (size_t)piece});
    }
}

uint64_t memory_load_slowly(Store *store, MemoryInstance *memory, uint64_t address, uint32_t size) {
    uint8_t bytes[8] = {0};
    memory_check(store, memory, address, size);
    memory_read(memory, address, bytes, size);
    return bytes_load(bytes, sizeof bytes);
}

void memory_store_slowly(Store *store, MemoryInstance *memory, uint64_t address, uint32_t size,
                         uint64_t bits) {
    uint8_t bytes[8];
    bytes_store(bytes, sizeof bytes, bits);
    memory_write(store, memory, address, (Bytes){bytes, size});
}

// A chunk of zeros counts for nothing, like one that was never written.
static uint64_t chunk_digest(const Chunk *chunk, uint32_t index) {
    const bool is_blank =
        chunk->bytes[0] == 0 && memcmp(chunk->bytes, chunk->bytes + 1, MEMORY_CHUNK_SIZE - 1) == 0;
    return is_blank ? 0 : hash_bytes(index, (Bytes){chunk->bytes, MEMORY_CHUNK_SIZE});
}

uint64_t memory_digest(Store *store, MemoryInstance *memory) {
    uint64_t digest = hash_mix(0, memory->size);
    store_charge_steps(store, memory->chunks.count);
    for (uint32_t i = 0; i < memory->chunks.count; i++) {
        Chunk *const chunk = memory->chunks.items[i];
        if (chunk == NULL) {
            continue;
        }
        if (chunk->has_changed) {
            store_charge_steps(store, MEMORY_CHUNK_SIZE / 8);
            chunk->digest = chunk_digest(chunk, i);
            chunk->has_changed = false;
        }
        digest += chunk->digest;
    }
    return digest;
}
