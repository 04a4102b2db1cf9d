// Linear memory, in chunks that exist only once they are written: the rest reads as zeros.
//
// Loads and stores go quickly to the chunks that were used lately. Any other chunk costs more
// steps, as it costs a processor more time.
#ifndef EVAL_MEMORY_H
#define EVAL_MEMORY_H

#include "eval/store.h"

enum { MEMORY_CHUNK_SIZE = 16 * 1024 };

struct Chunk {
    bool has_changed; // Set by every write, and cleared by whoever watches for writes.
    uint64_t digest;  // For `memory_digest`.
    uint8_t bytes[MEMORY_CHUNK_SIZE];
};

// Little-endian numbers of 1, 2, 4 or 8 bytes, spelt so that a constant size becomes one move.
static inline uint64_t bytes_load(const uint8_t *bytes, uint32_t size) {
    uint8_t b[8] = {0};
    memcpy(b, bytes, size);
    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

static inline void bytes_store(uint8_t *bytes, uint32_t size, uint64_t bits) {
    const uint8_t b[8] = {(uint8_t)bits,         (uint8_t)(bits >> 8),  (uint8_t)(bits >> 16),
                          (uint8_t)(bits >> 24), (uint8_t)(bits >> 32), (uint8_t)(bits >> 40),
                          (uint8_t)(bits >> 48), (uint8_t)(bits >> 56)};
    memcpy(bytes, b, size);
}

// NULL if it was never written.
static inline Chunk *memory_chunk(const MemoryInstance *memory, uint64_t index) {
    return index < memory->chunks.count ? memory->chunks.items[index] : NULL;
}

// The sum does not wrap: it sticks at an address that no memory has.
static inline uint64_t effective_address(uint64_t address, uint64_t offset) {
    return address + offset < address ? UINT64_MAX : address + offset;
}

// These trap, before writing anything, if a range is out of bounds.
void memory_check(Store *store, MemoryInstance *memory, uint64_t address, uint64_t size);
void memory_fill(Store *store, MemoryInstance *memory, uint64_t address, uint8_t byte,
                 uint64_t size);
void memory_write(Store *store, MemoryInstance *memory, uint64_t address, Bytes bytes);
void memory_copy(Store *store, MemoryInstance *target, uint64_t to, MemoryInstance *source,
                 uint64_t from, uint64_t size);
uint64_t memory_load_slowly(Store *store, MemoryInstance *memory, uint64_t address, uint32_t size);
void memory_store_slowly(Store *store, MemoryInstance *memory, uint64_t address, uint32_t size,
                         uint64_t bits);

// The chunk that holds all of a small access, if it is a recent one and the access is in bounds.
static inline Chunk *memory_chunk_for(const MemoryInstance *memory, uint64_t address,
                                      uint32_t size) {
    const bool is_whole = address % MEMORY_CHUNK_SIZE <= MEMORY_CHUNK_SIZE - size;
    const RecentChunk *const recent = &memory->recent[address / MEMORY_CHUNK_SIZE % RECENT_CHUNKS];
    return is_whole && recent->index == address / MEMORY_CHUNK_SIZE &&
                   address + size <= memory->size
               ? recent->chunk
               : NULL;
}

static inline uint64_t memory_load(Store *store, MemoryInstance *memory, uint64_t address,
                                   uint32_t size) {
    const Chunk *const chunk = memory_chunk_for(memory, address, size);
    return chunk != NULL ? bytes_load(&chunk->bytes[address % MEMORY_CHUNK_SIZE], size)
                         : memory_load_slowly(store, memory, address, size);
}

static inline void memory_store(Store *store, MemoryInstance *memory, uint64_t address,
                                uint32_t size, uint64_t bits) {
    Chunk *const chunk = memory_chunk_for(memory, address, size);
    if (chunk == NULL) {
        memory_store_slowly(store, memory, address, size, bits);
        return;
    }
    chunk->has_changed = true;
    bytes_store(&chunk->bytes[address % MEMORY_CHUNK_SIZE], size, bits);
}

// Does not check bounds.
void memory_read(const MemoryInstance *memory, uint64_t address, uint8_t *bytes, size_t size);

static inline uint64_t memory_pages(const MemoryInstance *memory) {
    return memory->size >> memory->definition->page_size_log2;
}

// A hash of the size and contents. It reads only the chunks that changed since the last call.
uint64_t memory_digest(Store *store, MemoryInstance *memory);

// Runs any instruction on memories or data segments but the plain scalar loads and stores. Its
// results replace its operands.
void memory_execute(Instance *instance, const Instruction *instruction, Value *operands);

#endif
