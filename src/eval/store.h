// The state of running modules: their functions, tables, memories, globals, tags and objects.
//
// All of it lives in one arena, and nothing is collected: limits on steps, depth and bytes bound a
// run instead. A run that cannot go on stops with an Outcome, which is not a failure of the thread.
#ifndef EVAL_STORE_H
#define EVAL_STORE_H

#include "wasm/module.h"
#include "wasm/numeric.h"

typedef struct Store Store;
typedef struct Instance Instance;
typedef struct Routine Routine;
typedef struct Step Step;
typedef struct Object Object;
typedef struct Chunk Chunk;
typedef struct Continuation Continuation;

// A number, or a Handle in `low`. Only for a vector does `high` mean anything.
typedef Number Value;

// A reference: a kind in the low bits, and a number above it. Null is 0, and equal references have
// equal handles. Converting between `any` and `extern` changes nothing.
typedef uint64_t Handle;

typedef enum HandleKind {
    HANDLE_NULL,
    HANDLE_I31,      // The 31 bits.
    HANDLE_FUNCTION, // An index of `Store.functions`.
    HANDLE_OBJECT,   // An index of `Store.objects`, which are in order of age.
    HANDLE_HOST,     // Whatever the host likes.
    HANDLE_STRING,   // An index of `Store.strings`. Equal strings may have different handles.
} HandleKind;

enum { HANDLE_KIND_BITS = 3 };

static inline Handle handle_make(HandleKind kind, uint32_t number) {
    return (Handle)number << HANDLE_KIND_BITS | kind;
}

static inline HandleKind handle_kind(Handle handle) {
    return (HandleKind)(handle % (1U << HANDLE_KIND_BITS));
}

static inline uint32_t handle_number(Handle handle) {
    return (uint32_t)(handle >> HANDLE_KIND_BITS);
}

typedef enum Outcome {
    OUTCOME_OK,
    OUTCOME_TRAP,
    OUTCOME_EXCEPTION, // Nothing caught `Store.exception`.
    OUTCOME_OUT_OF_STEPS,
    OUTCOME_OUT_OF_STACK,
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_UNKNOWN, // What happens next depends on something that the store does not have.
    OUTCOME_PAUSED,  // See `machine_call_until`.
} Outcome;

// The same for equal types of different modules. It can stand in a ValueType in place of a TypeId.
typedef uint32_t StoreTypeId;

typedef struct StoreType {
    const DefinedType *definition; // In the first module that had it.
    StoreTypeId supertype;         // Or NO_INDEX.
    Bytes group_key;               // The structure of its group, if it is the first member.
} StoreType;

typedef struct FunctionInstance FunctionInstance;

// What a host function does last, if anything: throw, or call a function with the arguments that it
// leaves in `values`. The results of that call become its own, as many as it has.
typedef struct HostReply {
    Handle exception;
    FunctionInstance *tail_call;
    bool passes_zeros; // For arguments, however many the callee has.
} HostReply;

// Finds its arguments in `values` and leaves its results there. It may stop the store.
typedef HostReply HostFunction(void *state, const FunctionInstance *self, Value *values);

struct FunctionInstance {
    Instance *instance;
    FunctionId id;
    StoreTypeId type;
    Handle handle;
    const DefinedType *signature;
    const Routine *routine; // NULL until the first call.
    const Import *import;   // If it stands in for one. Then the host sets the next two.
    HostFunction *host;
    void *host_state;
};

typedef struct TableInstance {
    TableId id;    // In the instance that allocated it, as are the ids below.
    Limits limits; // The minimum is the present size.
    ValueType element_type;
    VECTOR(Handle) elements;
    Handle initial_element;
    bool is_unknown;
    uint64_t change_count; // By instructions.
} TableInstance;

enum { RECENT_CHUNKS = 64 };

typedef struct RecentChunk {
    uint64_t index;
    Chunk *chunk; // Or NULL.
} RecentChunk;

// Holds the bytes of a memory in place of its chunks. Bounds are checked before it is called.
typedef struct MemoryBacking {
    void (*read)(void *state, MemoryId memory, uint64_t address, uint8_t *bytes, size_t size);
    void (*write)(void *state, MemoryId memory, uint64_t address, Bytes bytes);
    void *state;
} MemoryBacking;

// See eval/memory.h.
typedef struct MemoryInstance {
    MemoryId id;
    const MemoryBacking *backing; // Or NULL.
    const Memory *definition;
    uint64_t size; // In bytes.
    VECTOR(Chunk *) chunks;
    RecentChunk recent[RECENT_CHUNKS]; // By index, modulo their number.
    bool is_unknown;
    bool size_is_unknown;
} MemoryInstance;

typedef struct GlobalInstance {
    Value value;
    GlobalId id;
    ValueType type;
    bool is_mutable;
    bool is_unknown;
} GlobalInstance;

typedef struct TagInstance {
    TagId id;
    StoreTypeId type;
    TypeList payload;
    bool is_unknown; // It may be the same tag as another.
} TagInstance;

typedef struct ElementInstance {
    const Handle *items;
    uint32_t count; // 0 once dropped.
    bool is_unknown;
} ElementInstance;

// In WTF-16.
typedef struct String {
    const uint16_t *units;
    uint32_t length;
} String;

// Each array is indexed by the module's ids. The types in entities have StoreTypeIds.
struct Instance {
    Store *store;
    const Module *module;
    StoreTypeId *types;
    FunctionInstance **functions;
    TableInstance **tables;
    MemoryInstance **memories;
    GlobalInstance **globals;
    TagInstance **tags;
    ElementInstance *elements;
    Bytes *data;              // Empty once dropped.
    uint64_t *data_addresses; // Where each active segment was applied.
    Handle *strings;          // Null until first used.
};

typedef struct StoreLimits {
    uint32_t call_depth;
    uint64_t bytes;       // Of objects, tables and the parts of memories that were written.
    uint64_t memory_size; // Growing a memory past this many bytes runs out of memory.
} StoreLimits;

// What the slower steps take off the budget, so that it bounds time whatever the code does.
enum { CALL_STEPS = 6, GENERAL_STEPS = 6, FAR_STEPS = 40, VECTOR_STEPS = 60 };

typedef struct Frame {
    const Routine *routine;
    const Step *call; // In the frame below.
    uint32_t base;    // Of its slots in the stack.
} Frame;

struct Store {
    Arena *arena;
    StoreLimits limits;
    uint64_t bytes_used;
    int64_t steps_left; // The caller sets this. A step is a few nanoseconds of work.

    // For running ahead of time: a run stops where an engine might do something else, or where the
    // state could no longer be written as a module, and objects remember how they began.
    bool is_ahead_of_time;

    VECTOR(StoreType) types;
    HashTable type_groups;
    VECTOR(FunctionInstance *) functions;
    VECTOR(Object *) objects;
    VECTOR(String) strings;

    // The run in progress.
    VECTOR(Value) stack;
    VECTOR(Frame) frames;
    const Step *uncharged; // The first step that is not yet taken off `steps_left`.
    uint32_t checkpoint;   // See `machine_call_until`.
    uint32_t pause;
    jmp_buf *handler;
    struct Translator *translator; // Kept for its buffers.

    // How the last run stopped. The reason for a trap is in the words of the specification.
    Outcome outcome;
    const char *reason;
    Handle exception;
};

Store *store_create(Arena *arena, StoreLimits limits);

// Runs `body(state)`, and returns OUTCOME_OK or what it was stopped with.
Outcome store_guard(Store *store, void (*body)(void *state), void *state);
_Noreturn void store_stop(Store *store, Outcome outcome, const char *reason);

static inline void store_trap_if(Store *store, bool condition, const char *reason) {
    if (condition) {
        store_stop(store, OUTCOME_TRAP, reason);
    }
}

// Traps unless `count` items from `start` on lie within `size`.
static inline void store_check_range(Store *store, uint64_t start, uint64_t count, uint64_t size,
                                     const char *reason) {
    store_trap_if(store, start > size || count > size - start, reason);
}

static inline void store_charge_steps(Store *store, uint64_t steps) {
    if (steps > (uint64_t)store->steps_left) {
        store_stop(store, OUTCOME_OUT_OF_STEPS, "the step budget ran out");
    }
    store->steps_left -= (int64_t)steps;
}

// For reaching into a table or an object, which takes longer once the state outgrows the caches.
static inline void store_charge_reach(Store *store) {
    const uint64_t megabytes = store->bytes_used >> 20;
    store_charge_steps(store, GENERAL_STEPS + (megabytes < FAR_STEPS ? megabytes : FAR_STEPS));
}

// Accounts for memory that is about to be allocated, and for the work of filling it.
void store_charge_bytes(Store *store, uint64_t bytes);

// Returns the StoreTypeId of each type of the module.
StoreTypeId *store_intern_types(Store *store, const Module *module);

static inline bool store_is_subtype(const Store *store, StoreTypeId below, StoreTypeId above) {
    while (below != above && below != NO_INDEX) {
        below = store->types.items[below].supertype;
    }
    return below == above;
}

// For value types with StoreTypeIds.
bool store_value_is_subtype(const Store *store, ValueType below, ValueType above);

static inline ValueType type_in_store(const StoreTypeId *types, ValueType type) {
    return type_is_reference(type) && heap_is_defined(type_heap(type))
               ? type_with_heap(type, types[type_heap(type)])
               : type;
}

static inline FunctionInstance *store_function(const Store *store, Handle handle) {
    return store->functions.items[handle_number(handle)];
}

#endif
