#include "eval/comparison.h"

#include <inttypes.h>
#include <stdio.h>

#include "eval/instance.h"
#include "eval/memory.h"
#include "eval/observer.h"

enum { ROUNDS = 4, SLOTS_CALLED = 64, LONGEST_QUOTE = 130 };

// For a brief comparison.
enum { BRIEF_ROUNDS = 16, MOST_INCONCLUSIVE = 6, PATIENCE = 100 };

typedef enum Side { BEFORE, AFTER, SIDE_COUNT } Side;

typedef struct Comparison {
    Arena *arena;
    const ComparisonOptions *options;
    const Module *modules[SIDE_COUNT];
    VECTOR(Bytes) names;               // Of the exported functions but the constructors,
    IndexVector functions[SIDE_COUNT]; // and the id of each.
    Observer observers[SIDE_COUNT];
    ArenaMark fresh; // The observers come after this.
    ComparisonCounts counts;
    uint64_t steps_taken;
} Comparison;

static int quoted_size(Bytes text) {
    return text.size < LONGEST_QUOTE ? (int)text.size : LONGEST_QUOTE;
}

static bool is_constructor(const ComparisonOptions *options, Bytes name) {
    for (uint32_t i = 0; i < options->constructor_count; i++) {
        if (bytes_equal(options->constructors[i], name)) {
            return true;
        }
    }
    return false;
}

static void pair_exports(Comparison *comparison) {
    const Module *const before = comparison->modules[BEFORE];
    const Module *const after = comparison->modules[AFTER];
    uint32_t next = 0; // Exports seldom change places, so try the one after the last match first.
    for (uint32_t i = 0; i < before->exports.count; i++) {
        const Export *const export = &before->exports.items[i];
        if (is_constructor(comparison->options, export->name)) {
            continue;
        }
        const Export *const match =
            next < after->exports.count &&
                    bytes_equal(after->exports.items[next].name, export->name)
                ? &after->exports.items[next]
                : module_find_export(after, export->name);
        if (match == NULL || match->space != export->space) {
            fail(comparison->arena->failure, COMPARISON_PREFIX "the export \"%.*s\" is gone",
                 quoted_size(export->name), (const char *)export->name.data);
        }
        next = (uint32_t)(match - after->exports.items) + 1;
        if (export->space == SPACE_FUNCTION) {
            VECTOR_PUSH(comparison->arena, comparison->names, export->name);
            VECTOR_PUSH(comparison->arena, comparison->functions[BEFORE], export->id);
            VECTOR_PUSH(comparison->arena, comparison->functions[AFTER], match->id);
        }
    }
}

static Bytes line_at(const Buffer *trace, size_t start) {
    if (start == trace->size) {
        return bytes_of("nothing more happens");
    }
    const uint8_t *const line = trace->data + start;
    return (Bytes){line, (size_t)((const uint8_t *)memchr(line, '\n', trace->size - start) - line)};
}

static const MemoryInstance *watched_memory(const Observer *observer, Bytes line) {
    for (uint32_t i = 0; i < observer->watches.count; i++) {
        const Bytes label = observer->watches.items[i].label;
        if (line.size > label.size && line.data[label.size] == ' ' &&
            bytes_equal(label, (Bytes){line.data, label.size})) {
            return observer->watches.items[i].memory;
        }
    }
    return NULL;
}

// If the line is about a memory, says where that memory differs now.
static void append_first_different_byte(const Comparison *comparison, Bytes line, Buffer *text) {
    const MemoryInstance *const before = watched_memory(&comparison->observers[BEFORE], line);
    const MemoryInstance *const after = watched_memory(&comparison->observers[AFTER], line);
    if (before == NULL || after == NULL) {
        return;
    }
    uint8_t bytes[SIDE_COUNT][MEMORY_CHUNK_SIZE];
    for (uint64_t chunk = 0; chunk < before->chunks.count || chunk < after->chunks.count; chunk++) {
        memory_read(before, chunk * MEMORY_CHUNK_SIZE, bytes[BEFORE], MEMORY_CHUNK_SIZE);
        memory_read(after, chunk * MEMORY_CHUNK_SIZE, bytes[AFTER], MEMORY_CHUNK_SIZE);
        for (uint32_t i = 0; i < MEMORY_CHUNK_SIZE; i++) {
            if (bytes[BEFORE][i] != bytes[AFTER][i]) {
                buffer_printf(text, "; the byte at %" PRIu64 " ends as %u, then as %u",
                              chunk * MEMORY_CHUNK_SIZE + i, bytes[BEFORE][i], bytes[AFTER][i]);
                return;
            }
        }
    }
}

// `name` is NULL for starting up. The traces agree up to the line at `start`.
_Noreturn static void fail_difference(const Comparison *comparison, const Bytes *name,
                                      size_t start) {
    const Buffer *const trace = &comparison->observers[BEFORE].trace;
    const Bytes before = line_at(trace, start);
    const Bytes after = line_at(&comparison->observers[AFTER].trace, start);
    Buffer text = {.arena = comparison->arena};
    if (name == NULL) {
        buffer_printf(&text, "starting up differs");
    } else {
        const Bytes given = line_at(trace, 0);
        buffer_printf(&text, "the export \"%.*s\" differs %.*s", quoted_size(*name),
                      (const char *)name->data, quoted_size(given), (const char *)given.data);
    }
    buffer_printf(&text, ": before the passes %.*s, after them %.*s", quoted_size(before),
                  (const char *)before.data, quoted_size(after), (const char *)after.data);
    append_first_different_byte(comparison, before, &text);
    append_first_different_byte(comparison, bytes_start_with(before, "memory") ? (Bytes){0} : after,
                                &text);
    fail(comparison->arena->failure, COMPARISON_PREFIX "%s", (const char *)text.data);
}

static bool is_conclusive(Outcome outcome) {
    return outcome == OUTCOME_OK || outcome == OUTCOME_TRAP || outcome == OUTCOME_EXCEPTION;
}

// Compares and clears the traces of one action; those of an unfinished one, as far as both go.
// Returns whether the two instances are still in step.
static bool settle(Comparison *comparison, const Bytes *name, const Outcome outcomes[SIDE_COUNT]) {
    Buffer *const before = &comparison->observers[BEFORE].trace;
    Buffer *const after = &comparison->observers[AFTER].trace;
    comparison->steps_taken += comparison->observers[BEFORE].steps_taken;
    comparison->observers[BEFORE].steps_taken = 0;
    if (comparison->options->traps_never_happen && outcomes[BEFORE] != OUTCOME_OK &&
        outcomes[BEFORE] != OUTCOME_EXCEPTION) {
        comparison->counts.inconclusive++;
        return false;
    }
    size_t start = 0;
    for (size_t i = 0; i < before->size && i < after->size; i++) {
        if (before->data[i] != after->data[i]) {
            fail_difference(comparison, name, start);
        }
        start = before->data[i] == '\n' ? i + 1 : start;
    }
    if (!is_conclusive(outcomes[BEFORE]) || !is_conclusive(outcomes[AFTER])) {
        comparison->counts.inconclusive++;
        return false;
    }
    if (before->size != after->size) {
        fail_difference(comparison, name, start);
    }
    before->size = 0;
    after->size = 0;
    comparison->counts.compared++;
    return true;
}

static Outcome then_look(Observer *observer, Outcome outcome) {
    if (is_conclusive(outcome)) {
        observer_look(observer);
    }
    return outcome;
}

// Like a real host, this gives up at the first constructor that does not return.
static Outcome start_side(Comparison *comparison, Side side) {
    const ComparisonOptions *const options = comparison->options;
    Observer *const observer = &comparison->observers[side];
    Outcome outcome = observer_start(observer, comparison->arena, comparison->modules[side],
                                     options, comparison->functions[side]);
    for (uint32_t i = 0; outcome == OUTCOME_OK && i < options->constructor_count; i++) {
        const Bytes name = options->constructors[i];
        const Export *const export = module_find_export(comparison->modules[side], name);
        if (export != NULL && export->space == SPACE_FUNCTION) {
            const bool is_kept = module_find_export(comparison->modules[AFTER], name) != NULL;
            outcome = observer_call(observer, export->id, 0, is_kept ? SHOW_RESULTS : SHOW_NOTHING);
        }
    }
    return then_look(observer, outcome);
}

// Returns whether there are two fresh instances to call.
static bool start_both(Comparison *comparison) {
    arena_release(comparison->arena, comparison->fresh);
    Outcome outcomes[SIDE_COUNT];
    outcomes[BEFORE] = start_side(comparison, BEFORE);
    outcomes[AFTER] = start_side(comparison, AFTER);
    return settle(comparison, NULL, outcomes) && outcomes[BEFORE] == OUTCOME_OK;
}

// Returns whether there are still two instances in step, perhaps fresh ones.
static bool call_both(Comparison *comparison, const Bytes *name,
                      const FunctionId functions[SIDE_COUNT], uint32_t round) {
    Outcome outcomes[SIDE_COUNT];
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        Observer *const observer = &comparison->observers[side];
        const bool must_end =
            comparison->options->is_brief && side == AFTER && outcomes[BEFORE] == OUTCOME_OK;
        observer->steps_per_call = comparison->observers[BEFORE].steps_per_call;
        observer->steps_per_call *= must_end ? PATIENCE : 1;
        outcomes[side] = then_look(
            observer, observer_call(observer, functions[side], round, SHOW_ARGUMENTS_AND_RESULTS));
        if (must_end && outcomes[side] == OUTCOME_OUT_OF_STEPS) {
            buffer_append(&observer->trace, bytes_of("it goes on and on\n"));
        }
    }
    // A call that could not even be made leaves the instances as they were.
    const bool was_made = comparison->observers[BEFORE].trace.size != 0 ||
                          comparison->observers[AFTER].trace.size != 0;
    const bool are_in_step = settle(comparison, name, outcomes) || !was_made;
    const uint64_t budget = comparison->options->step_budget;
    return (budget == 0 || comparison->steps_taken < budget) &&
           ((are_in_step && !comparison->options->renews_instance) || start_both(comparison));
}

// NO_INDEX if the slot holds no function.
static FunctionId function_in_slot(const Observer *observer, TableId id, uint64_t slot) {
    const TableInstance *const table = observer->instance->tables[id];
    const Handle handle = slot < table->elements.count ? table->elements.items[slot] : 0;
    return handle_kind(handle) == HANDLE_FUNCTION ? store_function(observer->store, handle)->id
                                                  : NO_INDEX;
}

static bool may_call_through_table(const Comparison *comparison, FunctionId function) {
    const BitSet types = comparison->options->table_calls;
    return types.words == NULL ||
           bit_set_has(types, comparison->modules[BEFORE]->functions.items[function].type);
}

// Functions of two modules can be compared only by calling them. Samples evenly spaced slots.
static bool call_table(Comparison *comparison, const Export *export) {
    const TableId after = module_find_export(comparison->modules[AFTER], export->name)->id;
    const uint64_t size =
        comparison->observers[BEFORE].instance->tables[export->id]->elements.count;
    bool is_running = true;
    for (uint64_t slot = 0; is_running && slot < size; slot += (size - 1) / SLOTS_CALLED + 1) {
        const FunctionId functions[] = {
            function_in_slot(&comparison->observers[BEFORE], export->id, slot),
            function_in_slot(&comparison->observers[AFTER], after, slot)};
        if (functions[BEFORE] != NO_INDEX && functions[AFTER] != NO_INDEX &&
            may_call_through_table(comparison, functions[BEFORE])) {
            char text[LONGEST_QUOTE + 32];
            snprintf(text, sizeof text, "%.*s[%" PRIu64 "]", quoted_size(export->name),
                     (const char *)export->name.data, slot);
            const Bytes name = bytes_of(text);
            is_running = call_both(comparison, &name, functions, 1);
        }
    }
    return is_running;
}

static bool has_round(const Comparison *comparison, uint32_t round) {
    return comparison->options->is_brief
               ? round < BRIEF_ROUNDS && comparison->counts.inconclusive < MOST_INCONCLUSIVE
               : round < ROUNDS;
}

ComparisonCounts modules_compare(Worker *worker, const Module *before, const Module *after,
                                 const ComparisonOptions *options) {
    const ArenaMark mark = arena_mark(&worker->temporary);
    Comparison comparison = {
        .arena = &worker->temporary, .options = options, .modules = {before, after}};
    pair_exports(&comparison);
    comparison.fresh = arena_mark(comparison.arena);
    bool is_running = start_both(&comparison);
    for (uint32_t round = 0; has_round(&comparison, round); round++) {
        for (uint32_t i = 0; is_running && i < comparison.names.count; i++) {
            const FunctionId functions[] = {comparison.functions[BEFORE].items[i],
                                            comparison.functions[AFTER].items[i]};
            is_running = call_both(&comparison, &comparison.names.items[i], functions, round);
        }
    }
    for (uint32_t i = 0; is_running && i < before->exports.count; i++) {
        if (before->exports.items[i].space == SPACE_TABLE) {
            is_running = call_table(&comparison, &before->exports.items[i]);
        }
    }
    arena_release(comparison.arena, mark);
    return comparison.counts;
}
