// Outlining: replaces a sequence of instructions that occurs many times by calls to a new function.
//
//     f(a * 9 + 5); ... f(b * 9 + 5); ...  =>  h(x) { f(x * 9 + 5); }  h(a); ... h(b); ...
//
// The code becomes tokens, and a search proposes repeats among them. The best repeats claim their
// sites first. The first site of each gives the function; every site is then extracted in the same
// way and compared with that, so nothing rests on a hash.
#include "analysis/recursion.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "code/locals.h"
#include "code/prices.h"
#include "passes/deduplicate/outlining/extract.h"
#include "passes/deduplicate/outlining/repeats.h"
#include "passes/registry.h"
#include "support/sort.h"
#include "wasm/subtyping.h"

enum {
    CLAIM_ROUNDS = 4,
    FEW_SITES = 8,
    LEAST_LENGTH_IN_LOOP = 8,

    // A compressor shrinks repeats too, and a function that saves little makes its output larger.
    LEAST_SAVING = 2,
    LEAST_GAIN = 20,
    LEAST_SAVING_FOR_DOWNLOAD = 8,
    LEAST_GAIN_FOR_DOWNLOAD = 120,
    // In more code the compressor finds more to copy, while each new callee takes more bits to
    // name.
    CODE_PER_BYTE_OF_GAIN = 64 << 10,
};

// A repeat that was chosen.
typedef struct Outline {
    uint32_t length;
    uint32_t model;    // The site that gives the function.
    FunctionId origin; // The function of that site; NO_INDEX until it has been extracted.
    Interface interface;
    Code body;
    FunctionId function;
} Outline;

typedef struct Outliner {
    const PassRun *run;
    Module *module;
    Arena *arena;
    Prices prices;
    Tokens tokens;
    BitSet claimed; // Tokens.
    uint32_t room;  // For more functions.
    VECTOR(Outline) outlines;
    VECTOR(SortKey) sites;   // Each a position and an outline.
    uint32_t function_count; // Before outlining.
    uint32_t *first_sites;   // By function, with one more entry for the end.
} Outliner;

// Choosing

// The two words of `claimed` that a site lies in, and its bits in each.
typedef struct Span {
    uint64_t *words;
    uint64_t low;
    uint64_t high;
} Span;

static Span span_of(const Outliner *outliner, uint32_t position, uint32_t length) {
    const uint64_t bits = low_bits(length);
    return (Span){&outliner->claimed.words[position / 64], bits << position % 64,
                  bits >> 1 >> (63 - position % 64)};
}

static void flip_span(Span span) {
    span.words[0] ^= span.low;
    span.words[1] ^= span.high;
}

// Claims the sites that are still free, for the next outline. In a loop, only a long sequence that
// makes a call anyway can afford another.
static uint32_t claim_sites(Outliner *outliner, const Repeat *repeat) {
    const bool suits_loops = repeat->calls && repeat->length >= LEAST_LENGTH_IN_LOOP;
    const uint32_t before = outliner->sites.count;
    for (uint32_t i = 0; i < repeat->site_count; i++) {
        const uint32_t position = repeat->sites[i];
        const Span span = span_of(outliner, position, repeat->length);
        if (((span.words[0] & span.low) | (span.words[1] & span.high)) == 0 &&
            (suits_loops || !outliner->tokens.items[position].is_in_loop)) {
            flip_span(span);
            VECTOR_PUSH(outliner->arena, outliner->sites,
                        sort_key(position, outliner->outlines.count));
        }
    }
    return outliner->sites.count - before;
}

static void release_sites(Outliner *outliner, const Repeat *repeat, uint32_t count) {
    for (; count > 0; count--) {
        flip_span(span_of(outliner, sort_key_rank(VECTOR_POP(outliner->sites)), repeat->length));
    }
}

// About the saving at one site, so that long repeats go before the short ones that would break them
// up. A repeat with few sites is marked down.
static uint32_t priority(const Repeat *repeat, uint32_t site_count) {
    return (uint32_t)(repeat_gain(repeat, site_count) * 1024 / (site_count + FEW_SITES));
}

// Takes the repeats in order of priority. One that has lost much of that to better ones waits for
// the next round. Returns how many wait, at the start of the queue.
static uint32_t claim_in_turn(Outliner *outliner, Repeats repeats, SortKey *queue, uint32_t count,
                              bool is_last_round) {
    sort_keys(queue, count);
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count && outliner->outlines.count < outliner->room; i++) {
        const Repeat *const repeat = &repeats.items[sort_key_id(queue[i])];
        const uint32_t claimed = claim_sites(outliner, repeat);
        const bool pays =
            claimed != 0 && repeat_gain(repeat, claimed) >= outliner->prices.least_gain;
        const uint32_t now = pays ? priority(repeat, claimed) : 0;
        if (pays && !is_last_round && now < ~sort_key_rank(queue[i]) / 4 * 3) {
            queue[waiting++] = sort_key(~now, sort_key_id(queue[i]));
        } else if (pays && pass_may_rewrite(outliner->run)) {
            const uint32_t model = sort_key_rank(VECTOR_LAST(outliner->sites));
            VECTOR_PUSH(outliner->arena, outliner->outlines,
                        (Outline){repeat->length, model, .origin = NO_INDEX, .function = NO_INDEX});
            continue;
        }
        release_sites(outliner, repeat, claimed);
    }
    return waiting;
}

static void choose_outlines(Outliner *outliner, Repeats repeats) {
    outliner->claimed = bit_set_make(outliner->arena, (size_t)outliner->tokens.count + 64);
    SortKey *const queue = ARENA_ARRAY(outliner->arena, SortKey, repeats.count);
    for (uint32_t i = 0; i < repeats.count; i++) {
        queue[i] = sort_key(~priority(&repeats.items[i], repeats.items[i].site_count), i);
    }
    for (uint32_t round = 1, count = repeats.count; round <= CLAIM_ROUNDS; round++) {
        count = claim_in_turn(outliner, repeats, queue, count, round == CLAIM_ROUNDS);
    }
}

static void assign_sites_to_functions(Outliner *outliner) {
    sort_keys(outliner->sites.items, outliner->sites.count);
    outliner->first_sites = ARENA_ARRAY(outliner->arena, uint32_t, outliner->function_count + 1);
    uint32_t site = 0;
    for (FunctionId id = 0; id <= outliner->function_count; id++) {
        while (site < outliner->sites.count &&
               sort_key_rank(outliner->sites.items[site]) < outliner->tokens.starts[id]) {
            site++;
        }
        outliner->first_sites[id] = site;
    }
}

// Rewriting

// Goes through the sites of one function.
typedef struct Tour {
    const Outliner *outliner;
    const SortKey *next;
    const SortKey *end;
    TypeList locals;
    size_t offset;     // At the present site.
    uint32_t position; // Its token.
    CodeWriter body;   // What it would become.
    Extraction extraction;
    const Code *code;
    Failure *failure;
} Tour;

// Returns false if the function has no sites.
static bool tour_start(Tour *tour, const Outliner *outliner, Worker *worker, FunctionId id) {
    if (id >= outliner->function_count ||
        outliner->first_sites[id] == outliner->first_sites[id + 1]) {
        return false;
    }
    const Module *const module = outliner->module;
    const Code *const code = &module->functions.items[id].body;
    *tour = (Tour){outliner,
                   outliner->sites.items + outliner->first_sites[id],
                   outliner->sites.items + outliner->first_sites[id + 1],
                   locals_read(module, id, &worker->scratch),
                   cursor_at_body(code, &worker->failure).end,
                   outliner->tokens.starts[id],
                   code_writer_make(&worker->scratch),
                   .code = code,
                   .failure = &worker->failure};
    return true;
}

static void tour_move(Tour *tour, uint32_t position) {
    for (; tour->position < position; tour->position++) {
        tour->offset += token_size(tour->outliner->tokens.items[tour->position]);
    }
}

// Returns the outline of the next site, or NULL after the last.
static Outline *tour_next(Tour *tour) {
    if (tour->next == tour->end) {
        return NULL;
    }
    tour_move(tour, sort_key_rank(*tour->next));
    return &tour->outliner->outlines.items[sort_key_id(*tour->next++)];
}

static bool tour_extract(Tour *tour, const Outline *outline) {
    return extract_sequence(tour->outliner->module, tour->locals, tour->code->provenance,
                            cursor_at(tour->code, tour->offset, tour->failure),
                            tour->outliner->tokens.items + tour->position, outline->length,
                            &tour->body, &tour->extraction);
}

static void extract_models(void *state, Worker *worker, FunctionId id) {
    Tour tour;
    if (!tour_start(&tour, state, worker, id)) {
        return;
    }
    for (Outline *outline; (outline = tour_next(&tour)) != NULL;) {
        if (outline->model == tour.position && tour_extract(&tour, outline)) {
            outline->origin = id;
            outline->interface = tour.extraction.interface;
            outline->body = code_writer_finish(&tour.body, &worker->bodies);
        }
    }
}

static void add_functions(const Outliner *outliner) {
    for (uint32_t i = 0; i < outliner->outlines.count; i++) {
        Outline *const outline = &outliner->outlines.items[i];
        const Interface *const interface = &outline->interface;
        if (outline->origin != NO_INDEX) {
            const TypeId type = module_intern_signature(
                outliner->module, (TypeList){interface->parameters, interface->parameter_count},
                (TypeList){&interface->result, interface->result != TYPE_NONE});
            outline->function = add_derived_function(outliner->module, outline->origin, ".outlined",
                                                     type, outline->body);
        }
    }
}

static bool site_matches(Tour *tour, const Outline *outline) {
    return outline->function != NO_INDEX && tour_extract(tour, outline) &&
           memcmp(&tour->extraction.interface, &outline->interface, sizeof(Interface)) == 0 &&
           bytes_equal(buffer_bytes(&tour->body.buffer), outline->body.bytes);
}

// Steps over the next instruction if it reads `local` and belongs to no site.
static bool skip_read(Tour *tour, uint32_t local) {
    if (tour->next != tour->end && sort_key_rank(*tour->next) == tour->position) {
        return false;
    }
    Cursor next = cursor_at(tour->code, tour->offset, tour->failure);
    const Instruction instruction = cursor_read(&next);
    if (instruction.opcode != OP_LOCAL_GET || instruction.index != local) {
        return false;
    }
    tour_move(tour, tour->position + 1);
    return true;
}

static void replace_site(Tour *tour, const Outline *outline, CodeWriter *writer) {
    const Extraction *const extraction = &tour->extraction;
    for (uint32_t i = 0; i < extraction->argument_count; i++) {
        encode_indexed(writer, OP_LOCAL_GET, extraction->arguments[i]);
    }
    encode_indexed(writer, OP_CALL, outline->function);
    tour_move(tour, tour->position + outline->length);
    if (extraction->receiver != NO_INDEX) {
        encode_indexed(writer, skip_read(tour, extraction->receiver) ? OP_LOCAL_TEE : OP_LOCAL_SET,
                       extraction->receiver);
    }
}

static void replace_sites(void *state, Worker *worker, FunctionId id) {
    const Outliner *const outliner = state;
    Tour tour;
    if (!tour_start(&tour, outliner, worker, id)) {
        return;
    }
    const Code *const body = &outliner->module->functions.items[id].body;
    CodeWriter writer = code_writer_make(&worker->scratch);
    size_t copied = 0;
    for (const Outline *outline; (outline = tour_next(&tour)) != NULL;) {
        if (site_matches(&tour, outline)) {
            code_writer_copy(&writer, body, copied, tour.offset);
            replace_site(&tour, outline, &writer);
            copied = tour.offset;
        }
    }
    code_writer_copy(&writer, body, copied, body->bytes.size);
    module_replace_body(outliner->module, id, code_writer_finish(&writer, &worker->bodies));
}

static Prices prices_for(const PassOptions *options, const Module *module) {
    const uint32_t call = usual_call_size(module);
    const uint32_t surcharge = (uint32_t)(module_code_size(module) / CODE_PER_BYTE_OF_GAIN);
    return options->goal == GOAL_DOWNLOAD
               ? (Prices){call, LEAST_SAVING_FOR_DOWNLOAD, LEAST_GAIN_FOR_DOWNLOAD + surcharge}
               : (Prices){call, LEAST_SAVING, LEAST_GAIN + surcharge};
}

static void outline_repeats(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    recursion_ensure_cycles(module);
    Outliner outliner = {run,
                         module,
                         arena,
                         prices_for(run->options, module),
                         tokens_make(module, arena),
                         .room = room_for_functions(module),
                         .function_count = module->functions.count};
    choose_outlines(&outliner,
                    find_repeats(module->context, &outliner.tokens, outliner.prices, arena));
    assign_sites_to_functions(&outliner);
    module_for_each_body(module, extract_models, &outliner);
    add_functions(&outliner);
    module_for_each_body(module, replace_sites, &outliner);
}

const Pass outlining_pass = {
    .name = "outlining",
    .summary = "Turn repeated sequences of instructions into functions",
    .run_module = outline_repeats,
    .breaks_dwarf = true,
};
