#include "check/difference.h"

#include <inttypes.h>

enum { ARGUMENTS_SHOWN = 6, LONGEST_ACCOUNT = 120 };

static void describe_arguments(Trial *trial, Buffer *text) {
    const TypeList types = trial->instance.functions[trial->subject]->signature->parameters;
    buffer_printf(text, "given (");
    for (uint32_t i = 0; i < types.count && i < ARGUMENTS_SHOWN; i++) {
        const Place place = {REGION_FIXED, trial_type(trial, types.items[i]), 0, i};
        buffer_printf(text, "%s", i != 0 ? ", " : "");
        trial_describe(trial, text, place.type, trial_read(trial, place));
    }
    buffer_printf(text, "%s)", types.count > ARGUMENTS_SHOWN ? ", ..." : "");
}

static void describe_place(Place place, Buffer *text) {
    switch (place.region) {
    case REGION_MEMORY:
        buffer_printf(text, "the word at %" PRIu64 " of memory %" PRIu64, place.index * 4,
                      place.owner);
        break;
    case REGION_GLOBALS:
        if (place.owner == NO_INDEX) {
            buffer_printf(text, "a global that is imported several times");
        } else {
            buffer_printf(text, "global %" PRIu64, place.owner);
        }
        break;
    case REGION_TABLES:
        buffer_printf(text, "slot %" PRIu64 " of table %" PRIu64, place.index, place.owner);
        break;
    default:
        buffer_printf(text, "field or element %" PRIu64 " of an object", place.index);
    }
}

static Buffer value_in(Trial *trial, const Cell *written) {
    const Cell *const cell = state_find(&trial->state, written->key);
    Buffer text = {.arena = trial->store->arena};
    // An object of the other side's cannot be described by this one.
    if (cell == NULL && type_is_reference(written->place.type)) {
        buffer_printf(&text, "what it held");
    } else {
        trial_describe(trial, &text, written->place.type,
                       cell != NULL ? cell->value : written->base);
    }
    return text;
}

// Looks among the places that one side has changed since their region was last renewed.
static bool describe_write(Trial trials[BOTH_SIDES], StageSide side, Buffer *text) {
    const State *const state = &trials[side].state;
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *const cell = &state->cells.items[i];
        if (cell->written == 0 || cell->value.low == cell->base.low) {
            continue;
        }
        const Buffer before = value_in(&trials[BEFORE], cell);
        const Buffer after = value_in(&trials[AFTER], cell);
        if (!bytes_equal(buffer_bytes(&before), buffer_bytes(&after))) {
            describe_place(cell->place, text);
            buffer_printf(text, " holds %.*s before, and %.*s after", LONGEST_ACCOUNT,
                          (const char *)before.data, LONGEST_ACCOUNT, (const char *)after.data);
            return true;
        }
    }
    return false;
}

void difference_describe(Trial trials[BOTH_SIDES], const World *world, uint64_t fuel,
                         uint32_t event, Buffer *text) {
    Buffer accounts[BOTH_SIDES];
    for (StageSide side = BEFORE; side < BOTH_SIDES; side++) {
        accounts[side] = (Buffer){.arena = text->arena};
        trials[side].account = &accounts[side];
        trial_run(&trials[side], world, fuel, event + 1);
        trials[side].account = NULL;
        if (accounts[side].size == 0) {
            buffer_printf(&accounts[side], "runs on and on");
        }
    }
    describe_arguments(&trials[BEFORE], text);
    if (event != 0) {
        buffer_printf(text, ", and %" PRIu32 " call%s later", event, event == 1 ? "" : "s");
    }
    buffer_printf(text, ", it %.*s", LONGEST_ACCOUNT, (const char *)accounts[BEFORE].data);
    if (!bytes_equal(buffer_bytes(&accounts[BEFORE]), buffer_bytes(&accounts[AFTER]))) {
        buffer_printf(text, " before, and %.*s after", LONGEST_ACCOUNT,
                      (const char *)accounts[AFTER].data);
        return;
    }
    buffer_printf(text, ", but ");
    if (trials[BEFORE].events.items[event].values != trials[AFTER].events.items[event].values) {
        buffer_printf(text, "the callee or a reference is not the same");
    } else if (!describe_write(trials, BEFORE, text) && !describe_write(trials, AFTER, text)) {
        buffer_printf(text, "an object or an earlier call is not the same");
    }
}
