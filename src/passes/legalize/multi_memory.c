// Multi-memory lowering: lays all memories end to end, so `load $second (p)` becomes
// `load(p + second_start)`. Growing one memory moves those after it.
#include "analysis/census.h"
#include "code/expression.h"
#include "code/visitor.h"
#include "passes/legalize/copy_and_fill.h"
#include "passes/registry.h"

// The code for growing is quadratic in this.
enum { MAX_COMBINED_MEMORIES = 1000 };

// Each memory has these helpers. The last takes an address and a length, checks them, and gives the
// address in the combined memory.
enum { SIZE_HELPER, GROW_HELPER, LOCATE_HELPER, HELPER_COUNT };

// What was one memory.
typedef struct Region {
    Memory memory;
    uint64_t first_page;
    GlobalId start; // In bytes; NO_INDEX for the first region.
    MemoryId next;  // NO_INDEX for the last.
} Region;

typedef struct Layout {
    Module *module;
    bool checks_bounds;
    MemoryId first;
    Memory combined;
    ValueType type;
    uint64_t most_pages; // So that the size in bytes is still an address.
    Region *regions;     // By MemoryId.
    FunctionId first_helper;
} Layout;

static uint64_t greatest_address(const Layout *layout) {
    return layout->type == TYPE_I64 ? UINT64_MAX : UINT32_MAX;
}

static Instruction call_helper(const Layout *layout, uint64_t memory, uint32_t helper) {
    return CALL(layout->first_helper + (uint32_t)memory * HELPER_COUNT + helper);
}

// Code.

// Not before all operands are computed, since a later one may grow a memory.
static void relocate(Site *site, uint32_t depth, uint64_t memory, Instruction length,
                     Instruction conversion) {
    const Layout *const layout = site->state;
    const GlobalId start = layout->regions[memory].start;
    if (layout->checks_bounds) {
        CodeWriter *const writer = site_at_operand(site, depth);
        if (length.opcode == OP_LOCAL_GET) {
            length.index = site_spilled_operand(site, 0);
        }
        EMIT(writer, length, conversion, call_helper(layout, memory, LOCATE_HELPER));
    } else if (start != NO_INDEX) {
        EMIT(site_at_operand(site, depth), OP_WITH(GLOBAL_GET, start),
             INTEGER_OP(layout->type, ADD));
    }
}

static void lower_access(Site *site) {
    const Layout *const layout = site->state;
    Instruction access = site->instruction;
    const InstructionInfo *const info = &instruction_table[access.opcode];
    if (access.offset > greatest_address(layout) - info->extent) {
        EMIT(site_instead(site), OP(UNREACHABLE));
        return;
    }
    relocate(site, info->operand_count - 1U, access.access.memory,
             INTEGER(layout->type, access.offset + info->extent), OP(NOP));
    access.access.memory = 0;
    EMIT(site_instead(site), access);
}

static bool uses_memory(Opcode opcode) {
    return opcode_is_access(opcode) || instruction_names(opcode, SPACE_MEMORY) ||
           opcode == OP_MEMORY_INIT;
}

static void lower_instruction(Site *site) {
    const Layout *const layout = site->state;
    const Instruction *const old = &site->instruction;
    const Instruction last_operand = OP(LOCAL_GET);
    switch (old->opcode) {
    case OP_MEMORY_SIZE:
        EMIT(site_instead(site), call_helper(layout, old->index, SIZE_HELPER));
        break;
    case OP_MEMORY_GROW:
        EMIT(site_instead(site), call_helper(layout, old->index, GROW_HELPER));
        break;
    case OP_MEMORY_INIT:
        relocate(site, 2, old->second, last_operand, FROM_I32(layout->type));
        EMIT(site_instead(site), OP_WITH(MEMORY_INIT, old->index));
        break;
    case OP_MEMORY_COPY:
        relocate(site, 2, old->index, last_operand, OP(NOP));
        relocate(site, 1, old->second, last_operand, OP(NOP));
        EMIT(site_instead(site), OP(MEMORY_COPY));
        break;
    case OP_MEMORY_FILL:
        relocate(site, 2, old->index, last_operand, OP(NOP));
        EMIT(site_instead(site), OP(MEMORY_FILL));
        break;
    default:
        lower_access(site);
        break;
    }
}

// Helpers.

static Instruction start_of(const Layout *layout, const Region *region) {
    return region->start == NO_INDEX ? INTEGER(layout->type, 0)
                                     : OP_WITH(GLOBAL_GET, region->start);
}

static Instruction page_shift(const Layout *layout) {
    return INTEGER(layout->type, layout->combined.page_size_log2);
}

static void write_byte_size(const Layout *layout, const Region *region, CodeWriter *body) {
    if (region->next == NO_INDEX) {
        EMIT(body, OP(MEMORY_SIZE), page_shift(layout), INTEGER_OP(layout->type, SHL));
    } else {
        EMIT(body, start_of(layout, &layout->regions[region->next]));
    }
    EMIT(body, start_of(layout, region), INTEGER_OP(layout->type, SUB));
}

static void write_size(const Layout *layout, const Region *region, CodeWriter *body) {
    write_byte_size(layout, region, body);
    EMIT(body, page_shift(layout), INTEGER_OP(layout->type, SHR_U));
}

static void write_locate(const Layout *layout, const Region *region, CodeWriter *body) {
    enum { ADDRESS, END };
    const Instruction add = INTEGER_OP(layout->type, ADD);
    const Instruction is_below = INTEGER_OP(layout->type, LT_U);
    EMIT(body, GET(ADDRESS), GET(END), add, TEE(END), GET(ADDRESS), is_below);
    write_byte_size(layout, region, body);
    EMIT(body, GET(END), is_below, OP(I32_OR), TRAP_IF, GET(ADDRESS), start_of(layout, region),
         add);
}

static void write_grow(const Layout *layout, const Region *region, CodeWriter *body) {
    enum { DELTA, OLD_SIZE, OLD_TOTAL };
    const ValueType type = layout->type;
    const Instruction add = INTEGER_OP(type, ADD);
    const Instruction subtract = INTEGER_OP(type, SUB);
    const Instruction shift_left = INTEGER_OP(type, SHL);
    const Instruction failure = INTEGER(type, UINT64_MAX);
    const Limits *const limits = &region->memory.limits;
    const uint64_t most = limits->has_maximum ? limits->maximum : layout->most_pages;
    EMIT(body, GET(DELTA), INTEGER(type, most));
    write_size(layout, region, body);
    EMIT(body, TEE(OLD_SIZE), subtract, INTEGER_OP(type, GT_U));
    EMIT(body, GET(DELTA), INTEGER(type, layout->most_pages), OP(MEMORY_SIZE), subtract,
         INTEGER_OP(type, GT_U), OP(I32_OR), IF, failure, OP(RETURN), OP(END));
    EMIT(body, GET(DELTA), OP(MEMORY_GROW), TEE(OLD_TOTAL), failure, INTEGER_OP(type, EQ), IF,
         failure, OP(RETURN), OP(END));
    if (region->next == NO_INDEX) { // Another thread may have grown it since OLD_SIZE.
        EMIT(body, GET(OLD_TOTAL), start_of(layout, region), page_shift(layout),
             INTEGER_OP(type, SHR_U), subtract);
        return;
    }
    const Instruction gap = start_of(layout, &layout->regions[region->next]);
    EMIT(body, gap, GET(DELTA), page_shift(layout), shift_left, TEE(DELTA), add, gap);
    EMIT(body, GET(OLD_TOTAL), page_shift(layout), shift_left, gap, subtract, OP(MEMORY_COPY));
    EMIT(body, gap, INTEGER(TYPE_I32, 0), GET(DELTA), OP(MEMORY_FILL));
    for (MemoryId id = region->next; id != NO_INDEX; id = layout->regions[id].next) {
        const GlobalId start = layout->regions[id].start;
        EMIT(body, OP_WITH(GLOBAL_GET, start), GET(DELTA), add, OP_WITH(GLOBAL_SET, start));
    }
    EMIT(body, GET(OLD_SIZE));
}

static void define_helper(const Layout *layout, FunctionId id) {
    static const struct {
        const char *prefix;
        uint32_t parameter_count;
        uint32_t local_count;
        void (*write)(const Layout *layout, const Region *region, CodeWriter *body);
    } helpers[] = {[SIZE_HELPER] = {"size$", 0, 0, write_size},
                   [GROW_HELPER] = {"grow$", 1, 2, write_grow},
                   [LOCATE_HELPER] = {"locate$", 2, 0, write_locate}};
    Module *const module = layout->module;
    const Region *const region = &layout->regions[(id - layout->first_helper) / HELPER_COUNT];
    const uint32_t kind = (id - layout->first_helper) % HELPER_COUNT;
    const ValueType types[] = {layout->type, layout->type};
    CodeWriter body = body_start(module, (TypeList){types, helpers[kind].local_count});
    helpers[kind].write(layout, region, &body);
    const TypeId signature = module_intern_signature(
        module, (TypeList){types, helpers[kind].parameter_count}, TYPES(layout->type));
    define_function(module, id,
                    prefixed_name(module, helpers[kind].prefix, region->memory.entity.name),
                    signature, &body);
}

// The module.

static void require(const Layout *layout, bool holds, const char *requirement) {
    if (!holds) {
        fail(layout->module->arena->failure, "multi-memory-lowering: %s", requirement);
    }
}

// Puts a memory after `previous`.
static void append_region(Layout *layout, Region *previous, MemoryId id) {
    Module *const module = layout->module;
    const Memory *const memory = &module->memories.items[id];
    Limits *const total = &layout->combined.limits;
    require(layout, !memory->entity.imported, "only the first memory can be imported");
    require(layout,
            memory->limits.address_type == layout->type &&
                memory->is_shared == layout->combined.is_shared &&
                memory->page_size_log2 == layout->combined.page_size_log2,
            "the memories must agree in address type, sharing and page size");
    require(layout, !memory->is_shared || total->minimum == total->maximum,
            "of shared memories, only the last can be able to grow");
    require(layout, memory->page_size_log2 != 0 || (module->used_features & FEATURE_THREADS) == 0,
            "a page size of 1 would misalign atomic accesses");
    require(layout,
            total->minimum <= layout->most_pages &&
                memory->limits.minimum <= layout->most_pages - total->minimum,
            "the memories together are too large");

    const GlobalId start =
        add_global(module, prefixed_name(module, "start$", memory->entity.name), layout->type, true,
                   INTEGER(layout->type, total->minimum << memory->page_size_log2));
    layout->regions[id] = (Region){*memory, total->minimum, start, NO_INDEX};
    previous->next = id;
    total->minimum += memory->limits.minimum;
    total->has_maximum &= memory->limits.has_maximum;
    const bool fits = total->maximum <= layout->most_pages &&
                      memory->limits.maximum <= layout->most_pages - total->maximum;
    total->maximum = fits ? total->maximum + memory->limits.maximum : layout->most_pages;
}

static void arrange_regions(Layout *layout) {
    const Module *const module = layout->module;
    require(layout, module->memories.count <= MAX_COMBINED_MEMORIES,
            "there are more than 1000 memories");
    layout->combined = module->memories.items[layout->first];
    layout->type = layout->combined.limits.address_type;
    layout->most_pages = greatest_address(layout) >> layout->combined.page_size_log2;
    Region *last = &layout->regions[layout->first];
    *last = (Region){layout->combined, 0, NO_INDEX, NO_INDEX};
    for (MemoryId id = layout->first + 1; id < module->memories.count; id++) {
        if (!module->memories.items[id].entity.removed) {
            append_region(layout, last, id);
            last = &layout->regions[id];
        }
    }
}

// One that was out of bounds stays so.
static void move_segment(const Layout *layout, DataSegment *segment) {
    const Region *const region = &layout->regions[segment->memory];
    const uint64_t size = memory_least_size(&region->memory);
    uint64_t offset;
    if (expression_gives_integer(layout->module, &segment->offset, &offset,
                                 layout->module->arena->failure)) {
        const bool fits = offset <= size && segment->bytes.size <= size - offset;
        offset += region->first_page << region->memory.page_size_log2;
        segment->offset =
            constant_expression(layout->module, INTEGER(layout->type, fits ? offset : UINT64_MAX));
    } else {
        require(layout, segment->memory == layout->first && !layout->checks_bounds,
                "the offset of each data segment must be one constant");
    }
    segment->memory = 0;
}

// The result is memory 0, since only an access to that need not name it.
static void replace_memories(const Layout *layout) {
    Module *const module = layout->module;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        Export *const export = &module->exports.items[i];
        if (export->space == SPACE_MEMORY) {
            require(layout, export->id == layout->first, "only the first memory can be exported");
            export->id = 0;
        }
    }
    for (MemoryId id = 0; id < module->memories.count; id++) {
        module->memories.items[id].entity.imported &= id == layout->first;
    }
    drop_cancelled_imports(module);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        Import *const import = &module->imports.items[i];
        import->id = import->space == SPACE_MEMORY ? 0 : import->id;
    }
    module->memories.items[0] = layout->combined;
    module->memories.count = 1;
    module->order[SPACE_MEMORY].count = 0;
}

static void combine_memories(Layout *layout) {
    Module *const module = layout->module;
    arrange_regions(layout);
    for (DataId id = 0; id < module->data.count; id++) {
        DataSegment *const segment = &module->data.items[id];
        if (segment->mode == SEGMENT_ACTIVE && !segment->entity.removed) {
            move_segment(layout, segment);
        }
    }
    layout->first_helper = reserve_functions(module, module->memories.count * HELPER_COUNT);
    sites_visit_bodies(module, (SiteWalk){uses_memory, lower_instruction, .state = layout});
    const IndexVector helpers = census_used_functions(
        module, layout->first_helper, &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < helpers.count; i++) {
        define_helper(layout, helpers.items[i]);
    }
    replace_memories(layout);
    if (!module_allows(module, FEATURE_BULK_MEMORY_OPT)) {
        lower_copy_and_fill(module);
    }
}

static void lower(const PassRun *run, Module *module, bool checks_bounds) {
    const uint32_t count = module->memories.count;
    Layout layout = {module, checks_bounds,
                     .regions = ARENA_ZEROS(&run->worker->temporary, Region, count)};
    while (layout.first < count && module->memories.items[layout.first].entity.removed) {
        layout.first++;
    }
    if (layout.first < count && (count > 1 || (module->used_features & FEATURE_MULTIMEMORY) != 0)) {
        combine_memories(&layout);
    }
    disable_features(module, FEATURE_MULTIMEMORY);
}

static void lower_unchecked(const PassRun *run, Module *module) {
    lower(run, module, false);
}

static void lower_checked(const PassRun *run, Module *module) {
    lower(run, module, true);
}

const Pass multi_memory_lowering_pass = {
    .name = "multi-memory-lowering",
    .summary = "Combine all memories into one",
    .run_module = lower_unchecked,
    .changes_behaviour = true,
};

const Pass multi_memory_lowering_with_bounds_checks_pass = {
    .name = "multi-memory-lowering-with-bounds-checks",
    .summary = "Likewise, and trap on an access outside the memory that it was for",
    .run_module = lower_checked,
    .changes_behaviour = true,
};
