#include "passes/layout/recolour/webs.h"

#include "code/cursor.h"
#include "code/locals.h"
#include "support/bits.h"

typedef struct Label {
    uint32_t target; // The step after which a branch to it goes on.
    bool is_held;    // What is live there has been noted.
} Label;

typedef struct Finder {
    Arena *arena;
    const Reader *reader;
    const FlowStep *steps;
    const LocalSet *live_after;
    VECTOR(Label) labels;
    // By local: the last step that an edge carries its value over. `held` may have stale members.
    uint32_t held_until[LOCAL_SET_SIZE];
    LocalSet held;
    uint32_t first_release; // No member is stale up to this step.
} Finder;

static void hold(Finder *finder, LocalSet locals, uint32_t until) {
    finder->held |= locals;
    finder->first_release = min_u32(finder->first_release, until);
    for (; locals != 0; locals &= locals - 1) {
        uint32_t *const held_until = &finder->held_until[count_trailing_zeros(locals)];
        *held_until = max_u32(*held_until, until);
    }
}

static LocalSet held_at(Finder *finder, uint32_t place) {
    if (place > finder->first_release) {
        finder->first_release = UINT32_MAX;
        for (LocalSet left = finder->held; left != 0; left &= left - 1) {
            const uint32_t local = count_trailing_zeros(left);
            if (finder->held_until[local] < place) {
                finder->held ^= (LocalSet)1 << local;
            } else {
                finder->first_release = min_u32(finder->first_release, finder->held_until[local]);
            }
        }
    }
    return finder->held;
}

static void branch(Finder *finder, uint32_t depth) {
    Label *const label = &finder->labels.items[finder->labels.count - 1 - depth];
    if (!label->is_held) {
        label->is_held = true;
        hold(finder, finder->live_after[label->target], label->target);
    }
}

static void open_construct(Finder *finder, uint32_t place) {
    const Opcode opcode = finder->steps[place].opcode;
    const uint32_t arm_end = finder->steps[place].index;
    const bool has_else = finder->steps[arm_end].opcode == OP_ELSE;
    VECTOR_PUSH(finder->arena, finder->labels,
                (Label){has_else ? finder->steps[arm_end].index : arm_end, opcode == OP_LOOP});
    if (opcode != OP_BLOCK) {
        hold(finder, finder->live_after[opcode == OP_LOOP ? place : arm_end], arm_end);
    }
}

static void follow_control(Finder *finder, uint32_t place) {
    const FlowStep step = finder->steps[place];
    switch (step.opcode) {
    case OP_BLOCK:
    case OP_LOOP:
    case OP_IF:
        open_construct(finder, place);
        break;
    case OP_ELSE:
        branch(finder, 0);
        break;
    case OP_END:
        finder->labels.count--;
        break;
    case OP_BR_TABLE: {
        Reader labels = flow_step_labels(finder->reader, step);
        for (uint32_t left = read_u32(&labels) + 1; left > 0; left--) {
            branch(finder, read_u32(&labels));
        }
        break;
    }
    default:
        if (flow_step_branches(step)) {
            branch(finder, step.index);
        }
        break;
    }
}

// By local: those of its type. Validation cares where a local without a default is written, so
// such a one has none.
static void find_peers(TypeList locals, LocalSet *peers) {
    const uint32_t count = min_u32(locals.count, LOCAL_SET_SIZE);
    for (LocalSet left = low_bits(count); left != 0;) {
        const ValueType type = locals.items[count_trailing_zeros(left)];
        LocalSet alike = 0;
        for (uint32_t i = 0; i < count; i++) {
            alike |= (LocalSet)(locals.items[i] == type) << i;
        }
        left &= ~alike;
        for (LocalSet each = alike; each != 0; each &= each - 1) {
            peers[count_trailing_zeros(each)] = type_is_defaultable(type) ? alike : 0;
        }
    }
}

static void link_accesses(Finder *finder, TypeList locals, uint32_t parameter_count, Webs *webs) {
    LocalSet peers[LOCAL_SET_SIZE];
    find_peers(locals, peers);
    uint32_t latest[LOCAL_SET_SIZE]; // By local: its place in `all`.
    memset(latest, 0xFF, sizeof latest);
    VECTOR_PUSH(finder->arena, finder->labels, (Label){.is_held = true});
    for (uint32_t place = 0; place < webs->word_count; place++) {
        const FlowStep step = finder->steps[place];
        if (!flow_step_accesses(step)) {
            follow_control(finder, place);
            continue;
        }
        const LocalSet held = held_at(finder, place);
        const bool is_fresh = step.opcode != OP_LOCAL_GET && (held >> step.index & 1) == 0;
        if (is_fresh || (latest[step.index] == NO_INDEX && step.index >= parameter_count)) {
            latest[step.index] = webs->all.count;
            VECTOR_PUSH(finder->arena, webs->all,
                        (Web){place, place, peers[step.index], held | finder->live_after[place],
                              !is_fresh});
            webs->accesses[place].web = place;
        } else if (latest[step.index] != NO_INDEX) {
            Web *const web = &webs->all.items[latest[step.index]];
            webs->accesses[web->end].next = place;
            webs->accesses[place].web = web->start;
            web->end = place;
        }
    }
}

static Word word_of(const Cursor *cursor, FlowStep step) {
    enum { ACCESS_SIZE = 2, LONGEST_WORD = 8, NOT_AN_ACCESS = 1 << 15 };
    const uint8_t *const bytes = cursor->reader.origin + cursor->start;
    if (flow_step_accesses(step)) {
        return (Word){*bytes, ACCESS_SIZE, (uint8_t)step.index};
    }
    const uint32_t size = min_u32(cursor->end - cursor->start, LONGEST_WORD);
    uint64_t encoding = 0;
    for (uint32_t i = 0; i < size; i++) {
        encoding = encoding << 8 | bytes[i];
    }
    return (Word){(uint16_t)(hash_mix(size, encoding) | NOT_AN_ACCESS), (uint8_t)size, NO_LOCAL};
}

Webs webs_find(const Module *module, FunctionId function, Word *words, Arena *arena) {
    const Code *const body = &module->functions.items[function].body;
    Webs webs = {.accesses = ARENA_ARRAY(arena, Access, body->bytes.size)};
    FlowStep *const steps = ARENA_ARRAY(arena, FlowStep, body->bytes.size);
    bool has_handlers = body->has_try;
    Cursor cursor = cursor_at_body(body, arena->failure);
    for (; cursor_next(&cursor); webs.word_count++) {
        const FlowStep step = flow_step(&cursor.reader, &cursor.instruction);
        steps[webs.word_count] = step;
        words[webs.word_count] = word_of(&cursor, step);
        webs.accesses[webs.word_count] = (Access){.offset = cursor.start + 1};
        has_handlers |= opcode_resumes(step.opcode);
    }
    if (!has_handlers) {
        Finder finder = {arena, &cursor.reader, steps,
                         .live_after =
                             find_live_locals(&cursor.reader, steps, webs.word_count, arena)};
        link_accesses(&finder, locals_read(module, function, arena),
                      module_function_type(module, function)->parameters.count, &webs);
    }
    return webs;
}
