#include "text/assemble/opcodes.h"

#include "support/hash.h"

// The two ends of a word, which may overlap. With its size, they are all of most words.
typedef struct Ends {
    uint64_t head;
    uint64_t tail;
} Ends;

enum { SLOT_COUNT = 2048 };

struct OpcodeTable {
    uint16_t slots[SLOT_COUNT]; // Each an opcode plus one, or 0.
    uint8_t sizes[OPCODE_COUNT];
    Ends ends[OPCODE_COUNT];
};

static inline Ends load_ends(Bytes word, size_t size) {
    Ends ends = {0, 0};
    memcpy(&ends.head, word.data, size);
    memcpy(&ends.tail, word.data + word.size - size, size);
    return ends;
}

// No keyword is shorter than two bytes.
static inline Ends ends_of(Bytes word) {
    if (word.size >= 8) {
        return load_ends(word, 8);
    }
    return word.size >= 4 ? load_ends(word, 4) : load_ends(word, 2);
}

// The slot that has the word, or the empty one where it belongs.
static inline size_t find_slot(const OpcodeTable *table, Bytes word) {
    const Ends ends = ends_of(word);
    size_t slot = hash_mix(hash_mix(word.size, ends.head), ends.tail) % SLOT_COUNT;
    for (; table->slots[slot] != 0; slot = (slot + 1) % SLOT_COUNT) {
        const size_t opcode = table->slots[slot] - 1U;
        if (table->ends[opcode].head == ends.head && table->ends[opcode].tail == ends.tail &&
            table->sizes[opcode] == word.size &&
            (word.size <= sizeof ends || bytes_is(word, instruction_table[opcode].text))) {
            break;
        }
    }
    return slot;
}

const OpcodeTable *opcode_table_make(Arena *arena) {
    OpcodeTable *const table = ARENA_ZEROS(arena, OpcodeTable, 1);
    for (Opcode opcode = 0; opcode < OP_PARAMETER; opcode++) {
        const Bytes keyword = bytes_of(instruction_table[opcode].text);
        const size_t slot = find_slot(table, keyword);
        if (table->slots[slot] == 0) {
            table->slots[slot] = (uint16_t)(opcode + 1);
            table->sizes[opcode] = (uint8_t)keyword.size;
            table->ends[opcode] = ends_of(keyword);
        }
    }
    return table;
}

Opcode opcode_table_find(const OpcodeTable *table, Bytes word) {
    const uint32_t entry = word.size < 2 ? 0 : table->slots[find_slot(table, word)];
    return entry == 0 ? OPCODE_COUNT : (Opcode)(entry - 1);
}
