// Register reassignment for compression: gives each value the local that makes its code repeat
// earlier code, byte for byte. No body changes its size or its declarations.
//
//     get 2; load; tee 5; ...  get 2; load; tee 7  =>  ...  get 2; load; tee 5
//
// It reads the bodies in the order of the file, as a compressor will, and keeps a renaming of the
// locals. Where a web starts, its local may swap names with any peer that is not busy.
#include "passes/layout/recolour/matches.h"
#include "passes/registry.h"
#include "support/bits.h"

// Each worker takes about this many bytes of code at a time, and sees nothing before them.
enum { PART_SIZE = 1 << 17, LARGEST_PART_COUNT = 32 };

typedef struct Recolourer {
    History history;
    Webs webs;
    uint8_t renaming[LOCAL_SET_SIZE];  // From old locals to new ones,
    uint8_t originals[LOCAL_SET_SIZE]; // and back.
    // Old locals that are no parameters: those not accessed yet, and those whose new one is not.
    LocalSet untouched;
    LocalSet still_zero;
} Recolourer;

static LocalSet only(uint32_t local) {
    return (LocalSet)1 << local;
}

// The new locals that the web may have. One that has yet to read its zero can give its name up for
// another that still holds a zero.
static LocalSet find_candidates(const Recolourer *recolourer, const Web *web, uint8_t old) {
    LocalSet partners = ~web->busy;
    partners |= (recolourer->still_zero & only(old)) != 0 ? recolourer->untouched : 0;
    partners &= web->needs_zero ? web->peers & recolourer->still_zero : web->peers;
    LocalSet candidates = only(recolourer->renaming[old]);
    for (; partners != 0; partners &= partners - 1) {
        candidates |= only(recolourer->renaming[count_trailing_zeros(partners)]);
    }
    return candidates;
}

// The back end's colouring is regular too. So the web should keep its old local, and above all not
// keep another from the webs that start meanwhile.
static void score_old_locals(const Recolourer *recolourer, const Web *web, int32_t *scores) {
    const Word *const words = recolourer->history.words + recolourer->history.base;
    scores[words[web->start].local] += 2;
    for (uint32_t place = web->start; place <= web->end; place++) {
        const uint32_t start = recolourer->webs.accesses[place].web;
        if (words[place].local != NO_LOCAL && start >= web->start) {
            scores[words[place].local] += start == web->start ? 1 : -1;
        }
    }
}

static uint8_t choose_local(const Recolourer *recolourer, const Web *web, uint8_t old) {
    const Choice choice = {recolourer->webs.accesses, web->start,
                           find_candidates(recolourer, web, old), recolourer->renaming};
    uint32_t best = count_trailing_zeros(choice.candidates);
    if (choice.candidates == only(best)) {
        return (uint8_t)best;
    }
    int32_t scores[LOCAL_SET_SIZE] = {0};
    score_old_locals(recolourer, web, scores);
    history_score(&recolourer->history, &choice, scores);
    for (LocalSet left = choice.candidates; left != 0; left &= left - 1) {
        best =
            scores[count_trailing_zeros(left)] > scores[best] ? count_trailing_zeros(left) : best;
    }
    return (uint8_t)best;
}

static void swap_names(Recolourer *recolourer, uint8_t old, uint8_t name) {
    const uint8_t partner = recolourer->originals[name];
    const uint8_t given_up = recolourer->renaming[old];
    recolourer->renaming[partner] = given_up;
    recolourer->originals[given_up] = partner;
    recolourer->renaming[old] = name;
    recolourer->originals[name] = old;
    recolourer->still_zero =
        (recolourer->still_zero & ~only(partner)) | (recolourer->still_zero >> old & 1) << partner;
}

// Each new local is named after the first old one that it stands for, or NO_LOCAL.
static InnerNames move_names(InnerNames names, const uint8_t *firsts, Arena *arena) {
    Bytes old[LOCAL_SET_SIZE] = {0};
    uint32_t low_count = 0;
    for (; low_count < names.count && names.items[low_count].index < LOCAL_SET_SIZE; low_count++) {
        old[names.items[low_count].index] = names.items[low_count].name;
    }
    VECTOR(InnerName) moved = {0};
    for (uint32_t local = 0; low_count != 0 && local < LOCAL_SET_SIZE; local++) {
        if (firsts[local] != NO_LOCAL && old[firsts[local]].data != NULL) {
            VECTOR_PUSH(arena, moved, (InnerName){local, old[firsts[local]]});
            old[firsts[local]].data = NULL;
        }
    }
    for (uint32_t i = low_count; i < names.count; i++) {
        VECTOR_PUSH(arena, moved, names.items[i]);
    }
    return (InnerNames){moved.items, moved.count};
}

static void recolour_body(Recolourer *recolourer, Module *module, FunctionId id, Worker *worker) {
    const uint32_t parameter_count = module_function_type(module, id)->parameters.count;
    Function *const function = &module->functions.items[id];
    Word *const words = recolourer->history.words + recolourer->history.base;
    const Webs webs = recolourer->webs = webs_find(module, id, words, &worker->temporary);
    history_end_body(&recolourer->history, webs.word_count);
    uint8_t firsts[LOCAL_SET_SIZE];
    for (uint32_t local = 0; local < LOCAL_SET_SIZE; local++) {
        recolourer->renaming[local] = recolourer->originals[local] = (uint8_t)local;
        firsts[local] = local < parameter_count ? (uint8_t)local : NO_LOCAL;
    }
    recolourer->untouched = recolourer->still_zero =
        ~low_bits(min_u32(parameter_count, LOCAL_SET_SIZE));

    Code body = function->body;
    uint8_t *bytes = NULL;
    for (uint32_t place = 0, next = 0; place < webs.word_count; place++) {
        const uint8_t old = words[place].local;
        if (old == NO_LOCAL) {
            continue;
        }
        if (next < webs.all.count && webs.all.items[next].start == place) {
            swap_names(recolourer, old, choose_local(recolourer, &webs.all.items[next++], old));
        }
        recolourer->untouched &= ~only(old);
        recolourer->still_zero &= ~only(old);
        const uint8_t local = words[place].local = recolourer->renaming[old];
        firsts[local] = firsts[local] != NO_LOCAL ? firsts[local] : old;
        history_record(&recolourer->history, place);
        if (local != old) {
            bytes = bytes != NULL ? bytes
                                  : arena_copy(&worker->bodies, body.bytes.data, body.bytes.size);
            bytes[webs.accesses[place].offset] ^= local ^ old;
        }
    }
    recolourer->history.base += webs.word_count;
    if (bytes != NULL) {
        body.bytes.data = bytes;
        module_edit_body(module, id, body);
        function->local_names = move_names(function->local_names, firsts, &worker->lasting);
    }
}

typedef struct Part {
    uint32_t first; // A position in the order of the functions.
    uint32_t end;
    size_t size;
} Part;

typedef struct Job {
    Module *module;
    VECTOR(Part) parts;
} Job;

static void recolour_part(void *state, Worker *worker, uint32_t index) {
    const Job *const job = state;
    const Part part = job->parts.items[index];
    Recolourer recolourer = {.history = history_make(part.size, &worker->scratch)};
    for (uint32_t position = part.first; position < part.end; position++) {
        const FunctionId id = module_id_at(job->module, SPACE_FUNCTION, position);
        if (function_has_body(&job->module->functions.items[id])) {
            const ArenaMark mark = arena_mark(&worker->temporary);
            recolour_body(&recolourer, job->module, id, worker);
            arena_release(&worker->temporary, mark);
        }
    }
}

static void recolour_locals(const PassRun *run, Module *module) {
    const size_t share = (size_t)module_code_size(module) / LARGEST_PART_COUNT;
    const size_t least = run->options->goal == GOAL_DOWNLOAD ? 8 * PART_SIZE : PART_SIZE;
    Job job = {.module = module};
    for (uint32_t position = 0; position < module->functions.count; position++) {
        const Function *const function =
            &module->functions.items[module_id_at(module, SPACE_FUNCTION, position)];
        if (position == 0 || VECTOR_LAST(job.parts).size >= (share > least ? share : least)) {
            VECTOR_PUSH(&run->worker->temporary, job.parts, (Part){.first = position});
        }
        VECTOR_LAST(job.parts).end = position + 1;
        VECTOR_LAST(job.parts).size += function_has_body(function) ? function->body.bytes.size : 0;
    }
    context_run(module->context, job.parts.count, NULL, recolour_part, &job);
}

const Pass recolour_locals_pass = {
    .name = "recolour-locals",
    .summary = "Choose among the free locals so that like code has like bytes",
    .run_module = recolour_locals,
    .breaks_dwarf = true,
    .edits_only_bodies = true,
};
