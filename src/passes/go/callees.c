// What calls of each Go function do. Names may be stripped, so all of this comes from shapes.
//
// Go's compiler knows the functions that never return, such as `throw` and `panicIndex`, and ends
// the basic block after a call of one. Where that block is the caller's last, the call runs off the
// end of the function. A callee that does so somewhere, and ends a block everywhere, is one of
// them.
#include "passes/go/go.h"

// With fewer callers, the push in the callee is no shorter than theirs.
enum { LEAST_CALLS_TO_PASS_ADDRESS = 2 };

// Workers fill these in, in any order.
typedef struct Evidence {
    atomic_uint call_count;
    atomic_bool runs_off_the_end;
    atomic_bool is_followed; // By more of a block.
    bool is_parsed;
    bool may_suspend;
} Evidence;

typedef struct Survey {
    const Module *module;
    const uint32_t *slots;
    Evidence *evidence;
} Survey;

static bool is_empty(const Segment *segment) {
    return segment->start == segment->end;
}

// A call ends a segment, and so does a block: an empty one lies between the two.
static void note_call(const Survey *survey, const GoBody *body, SegmentId from, const Site *call) {
    Evidence *const callee = &survey->evidence[call->callee];
    atomic_fetch_add_explicit(&callee->call_count, 1, memory_order_relaxed);
    const SegmentId last = body->segment_count - 1;
    if (call->kind != SITE_CALL || call->end != body->segments[from].end || from + 1 >= last ||
        !is_empty(&body->segments[from + 1])) {
        atomic_store_explicit(&callee->is_followed, true, memory_order_relaxed);
    } else if (from + 2 == last && is_empty(&body->segments[last])) {
        atomic_store_explicit(&callee->runs_off_the_end, true, memory_order_relaxed);
    }
}

static void survey_function(void *state, Worker *worker, FunctionId function) {
    const Survey *const survey = state;
    GoBody body;
    if (survey->slots[function] == NO_INDEX ||
        !go_parse(survey->module, function, survey->slots[function], &worker->scratch, &body)) {
        return;
    }
    Evidence *const own = &survey->evidence[function];
    own->is_parsed = true;
    own->may_suspend = body.leaves_otherwise;
    for (SegmentId id = 0; id < body.segment_count; id++) {
        for (uint32_t i = body.segments[id].first_site; i < body.segments[id + 1].first_site; i++) {
            const Site *const site = &body.sites.items[i];
            if (!go_site_calls(site)) {
                continue;
            }
            own->may_suspend |= site->kind != SITE_NIL_CHECK;
            if (site->callee != NO_INDEX) {
                note_call(survey, &body, id, site);
            }
        }
    }
}

const Callee *go_survey_callees(const Module *module, const uint32_t *slots, Arena *arena) {
    const uint32_t count = module->functions.count;
    Survey survey = {module, slots, ARENA_ZEROS(arena, Evidence, count)};
    module_for_each_body(module, survey_function, &survey);
    Callee *const callees = ARENA_ARRAY(arena, Callee, count);
    uint32_t parsed_count = 0;
    uint32_t unknown_count = 0;
    for (FunctionId id = 0; id < count; id++) {
        const Evidence *const evidence = &survey.evidence[id];
        parsed_count += evidence->is_parsed;
        unknown_count += !evidence->is_parsed && slots[id] != NO_INDEX;
        callees[id] = (Callee){
            .never_returns = evidence->runs_off_the_end && !evidence->is_followed,
            .never_suspends = evidence->is_parsed && !evidence->may_suspend,
            .takes_address =
                evidence->is_parsed && evidence->call_count >= LEAST_CALLS_TO_PASS_ADDRESS,
        };
    }
    return parsed_count > unknown_count ? callees : NULL;
}

bool go_call_returns(const Callee *callees, const Site *call) {
    return call->kind != SITE_NIL_CHECK && call->kind != SITE_STACK_CHECK &&
           (call->callee == NO_INDEX || !callees[call->callee].never_returns);
}

bool go_call_resumes(const Callee *callees, const Site *call) {
    if (call->kind != SITE_CALL) {
        return call->kind == SITE_STACK_CHECK;
    }
    return call->callee == NO_INDEX ||
           (!callees[call->callee].never_returns && !callees[call->callee].never_suspends);
}
