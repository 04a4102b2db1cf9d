#include "ir/frame.h"

#include "binary/reader.h"
#include "support/bits.h"
#include "support/budget.h"

// No engine is troubled by this many locals.
enum { FREE_LOCALS = BUDGET(256, 2) };

// A frame in a cycle may grow by one part in TOLERANCE. In a large cycle, where a recursion passes
// through many functions and most of them shrink, it may take a few words more.
enum { TOLERANCE = 32, LOOSE_WORDS = 8 };

static FrameSize input_frame(const Function *function, FrameSurvey survey) {
    const FrameSize input = function->input_frame.words != 0 ? function->input_frame : survey.own;
    return (FrameSize){input.locals, input.words + (frame_recurs(survey) ? survey.saved_words : 0)};
}

// Never less than the body has now, since a pass that adds code on request may have enlarged it.
FrameSize frame_allowance(const Module *module, FunctionId id, FrameSurvey survey) {
    const Function *const function = &module->functions.items[id];
    const FrameSize input = input_frame(function, survey);
    const uint32_t limit =
        module_local_limit(module, module_function_type(module, id)->parameters.count);
    const uint32_t locals = min_u32(max_u32(2 * input.locals, FREE_LOCALS), limit);
    const uint32_t growth = input.words / TOLERANCE + (function->recurs_tightly ? 0 : LOOSE_WORDS);
    const uint32_t words = frame_recurs(survey) ? input.words + growth : UINT32_MAX;
    return (FrameSize){max_u32(locals, survey.own.locals), max_u32(words, survey.own.words)};
}

// Whether the function is short, and calls only one function of its cycle.
static bool recurs_only_through(const Module *module, FunctionId id, FunctionId callee) {
    enum { MOST_REFERENCES = 32 };
    const Function *const functions = module->functions.items;
    const Code *const body = &functions[id].body;
    bool is_only =
        functions[callee].cycle == functions[id].cycle && body->reference_count <= MOST_REFERENCES;
    for (uint32_t i = 0; is_only && i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        is_only = reference_space(reference) != SPACE_FUNCTION || reference.id == callee ||
                  functions[reference.id].cycle != functions[id].cycle;
    }
    return is_only;
}

// About seven eighths of a caller's words are in use at a call, and half of the arguments need a
// local of their own. A callee that every turn passes through adds its frame to the allowance.
bool frame_may_take_in(const Module *module, FunctionId id, FrameSurvey survey, FunctionId callee,
                       const Code *code, Failure *failure) {
    Reader declarations = reader_make(code->bytes, failure);
    uint32_t groups = read_u32(&declarations);
    if (module->functions.items[id].cycle == NO_CYCLE || groups == 0 ||
        recurs_only_through(module, id, callee)) {
        return true;
    }
    uint32_t words = survey.own.words - (survey.own.words - FRAME_HEADER_WORDS) / 8 +
                     module_function_type(module, callee)->parameters.count / 2;
    for (; groups != 0; groups--) {
        const uint32_t count = read_u32(&declarations);
        words += count * frame_words(read_value_type(&declarations));
    }
    survey.saved_words = frame_recurs(survey) ? survey.saved_words : 0;
    return words <= frame_allowance(module, id, survey).words;
}

void frame_settle(Module *module, FunctionId id, FrameSurvey survey) {
    Function *const function = &module->functions.items[id];
    function->input_frame = input_frame(function, survey);
}

// What waited in the input, plus half of the words that the frame may gain, plus a share of the
// locals, since the back end usually saves some of those.
uint32_t frame_waiting_room(const Module *module, FunctionId id, FrameSurvey survey) {
    if (!frame_recurs(survey)) {
        return UINT32_MAX;
    }
    const uint32_t words = frame_allowance(module, id, survey).words;
    const uint32_t spare = words - min_u32(survey.own.words + survey.saved_words, words);
    return survey.most_waiting + spare / 2 + survey.own.locals / 16;
}
