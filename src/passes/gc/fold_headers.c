// Header folding: moves the fields that an object's vtable determines into the vtable.
//
//     new Point(vtable, itable, x); p.itable  =>  new Point(vtable, x); p.vtable.itable
//
// In the largest hierarchy of structs that start with a reference, that first field is the *key*.
// If every allocation takes its key from a global, and each such global always comes with the same
// constant for another field, that constant can live in the global's object. Reads then go through
// the key, and `optimize-slots` removes the field, which nothing reads any more.
#include "analysis/contents/hierarchy.h"
#include "code/constants.h"
#include "code/cursor.h"
#include "code/expression.h"
#include "code/prices.h"
#include "code/visitor.h"
#include "ir/lift.h"
#include "passes/registry.h"
#include "types/regroup.h"
#include "wasm/mentions.h"
#include "wasm/subtyping.h"

// Only the first few fields are considered.
enum { HEADER_SIZE = 4, LARGEST_VTABLE = 9000 };

// The first operands of an allocation, with a `nop` for each that is not constant.
typedef struct Header {
    Instruction fields[HEADER_SIZE];
} Header;

typedef struct Sightings {
    VECTOR(Header) headers;
    uint32_t reads[HEADER_SIZE];
    bool makes_vtables; // Other than as the whole of a global's initializer.
} Sightings;

typedef struct Folding {
    Module *module;
    Arena *arena;
    Hierarchy hierarchy;
    TypeId root;
    TypeId vtable;
    uint32_t vtable_size;
    bool moves[HEADER_SIZE]; // Until something shows that a field cannot.

    Sightings *sightings; // By function, and then one for the initializers.
    IndexVector vtables;  // The globals whose initializers make one.
    Header *of_global;    // What comes with each, or zeros.
} Folding;

static bool is_below(const Folding *folding, TypeId type, TypeId above) {
    return place_covers(hierarchy_place(&folding->hierarchy, above),
                        hierarchy_place(&folding->hierarchy, type));
}

static bool names_type_below(const Folding *folding, Instruction instruction, TypeId above) {
    return instruction_names(instruction.opcode, SPACE_TYPE) &&
           is_below(folding, instruction.index, above);
}

static bool allocates(Instruction instruction) {
    return (instruction_table[instruction.opcode].traits & ALLOCATES) != 0;
}

// Where a field that moves ends up in the vtable; for HEADER_SIZE, where the later ones start.
static uint32_t new_position(const Folding *folding, uint32_t field) {
    uint32_t position = folding->vtable_size;
    for (uint32_t i = 0; i < field; i++) {
        position += folding->moves[i];
    }
    return position;
}

// The hierarchy

static bool has_key(const Folding *folding, const PublicTypes *public_types, TypeId id) {
    const DefinedType *const types = folding->module->types.items;
    if (types[id].fields.count < 2 || *types[id].is_mutable) {
        return false;
    }
    const ValueType key = *types[id].fields.items;
    return type_names_id(key) && !type_is_nullable(key) &&
           types[type_heap(key)].kind == KIND_STRUCT && !type_is_public(public_types, id) &&
           !type_is_public(public_types, type_heap(key)) && !is_below(folding, type_heap(key), id);
}

static TypeId largest_root(const Folding *folding, const PublicTypes *public_types) {
    const HeapPlace *const all = hierarchy_place(&folding->hierarchy, HEAP_STRUCT);
    TypeId root = NO_INDEX;
    uint32_t most = 0;
    for (uint32_t rank = all->rank + 1; rank < all->rank + all->size;) {
        const TypeId id = folding->hierarchy.by_rank[rank];
        const uint32_t size = hierarchy_place(&folding->hierarchy, id)->size;
        if (size > most && has_key(folding, public_types, id)) {
            root = id;
            most = size;
        }
        rank += size;
    }
    return root;
}

// Their allocations take one more operand, and a descriptor is a vtable already.
static bool is_paired_member(const Folding *folding, TypeId id) {
    return definition_is_paired(&folding->module->types.items[id]) &&
           (is_below(folding, id, folding->root) || is_below(folding, id, folding->vtable));
}

// Returns whether any field might move.
static bool choose_fields(Folding *folding, const PublicTypes *public_types) {
    const DefinedType *const types = folding->module->types.items;
    folding->root = largest_root(folding, public_types);
    if (folding->root == NO_INDEX) {
        return false;
    }
    const DefinedType *const root = &types[folding->root];
    folding->vtable = type_heap(*root->fields.items);
    folding->vtable_size = types[folding->vtable].fields.count;
    for (uint32_t i = 1; i < min_u32(root->fields.count, HEADER_SIZE); i++) {
        folding->moves[i] = !root->is_mutable[i];
    }
    for (uint32_t rank = 0; rank < folding->hierarchy.count; rank++) {
        const TypeId id = folding->hierarchy.by_rank[rank];
        for (uint32_t i = 1; heap_is_defined(id) && i < HEADER_SIZE; i++) {
            folding->moves[i] = folding->moves[i] && types[id].fields.count < LARGEST_VTABLE &&
                                !is_paired_member(folding, id) &&
                                (!is_below(folding, id, folding->root) ||
                                 types[id].fields.items[i] == root->fields.items[i]);
        }
    }
    return new_position(folding, HEADER_SIZE) != folding->vtable_size;
}

// Allocations

static Instruction as_constant(const Module *module, Instruction instruction) {
    if (instruction.opcode == OP_REF_NULL) {
        instruction.named_type =
            type_reference(heap_bottom(module, type_heap(instruction.named_type)), true);
    }
    return instruction_is_fixed(module, &instruction) ? instruction
                                                      : (Instruction){.opcode = OP_NOP};
}

static void sight_allocations(const Folding *folding, const Graph *graph, Arena *arena) {
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const ValueVector nodes = graph_block_at(graph, position)->nodes;
        for (uint32_t n = 0; n < nodes.count; n++) {
            const Node *const node = graph_node(graph, nodes.items[n]);
            if (node->opcode != OP_STRUCT_NEW || !is_below(folding, node->index, folding->root)) {
                continue;
            }
            Header header = {0};
            for (uint32_t i = 0; i < min_u32(node->operand_count, HEADER_SIZE); i++) {
                header.fields[i] = as_constant(
                    graph->module, node_instruction(graph_node(graph, node->operands[i])));
            }
            VECTOR_PUSH(arena, folding->sightings[graph->function].headers, header);
        }
    }
}

static void sight_body(void *state, Worker *worker, FunctionId function) {
    const Folding *const folding = state;
    Sightings *const sightings = &folding->sightings[function];
    const Code *const body = &folding->module->functions.items[function].body;
    bool makes_objects = false;
    for (Cursor cursor = cursor_at_body(body, &worker->failure); cursor_next(&cursor);) {
        const Instruction instruction = cursor.instruction;
        const bool is_ours = names_type_below(folding, instruction, folding->root);
        if (allocates(instruction)) {
            makes_objects |= is_ours;
            sightings->makes_vtables |= names_type_below(folding, instruction, folding->vtable);
        } else if (is_ours && instruction.second < HEADER_SIZE) {
            sightings->reads[instruction.second]++;
        }
    }
    if (makes_objects) {
        sight_allocations(folding, graph_lift(folding->module, function, worker, false),
                          &worker->step);
    }
}

static void sight_expression(void *state, Code *code, GlobalId global) {
    Folding *const folding = state;
    Sightings *const sightings = &folding->sightings[folding->module->functions.count];
    const Expression expression = expression_decode(folding->module, code, folding->arena);
    for (uint32_t t = 0; t < expression.count; t++) {
        const Term *const term = &expression.items[t];
        if (names_type_below(folding, term->instruction, folding->root)) {
            Header header = {0};
            for (uint32_t i = 0; i < min_u32(term->operand_count, HEADER_SIZE); i++) {
                header.fields[i] =
                    as_constant(folding->module, expression.items[term->operands[i]].instruction);
            }
            VECTOR_PUSH(folding->arena, sightings->headers, header);
        } else if (names_type_below(folding, term->instruction, folding->vtable)) {
            const TypeList fields = folding->module->types.items[term->instruction.index].fields;
            sightings->makes_vtables |= global == NO_INDEX || t + 1 != expression.count ||
                                        term->operand_count != fields.count;
            VECTOR_PUSH(folding->arena, folding->vtables, global);
        }
    }
}

// Returns false if the key is not one of the vtables.
static bool match_header(Folding *folding, BitSet vtables, const Header *header) {
    const Instruction key = *header->fields;
    if (key.opcode != OP_GLOBAL_GET || !bit_set_has(vtables, key.index)) {
        return false;
    }
    Header *const known = &folding->of_global[key.index];
    if (known->fields->opcode != OP_GLOBAL_GET) {
        *known = *header;
    }
    for (uint32_t i = 1; i < HEADER_SIZE; i++) {
        folding->moves[i] &= header->fields[i].opcode != OP_NOP &&
                             instructions_equal(&header->fields[i], &known->fields[i]);
    }
    return true;
}

// Rules out the fields that vary for one vtable, that nothing reads, or whose reads would grow by
// more than the allocations shrink.
static bool match_headers(Folding *folding, BitSet vtables) {
    int64_t gains[HEADER_SIZE] = {0};
    bool is_read[HEADER_SIZE] = {0};
    bool matches = true;
    for (uint32_t s = 0; s <= folding->module->functions.count; s++) {
        const Sightings *const sightings = &folding->sightings[s];
        matches &= !sightings->makes_vtables;
        for (uint32_t i = 0; i < sightings->headers.count; i++) {
            matches &= match_header(folding, vtables, &sightings->headers.items[i]);
        }
        for (uint32_t i = 0; i < HEADER_SIZE; i++) {
            gains[i] += (int64_t)sightings->headers.count * PRICE_GLOBAL_READ -
                        (int64_t)sightings->reads[i] * PRICE_FIELD_ACCESS;
            is_read[i] |= sightings->reads[i] != 0;
        }
    }
    for (uint32_t i = 0; i < HEADER_SIZE; i++) {
        folding->moves[i] &=
            is_read[i] && gains[i] > (int64_t)folding->vtables.count * PRICE_GLOBAL_READ;
    }
    return matches;
}

// The order of the globals

// The vtables and whatever reads them are *late*: they go after all the others.
static BitSet find_late_globals(const Folding *folding, BitSet vtables) {
    const Module *const module = folding->module;
    const BitSet late = bit_set_make(folding->arena, module->globals.count);
    for (uint32_t position = 0; position < module->globals.count; position++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, position);
        if (module->globals.items[id].entity.removed) {
            continue;
        }
        const Code *const code = &module->globals.items[id].initializer;
        bool is_late = bit_set_has(vtables, id);
        for (uint32_t i = 0; i < code->reference_count; i++) {
            is_late |= reference_space(code->references[i]) == SPACE_GLOBAL &&
                       bit_set_has(late, code->references[i].id);
        }
        if (is_late) {
            bit_set_add(late, id);
        }
    }
    return late;
}

// A vtable that no object uses still needs values for its new fields, so it copies another's.
static void complete_vtables(Folding *folding, BitSet late) {
    Header filler = {0};
    for (uint32_t v = 0; v < folding->vtables.count; v++) {
        const Header *const header = &folding->of_global[folding->vtables.items[v]];
        filler = header->fields->opcode == OP_GLOBAL_GET ? *header : filler;
    }
    for (uint32_t v = 0; v < folding->vtables.count; v++) {
        Header *const header = &folding->of_global[folding->vtables.items[v]];
        *header = header->fields->opcode == OP_GLOBAL_GET ? *header : filler;
        for (uint32_t i = 1; i < HEADER_SIZE; i++) {
            folding->moves[i] &= header->fields[i].opcode != OP_GLOBAL_GET ||
                                 !bit_set_has(late, header->fields[i].index);
        }
    }
}

static void put_last(Module *module, BitSet late) {
    IndexVector order = {0};
    IndexVector last = {0};
    for (uint32_t position = 0; position < module->globals.count; position++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, position);
        IndexVector *const list = bit_set_has(late, id) ? &last : &order;
        VECTOR_PUSH(module->arena, *list, id);
    }
    for (uint32_t i = 0; i < last.count; i++) {
        VECTOR_PUSH(module->arena, order, last.items[i]);
    }
    module->order[SPACE_GLOBAL] = order;
}

// Edits

static bool accesses_field(Opcode opcode) {
    return opcode_is(opcode, FAMILIES_FIELD_ACCESS);
}

static void rewrite_access(Site *site) {
    const Folding *const folding = site->state;
    Instruction access = site->instruction;
    if (is_below(folding, access.index, folding->vtable) && access.second >= folding->vtable_size) {
        access.second += new_position(folding, HEADER_SIZE) - folding->vtable_size;
        encode_instruction(site_instead(site), &access);
    } else if (is_below(folding, access.index, folding->root) && access.second < HEADER_SIZE &&
               folding->moves[access.second]) {
        CodeWriter *const writer = site_instead(site);
        encode_indexed(writer, OP_STRUCT_GET, access.index);
        access.index = folding->vtable;
        access.second = new_position(folding, (uint32_t)access.second);
        encode_instruction(writer, &access);
    }
}

// A copy of an array with room for the moving fields, after those that all the vtables have.
static void *widen(const Folding *folding, const void *items, uint32_t count, size_t size,
                   Arena *arena) {
    const size_t before = folding->vtable_size * size;
    const size_t gap = new_position(folding, HEADER_SIZE) * size - before;
    uint8_t *const wider = arena_allocate_filled(arena, count * size + gap, 1, 0);
    for (size_t i = 0; i < count * size; i++) {
        wider[i < before ? i : i + gap] = ((const uint8_t *)items)[i];
    }
    return wider;
}

static void extend_global(const Folding *folding, GlobalId id) {
    Module *const module = folding->module;
    Code *const code = &module->globals.items[id].initializer;
    Expression expression = expression_decode(module, code, folding->arena);
    Term root = VECTOR_POP(expression);
    root.instruction.opcode = OP_STRUCT_NEW;
    root.operands =
        widen(folding, root.operands, root.operand_count, sizeof(uint32_t), folding->arena);
    for (uint32_t i = 1; i < HEADER_SIZE; i++) {
        if (folding->moves[i]) {
            const Instruction constant = folding->of_global[id].fields[i];
            root.operands[new_position(folding, i)] = expression.count;
            root.operand_count++;
            VECTOR_PUSH(folding->arena, expression, (Term){constant, .type = constant.named_type});
        }
    }
    VECTOR_PUSH(folding->arena, expression, root);
    *code = expression_encode(module, expression, folding->arena, module->arena);
}

static void extend_type(const Folding *folding, DefinedType *type) {
    Arena *const arena = folding->module->arena;
    const uint32_t added = new_position(folding, HEADER_SIZE) - folding->vtable_size;
    const TypeList old = type->fields;
    ValueType *const fields = widen(folding, old.items, old.count, sizeof(ValueType), arena);
    for (uint32_t i = 1; i < HEADER_SIZE; i++) {
        if (folding->moves[i]) {
            fields[new_position(folding, i)] =
                folding->module->types.items[folding->root].fields.items[i];
        }
    }
    type->is_mutable = widen(folding, type->is_mutable, old.count, sizeof(bool), arena);
    type->fields = (TypeList){fields, old.count + added};
    InnerName *const names =
        ARENA_COPY(arena, InnerName, type->field_names.items, type->field_names.count);
    for (uint32_t i = 0; i < type->field_names.count; i++) {
        names[i].index += names[i].index >= folding->vtable_size ? added : 0;
    }
    type->field_names.items = names;
}

static void move_fields(Folding *folding) {
    sites_visit_bodies(folding->module,
                       (SiteWalk){accesses_field, rewrite_access, folding,
                                  .uses = 1 << USE_OBJECT_TYPE, .keeps_labels = true});
    for (uint32_t i = 0; i < folding->vtables.count; i++) {
        extend_global(folding, folding->vtables.items[i]);
    }
    const HeapPlace *const place = hierarchy_place(&folding->hierarchy, folding->vtable);
    for (uint32_t rank = place->rank; rank < place->rank + place->size; rank++) {
        extend_type(folding, &folding->module->types.items[folding->hierarchy.by_rank[rank]]);
    }
}

static void fold_headers(const PassRun *run, Module *module) {
    if ((module->used_features & FEATURE_GC) == 0) {
        return;
    }
    Arena *const arena = &run->worker->temporary;
    module_redirect_duplicate_types(module, arena);
    const PublicTypes public_types = public_types_find(module, run->options->closed_world, arena);
    Folding folding = {module, arena, .hierarchy = hierarchy_make(module, arena)};
    if (!choose_fields(&folding, &public_types)) {
        return;
    }
    folding.sightings = ARENA_ZEROS(arena, Sightings, module->functions.count + 1);
    folding.of_global = ARENA_ZEROS(arena, Header, module->globals.count);
    module_visit_expressions(module, sight_expression, &folding);
    if (folding.sightings[module->functions.count].makes_vtables) {
        return;
    }
    const BitSet vtables = bit_set_make(arena, module->globals.count);
    for (uint32_t i = 0; i < folding.vtables.count; i++) {
        bit_set_add(vtables, folding.vtables.items[i]);
    }
    module_for_each_body(module, sight_body, &folding);
    const bool matches = match_headers(&folding, vtables);
    context_release_step(module->context);
    const BitSet late = find_late_globals(&folding, vtables);
    complete_vtables(&folding, late);
    if (matches && new_position(&folding, HEADER_SIZE) != folding.vtable_size &&
        pass_may_rewrite(run)) {
        move_fields(&folding);
        put_last(module, late);
        types_regroup(module, &public_types, GROUPS_KEPT, arena);
    }
}

const Pass fold_headers_pass = {
    .name = "fold-headers",
    .summary = "Move the fields that an object's vtable determines into the vtable",
    .run_module = fold_headers,
};
