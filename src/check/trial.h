// Runs one function of one side in a world, and lists its *events*: the calls that it makes, and
// how it ends. Two sides agree if their lists do.
//
//   trial.c    the loop that runs steps
//   calls.c    calls, and the instructions that are treated like them
//   events.c   digests of what a callee or the caller can see
//   places.c   memory, globals and tables
//   objects.c  references, structs and arrays
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "check/journal.h"
#include "check/stage.h"
#include "check/state.h"
#include "eval/frames.h"

typedef enum EventKind { EVENT_CALL, EVENT_RETURN, EVENT_THROW, EVENT_TRAP } EventKind;

typedef struct Event {
    EventKind kind;
    FunctionId callee; // Or NO_INDEX.
    uint64_t values;   // A digest of the arguments and the callee, the results, or the exception.
    uint64_t state;
    uint32_t trail_count; // How many marks came before it.
} Event;

// An object that the run made gets a name when the outside can first reach it. The names do not
// depend on when objects were made, nor on those that never get out.
typedef struct Publication {
    uint32_t name;  // From 1; or 0.
    uint64_t epoch; // Of the heap. Until that is renewed, its fields are as they were.
} Publication;

typedef struct TypedValue {
    ValueType type;
    Value value;
} TypedValue;

typedef struct Trial {
    const Stage *stage;
    StageSide side;
    FunctionId subject;
    const IndexVector *also_open; // Twins that are open for this subject alone.
    Store *store;
    Instance instance;
    MemoryBacking backing;
    VECTOR(Body *) bodies;
    HashTable body_table;
    Journal *journal; // NULL after the step.

    // The run in progress.
    State state;
    const Step *step; // If it is one that may meet an obstacle.
    const Step *stretch;
    bool has_read_choice;
    VECTOR(Publication) publications; // By object, as far as any has one.
    uint32_t published_count;
    VECTOR(TypedValue) unseen; // What a digest has yet to take in.
    VECTOR(Event) events;
    uint32_t event_limit;
    Buffer *account; // Unless NULL, it gets the last event that the limit allows, in words.
    uint64_t steps_taken;
} Trial;

// It must not move afterwards.
void trial_prepare(Trial *trial, const Stage *stage, StageSide side, FunctionId subject,
                   Arena *arena);

// Stops after `event_limit` events, with OUTCOME_PAUSED.
Outcome trial_run(Trial *trial, const World *world, uint64_t fuel, uint32_t event_limit);

// The rest is for the files above.

static inline const Body *trial_body(const Trial *trial) {
    return (const Body *)VECTOR_LAST(trial->store->frames).routine;
}

static inline ValueType trial_type(const Trial *trial, ValueType type_in_module) {
    return type_in_store(trial->instance.types, type_in_module);
}

// Ends the run at `trial->step`, and says what might get another past it.
_Noreturn void trial_stumble(Trial *trial, Outcome outcome, const char *reason, Demand remedy);

// Sizes that the world draws are huge. Rather than spend the time, this asks for a small one.
void trial_require_small(Trial *trial, Value size);

// Of `trial->step`, which need not say its mark.
void trial_note_access(const Trial *trial, Access access);

// calls.c
const Body *trial_translate(Trial *trial, FunctionId function);
Cursor trial_call(Trial *trial, const Step *step, Value *slots);
Cursor trial_throw_reference(Trial *trial, const Step *step, Handle exception);

// Runs an instruction as if it were a call that has only its effects, and never traps.
void trial_abstract(Trial *trial, const Instruction *instruction, Value *operands);

// events.c

// What something with these effects can see of values, whose types are the module's, and of the
// state. Objects are only looked into, and published, if it touches the heap.
uint64_t digest_values(Trial *trial, TypeList types, const Value *values, Traits effects);
uint64_t digest_state(Trial *trial, Traits effects);

// `target` is a digest of which callee it is, or 0.
void trial_record(Trial *trial, EventKind kind, FunctionId callee, uint64_t target, TypeList types,
                  const Value *values, Traits effects);

// Appends a value in words.
void trial_describe(const Trial *trial, Buffer *text, ValueType type, Value value);

// places.c
Value trial_read(Trial *trial, Place place);
void trial_write(Trial *trial, Place place, Value value);
void trial_attach_memories(Trial *trial);
Value trial_load(Trial *trial, const Step *step, Value address, uint32_t size);
void trial_store(Trial *trial, const Step *step, Value address, uint32_t size, Value value);
void trial_use_memory(Trial *trial, const Instruction *instruction, Value *operands);
void trial_use_table(Trial *trial, const Instruction *instruction, Value *operands);
Value trial_get_global(Trial *trial, const GlobalInstance *global);
void trial_set_global(Trial *trial, const GlobalInstance *global, Value value);

// What the world has in a word, whatever was written there.
uint64_t trial_base_word(Trial *trial, MemoryId memory, uint64_t word, uint64_t key);

// The key of a word is `scramble(memory_key, its number)`.
static inline uint64_t memory_key(const State *state, MemoryId memory) {
    return scramble(state->epochs[REGION_MEMORY] + TYPE_NONE, memory);
}

// objects.c

// The exact type of a reference that is not null.
HeapType trial_heap_of(const Trial *trial, Handle handle);
bool trial_has_type(const Trial *trial, Handle handle, ValueType type);
void trial_use_heap(Trial *trial, const Instruction *instruction, Value *operands);

// NULL unless it is an object that the run made, and that has one.
static inline const Publication *trial_publication(const Trial *trial, Handle handle) {
    const uint32_t number = handle_number(handle);
    return handle_kind(handle) == HANDLE_OBJECT && number < trial->publications.count &&
                   trial->publications.items[number].name != 0
               ? &trial->publications.items[number]
               : NULL;
}

#endif
