#include "passes/gc/types/type_uses.h"

#include "code/cursor.h"
#include "code/expression.h"

typedef struct Tour {
    Module *module;
    SiteVisitor *visit;
    void *state;
} Tour;

// Moves the site's references on to those before its end. Returns whether one is to a type.
static bool take_references(Site *site, const Reference *limit) {
    site->references += site->reference_count;
    bool names_type = false;
    uint32_t count = 0;
    for (; site->references + count != limit && site->references[count].offset < site->end;
         count++) {
        names_type |= reference_space(site->references[count]) == SPACE_TYPE;
    }
    site->reference_count = count;
    return names_type;
}

static void visit_code(const Tour *tour, Worker *worker, Code *code, Function *function) {
    const bool is_body = function != NULL;
    uint32_t wanted = code->reference_count;
    while (wanted != 0 && reference_space(code->references[wanted - 1]) != SPACE_TYPE) {
        wanted--;
    }
    if (wanted == 0) {
        return;
    }
    Arena *const scratch = &worker->scratch;
    const ArenaMark mark = arena_mark(scratch);
    Splice splice = is_body ? splice_body(function, scratch) : splice_make(code, scratch);
    Site site = {.instruction.opcode = OP_NOP,
                 .is_in_body = is_body,
                 .worker = worker->index,
                 .references = code->references,
                 .splice = &splice};
    Reader reader = reader_in(code, 0, &worker->failure);
    if (is_body) {
        decode_local_count(&reader);
    }
    for (;;) {
        site.start = site.end;
        site.end = reader_offset(&reader);
        if (take_references(&site, code->references + code->reference_count)) {
            tour->visit(tour->state, &site);
        }
        if (site.end > code->references[wanted - 1].offset) {
            break;
        }
        decode_instruction(&reader, &site.instruction);
    }
    splice_finish(&splice, &worker->lasting);
    arena_release(scratch, mark);
}

static void visit_expression(void *state, Code *code, GlobalId global) {
    (void)global;
    const Tour *const tour = state;
    visit_code(tour, context_main_worker(tour->module->context), code, NULL);
}

static void visit_body(void *state, Worker *worker, FunctionId id) {
    const Tour *const tour = state;
    Function *const function = &tour->module->functions.items[id];
    visit_code(tour, worker, &function->body, function);
}

void types_visit_sites(Module *module, SiteOrder order, SiteVisitor *visit, void *state) {
    Tour tour = {module, visit, state};
    module_visit_expressions(module, visit_expression, &tour);
    if (order == SITES_IN_PARALLEL) {
        module_for_each_body(module, visit_body, &tour);
        return;
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            visit_body(&tour, context_main_worker(module->context), id);
        }
    }
}

void site_set_type(const Site *site, TypeId type) {
    Instruction instruction = site->instruction;
    instruction.index = type;
    splice_put(site->splice, site->start, site->end, instruction);
}

static void note_type(const TypeUses *uses, BitSet set, HeapType heap) {
    if (heap_is_defined(heap)) {
        bit_set_add(set, uses->module->types.items[heap].canonical);
    }
}

static void note_use(void *state, const Site *site) {
    const TypeUses *const uses = (const TypeUses *)state + site->worker;
    const Instruction *const instruction = &site->instruction;
    switch (instruction->opcode) {
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        note_type(uses, uses->tested, type_heap(instruction->named_type));
        break;
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
        note_type(uses, uses->tested, type_heap(instruction->cast.target));
        break;
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        note_type(uses, uses->checked, type_heap(instruction->named_type));
        break;
    case OP_CALL_INDIRECT:
    case OP_RETURN_CALL_INDIRECT:
        note_type(uses, uses->checked, instruction->index);
        break;
    default:
        if (site_allocates(site)) {
            note_type(uses, uses->made, instruction->index);
        }
        break;
    }
}

TypeUses types_find_uses(Module *module, Arena *arena) {
    const uint32_t count = module->types.count;
    const uint32_t worker_count = context_worker_count(module->context);
    TypeUses *const by_worker = ARENA_ARRAY(arena, TypeUses, worker_count);
    for (uint32_t i = 0; i < worker_count; i++) {
        by_worker[i] = (TypeUses){module, bit_set_make(arena, count), bit_set_make(arena, count),
                                  bit_set_make(arena, count)};
    }
    types_visit_sites(module, SITES_IN_PARALLEL, note_use, by_worker);
    const TypeUses uses = by_worker[0];
    for (uint32_t i = 1; i < worker_count; i++) {
        for (uint32_t word = 0; word <= count / 64; word++) {
            uses.made.words[word] |= by_worker[i].made.words[word];
            uses.tested.words[word] |= by_worker[i].tested.words[word];
            uses.checked.words[word] |= by_worker[i].checked.words[word];
        }
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (!module->functions.items[id].entity.removed) {
            note_type(&uses, uses.made, module->functions.items[id].type);
        }
    }
    return uses;
}
