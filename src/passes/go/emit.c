// Writes a Go function with its jumps as plain branches.
//
// The function and each loop are a *region*, whose items are segments and inner loops. A region
// opens a block for each item, and then dispatches on the place. A goroutine that resumes inside a
// loop passes through the dispatch of each loop around it; every other way into one clears the
// place.
#include "passes/go/go.h"

// The places from this one up to the next case's go to the item that starts with that segment.
typedef struct Case {
    uint32_t place;
    SegmentId item;
} Case;

// A label is known by how many constructs are open outside it.
typedef struct Region {
    IndexVector items;
    VECTOR(Case) cases;
    uint32_t loop_label;
    uint32_t header_label;
} Region;

typedef struct Emitter {
    const GoBody *body;
    const Layout *layout;
    const Callee *callees;
    CodeWriter *writer;
    Region *regions;  // By header; the function's comes last.
    uint32_t *labels; // By segment: of the block that ends before its item.
    uint32_t depth;
    uint32_t unwind_label;
} Emitter;

static const Placement *placement_of(const Emitter *emitter, SegmentId id) {
    return &emitter->layout->placements[id];
}

static Region *region_of(const Emitter *emitter, SegmentId header) {
    return &emitter->regions[header != NO_SEGMENT ? header : emitter->body->segment_count];
}

static uint32_t open_construct(Emitter *emitter, Opcode opcode) {
    encode_indexed(emitter->writer, opcode, TYPE_NONE);
    return emitter->depth++;
}

static void close_construct(Emitter *emitter) {
    EMIT(emitter->writer, OP(END));
    emitter->depth--;
}

static uint32_t distance_to(const Emitter *emitter, uint32_t label) {
    return emitter->depth - 1 - label;
}

static void emit_branch(const Emitter *emitter, Opcode opcode, uint32_t label) {
    encode_indexed(emitter->writer, opcode, distance_to(emitter, label));
}

// Regions

static void add_case(Arena *arena, Region *region, Case next) {
    if (region->cases.count == 0 || VECTOR_LAST(region->cases).item != next.item) {
        VECTOR_PUSH(arena, region->cases, next);
    }
}

static void find_regions(const Emitter *emitter, Arena *arena) {
    const IndexVector order = emitter->layout->order;
    for (uint32_t i = 0; i < order.count; i++) {
        const SegmentId id = order.items[i];
        VECTOR_PUSH(arena, region_of(emitter, placement_of(emitter, id)->parent)->items, id);
        if (placement_of(emitter, id)->is_header) {
            add_case(arena, region_of(emitter, id), (Case){0, id});
        }
    }
    for (SegmentId id = 0; id < emitter->body->segment_count; id++) {
        if (!placement_of(emitter, id)->is_entry) {
            continue;
        }
        const uint32_t place = emitter->body->segments[id].first_place;
        if (placement_of(emitter, id)->is_header) {
            add_case(arena, region_of(emitter, id), (Case){place, id});
        }
        for (SegmentId item = id; item != NO_SEGMENT; item = placement_of(emitter, item)->parent) {
            add_case(arena, region_of(emitter, placement_of(emitter, item)->parent),
                     (Case){place, item});
        }
    }
}

static uint32_t label_of_case(const Emitter *emitter, SegmentId header, uint32_t index) {
    const Region *const region = region_of(emitter, header);
    const SegmentId item = region->cases.items[index].item;
    return item == header ? region->header_label : emitter->labels[item];
}

// For the cases from `first` on.
static void emit_table(const Emitter *emitter, SegmentId header, uint32_t first) {
    const Region *const region = region_of(emitter, header);
    const Case *const cases = region->cases.items;
    const uint32_t last = region->cases.count - 1;
    Buffer *const labels = &emitter->writer->buffer;
    EMIT(emitter->writer, GET(GO_PLACE_LOCAL), GO_I32(cases[first].place), OP(I32_SUB),
         OP(BR_TABLE));
    write_unsigned(labels, cases[last].place - cases[first].place);
    for (uint32_t i = first; i < last; i++) {
        for (uint32_t place = cases[i].place; place < cases[i + 1].place; place++) {
            write_unsigned(labels, distance_to(emitter, label_of_case(emitter, header, i)));
        }
    }
    write_unsigned(labels, distance_to(emitter, label_of_case(emitter, header, last)));
}

// The first case nearly always holds, so it has a test of its own. The others get a table, or tests
// too where those are few and shorter.
static void emit_dispatch(const Emitter *emitter, SegmentId header) {
    enum { TEST_SIZE = 8, MOST_TESTS = 16 };
    const Region *const region = region_of(emitter, header);
    const Case *const cases = region->cases.items;
    const uint32_t last = region->cases.count - 1;
    for (uint32_t i = 0; i < last; i++) {
        if (i == 1 && (last > MOST_TESTS ||
                       cases[last].place - cases[i].place < (last - i - 1) * TEST_SIZE)) {
            emit_table(emitter, header, i);
            return;
        }
        if (i == 0 && header != NO_SEGMENT && !placement_of(emitter, header)->is_entry) {
            EMIT(emitter->writer, GET(GO_PLACE_LOCAL), OP(I32_EQZ));
        } else {
            EMIT(emitter->writer, GET(GO_PLACE_LOCAL), GO_I32(cases[i + 1].place), OP(I32_LT_U));
        }
        emit_branch(emitter, OP_BR_IF, label_of_case(emitter, header, i));
    }
    emit_branch(emitter, OP_BR, label_of_case(emitter, header, last));
}

static void open_items(Emitter *emitter, const Region *region) {
    for (uint32_t i = region->items.count; i-- > 0;) {
        emitter->labels[region->items.items[i]] = open_construct(emitter, OP_BLOCK);
    }
}

static bool loop_dispatches(const Emitter *emitter, SegmentId header) {
    return region_of(emitter, header)->cases.count > 1;
}

static void open_loop(Emitter *emitter, SegmentId header) {
    Region *const region = region_of(emitter, header);
    region->loop_label = open_construct(emitter, OP_LOOP);
    open_items(emitter, region);
    if (loop_dispatches(emitter, header)) {
        region->header_label = open_construct(emitter, OP_BLOCK);
        emit_dispatch(emitter, header);
        close_construct(emitter);
    }
}

// Jumps and calls

static void emit_place(const Emitter *emitter, uint32_t place) {
    EMIT(emitter->writer, GO_I32(place), SET(GO_PLACE_LOCAL));
}

static void emit_forward_jump(const Emitter *emitter, SegmentId to) {
    if (loop_dispatches(emitter, to)) {
        emit_place(emitter, 0);
    }
    emit_branch(emitter, OP_BR, emitter->labels[to]);
}

static void emit_jump(const Emitter *emitter, SegmentId from, SegmentId to) {
    if (go_is_side_jump(emitter->layout, from, to)) {
        emit_place(emitter, emitter->body->segments[to].first_place);
        emit_branch(emitter, OP_BR, region_of(emitter, NO_SEGMENT)->loop_label);
    } else if (placement_of(emitter, to)->position > placement_of(emitter, from)->position) {
        emit_forward_jump(emitter, to);
    } else {
        if (loop_dispatches(emitter, to)) {
            emit_place(emitter, 0);
        }
        emit_branch(emitter, OP_BR, region_of(emitter, to)->loop_label);
    }
}

static void emit_call(const Emitter *emitter, SegmentId from, const Site *call) {
    CodeWriter *const writer = emitter->writer;
    if (call->callee != NO_INDEX && emitter->callees[call->callee].takes_address &&
        call->return_address <= UINT32_MAX) {
        EMIT(writer, GO_I32(call->return_address), CALL(call->callee));
    } else {
        code_writer_copy(writer, emitter->body->code, call->start, call->call_end);
    }
    if (!go_call_returns(emitter->callees, call)) {
        EMIT(writer, OP(RETURN));
        return;
    }
    if (call->kind == SITE_FINAL_CALL) {
        EMIT(writer, TRAP_IF);
    } else {
        emit_branch(emitter, OP_BR_IF, emitter->unwind_label);
    }
    // An entry reads the stack pointer itself, so that no copies of it meet there.
    const bool comes_to_entry = call->end == emitter->body->segments[from].end &&
                                placement_of(emitter, from)->falls_through &&
                                placement_of(emitter, from + 1)->is_entry;
    if (!comes_to_entry) {
        EMIT(writer, GO_LOAD_STACK);
    }
}

static void emit_segment(Emitter *emitter, SegmentId id) {
    const GoBody *const body = emitter->body;
    const Segment *const segment = &body->segments[id];
    if (id != 0 && placement_of(emitter, id)->is_entry) {
        EMIT(emitter->writer, GO_LOAD_STACK);
    }
    uint32_t copied = segment->start;
    for (uint32_t i = segment[0].first_site; i < segment[1].first_site; i++) {
        const Site *const site = &body->sites.items[i];
        code_writer_copy(emitter->writer, body->code, copied, site->start);
        copied = site->end;
        emitter->depth += site->depth;
        if (site->kind == SITE_JUMP) {
            emit_jump(emitter, id, site->target);
        } else if (go_site_calls(site)) {
            emit_call(emitter, id, site);
        }
        emitter->depth -= site->depth;
    }
    code_writer_copy(emitter->writer, body->code, copied, segment->end);
    if (placement_of(emitter, id)->falls_through) {
        emit_jump(emitter, id, id + 1);
    } else {
        EMIT(emitter->writer, OP(UNREACHABLE));
    }
}

// The function

// No place is as large as a PC, so one parameter can be either.
static void emit_push(Emitter *emitter) {
    EMIT(emitter->writer, GET(GO_PLACE_LOCAL), GO_I32(GO_PLACE_BITS), OP(I32_SHR_U));
    open_construct(emitter, OP_IF);
    EMIT(emitter->writer, GO_BEGIN_PUSH, GET(GO_PLACE_LOCAL), OP(I64_EXTEND_I32_U), GO_END_PUSH);
    emit_forward_jump(emitter, 0);
    close_construct(emitter);
}

static void emit_items(Emitter *emitter) {
    const IndexVector order = emitter->layout->order;
    for (uint32_t position = 0; position < order.count; position++) {
        const SegmentId id = order.items[position];
        const Placement *const own = placement_of(emitter, id);
        close_construct(emitter);
        if (own->is_header) {
            open_loop(emitter, id);
        }
        emit_segment(emitter, id);
        for (SegmentId loop = own->is_header ? id : own->parent;
             loop != NO_SEGMENT &&
             placement_of(emitter, loop)->position + placement_of(emitter, loop)->size ==
                 position + 1;
             loop = placement_of(emitter, loop)->parent) {
            close_construct(emitter);
        }
    }
}

void go_emit(const GoBody *body, const Layout *layout, const Callee *callees, FunctionId function,
             CodeWriter *writer) {
    Arena *const arena = writer->buffer.arena;
    Emitter emitter = {body,
                       layout,
                       callees,
                       writer,
                       ARENA_ZEROS(arena, Region, body->segment_count + 1),
                       .labels = ARENA_ARRAY(arena, uint32_t, body->segment_count)};
    find_regions(&emitter, arena);

    // With the block first, the body lacks Go's prologue, which tells a second run to leave it.
    code_writer_copy(writer, body->code, 0, body->locals_end);
    emitter.unwind_label = open_construct(&emitter, OP_BLOCK);
    EMIT(writer, GO_LOAD_STACK);
    Region *const whole = region_of(&emitter, NO_SEGMENT);
    if (layout->has_side_jumps) {
        whole->loop_label = open_construct(&emitter, OP_LOOP);
    }
    open_items(&emitter, whole);
    if (callees[function].takes_address) {
        emit_push(&emitter);
    }
    emit_dispatch(&emitter, NO_SEGMENT);
    emit_items(&emitter);
    if (layout->has_side_jumps) {
        close_construct(&emitter);
    }
    EMIT(writer, OP(UNREACHABLE));
    close_construct(&emitter);
    EMIT(writer, GO_I32(1), OP(END));
}
