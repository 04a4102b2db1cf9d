// Finds the segments at which a function can be entered, and orders them all into nested loops.
//
// The loops are those of a depth-first search from the start of the function (Havlak, "Nesting of
// Reducible and Irreducible Loops", 1997). A jump into the middle of one stays as Go wrote it, a
// jump through the `br_table`, so it is no edge here and the search stays near-linear.
#include "passes/go/go.h"
#include "support/bits.h"
#include "support/budget.h"
#include "support/sort.h"

typedef struct Vertex {
    IndexVector successors;
    IndexVector predecessors;
    uint32_t rank;     // In preorder, from 1.
    uint32_t rank_end; // After those of its descendants.
    SegmentId outer;   // A loop that it is known to be in, or itself: the union-find forest.
    uint32_t height;   // Of the nest of loops that it heads.
} Vertex;

typedef struct Search {
    Arena *arena;
    Vertex *vertices;
    Placement *placements;
    IndexVector postorder;
    IndexVector stack;
    uint32_t rank_count;
} Search;

// `recover` resumes at a call of `deferreturn`, which has no arguments and starts its segment.
static bool may_be_deferreturn(const Callee *callees, const Segment *segment, const Site *site) {
    return site->kind == SITE_CALL && site->start == segment->start && site->callee != NO_INDEX &&
           go_call_resumes(callees, site);
}

static void read_segment(const Search *search, const GoBody *body, const Callee *callees,
                         SegmentId id) {
    const Segment *const segment = &body->segments[id];
    Placement *const own = &search->placements[id];
    IndexVector *const successors = &search->vertices[id].successors;
    own->is_entry |= id == 0 || segment->is_named;
    own->falls_through = !segment->ends_flow && id + 1 < body->segment_count;
    for (uint32_t i = segment[0].first_site; i < segment[1].first_site; i++) {
        const Site *const site = &body->sites.items[i];
        if (site->kind == SITE_JUMP) {
            own->falls_through &= site->depth != 0;
            VECTOR_PUSH(search->arena, *successors, site->target);
        } else if (go_site_calls(site)) {
            own->falls_through &= site->depth != 0 || go_call_returns(callees, site);
            own->is_entry |= may_be_deferreturn(callees, segment, site);
            search->placements[site->target].is_entry |= go_call_resumes(callees, site);
        }
    }
    if (own->falls_through) {
        VECTOR_PUSH(search->arena, *successors, id + 1);
    }
}

static void visit(Search *search, SegmentId id) {
    Vertex *const vertex = &search->vertices[id];
    vertex->rank = ++search->rank_count;
    vertex->outer = id;
    // The last successor goes first, so that the reverse postorder is close to Go's own.
    SortKey *const keys = ARENA_ARRAY(search->arena, SortKey, vertex->successors.count);
    for (uint32_t i = 0; i < vertex->successors.count; i++) {
        keys[i] = sort_key(0, vertex->successors.items[i]);
    }
    sort_keys(keys, vertex->successors.count);
    for (uint32_t i = 0; i < vertex->successors.count; i++) {
        vertex->successors.items[i] = sort_key_id(keys[i]);
    }
    VECTOR_PUSH(search->arena, search->stack, id);
}

// It uses up the successors.
static void search_from(Search *search, SegmentId root) {
    for (visit(search, root); search->stack.count != 0;) {
        const SegmentId id = VECTOR_LAST(search->stack);
        Vertex *const vertex = &search->vertices[id];
        if (vertex->successors.count == 0) {
            vertex->rank_end = search->rank_count + 1;
            VECTOR_PUSH(search->arena, search->postorder, VECTOR_POP(search->stack));
            continue;
        }
        const SegmentId next = VECTOR_POP(vertex->successors);
        VECTOR_PUSH(search->arena, search->vertices[next].predecessors, id);
        if (search->vertices[next].rank == 0) {
            visit(search, next);
        }
    }
}

static SegmentId outermost(Vertex *vertices, SegmentId id) {
    while (vertices[id].outer != id) {
        id = vertices[id].outer = vertices[vertices[id].outer].outer;
    }
    return id;
}

// Walks backwards from the header's back edges, among its descendants. Inner loops are known by
// now.
static void collect_loop(Search *search, SegmentId header) {
    Vertex *const vertices = search->vertices;
    Placement *const loop = &search->placements[header];
    VECTOR_PUSH(search->arena, search->stack, header);
    while (search->stack.count != 0) {
        const IndexVector sources = vertices[VECTOR_POP(search->stack)].predecessors;
        for (uint32_t i = 0; i < sources.count; i++) {
            const uint32_t rank = vertices[sources.items[i]].rank;
            if (rank < vertices[header].rank || rank >= vertices[header].rank_end) {
                continue;
            }
            loop->is_header = true;
            const SegmentId member = outermost(vertices, sources.items[i]);
            if (member != header) {
                vertices[member].outer = search->placements[member].parent = header;
                loop->size += search->placements[member].size;
                vertices[header].height =
                    max_u32(vertices[header].height, vertices[member].height + 1);
                VECTOR_PUSH(search->arena, search->stack, member);
            }
        }
    }
}

// Each loop dispatches to all the entries inside it, so a deep nest would take quadratic room.
static void find_loops(Search *search) {
    enum { DEEPEST_NEST = BUDGET(32, 2) };
    uint32_t deepest = 0;
    for (uint32_t i = 0; i < search->postorder.count; i++) {
        collect_loop(search, search->postorder.items[i]);
        deepest = max_u32(deepest, search->vertices[search->postorder.items[i]].height);
    }
    for (uint32_t i = 0; deepest > DEEPEST_NEST && i < search->postorder.count; i++) {
        Placement *const own = &search->placements[search->postorder.items[i]];
        own->size = 1;
        own->parent = NO_SEGMENT;
        own->is_header = false;
    }
}

// Within each loop, its segments and inner loops keep their reverse postorder.
static IndexVector assign_positions(const Search *search, uint32_t segment_count) {
    const uint32_t count = search->postorder.count;
    const IndexVector order = {ARENA_ARRAY(search->arena, SegmentId, count), count, count};
    uint32_t *const next_in_loop = ARENA_ARRAY(search->arena, uint32_t, segment_count);
    uint32_t next_outside = 0;
    for (uint32_t i = count; i-- > 0;) {
        const SegmentId id = search->postorder.items[i];
        Placement *const own = &search->placements[id];
        uint32_t *const next =
            own->parent != NO_SEGMENT ? &next_in_loop[own->parent] : &next_outside;
        own->position = *next;
        *next += own->size;
        next_in_loop[id] = own->position + 1;
        order.items[own->position] = id;
    }
    return order;
}

static bool is_in_loop(const Placement *segment, const Placement *header) {
    return header->is_header && segment->position - header->position < header->size;
}

bool go_is_side_jump(const Layout *layout, SegmentId from, SegmentId to) {
    const Placement *const source = &layout->placements[from];
    const Placement *const target = &layout->placements[to];
    if (target->position <= source->position) {
        return !is_in_loop(source, target);
    }
    return target->parent != NO_SEGMENT && !is_in_loop(source, &layout->placements[target->parent]);
}

Layout go_lay_out(const GoBody *body, const Callee *callees, Arena *arena) {
    const uint32_t count = body->segment_count;
    Search search = {arena, ARENA_ZEROS(arena, Vertex, count),
                     .placements = ARENA_ARRAY(arena, Placement, count)};
    for (SegmentId id = 0; id < count; id++) {
        search.placements[id] = (Placement){.position = NO_INDEX, .size = 1, .parent = NO_SEGMENT};
    }
    for (SegmentId id = 0; id < count; id++) {
        read_segment(&search, body, callees, id);
    }
    for (SegmentId id = 0; id < count; id++) {
        if (search.placements[id].is_entry && search.vertices[id].rank == 0) {
            search_from(&search, id);
        }
    }
    find_loops(&search);
    Layout layout = {search.placements, assign_positions(&search, count), false};
    for (SegmentId id = 0; id < count; id++) {
        const IndexVector sources = search.vertices[id].predecessors;
        for (uint32_t i = 0; i < sources.count; i++) {
            if (go_is_side_jump(&layout, sources.items[i], id)) {
                layout.has_side_jumps = layout.placements[id].is_entry = true;
            }
        }
    }
    return layout;
}
