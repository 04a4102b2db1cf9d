// Constant pooling: keeps a long number that the module spells often in an immutable global.
//
//     f(1048576); ... g(1048576); ...  =>  const k = 1048576;  f(k); ... g(k); ...
//
// A read of a global is a load to an engine, and hides the value from it. So a constant stays where
// it is in a loop, and where it is a divisor.
#include "code/cursor.h"
#include "code/entities.h"
#include "code/prices.h"
#include "code/splice.h"
#include "passes/registry.h"
#include "support/sort.h"
#include "wasm/leb128.h"

enum {
    // A compressor shrinks repeats too, so a small saving would only add the global to a download.
    LEAST_SAVING = 16,
    SHORTEST = 4,
    MOST_GLOBALS = 1 << 14, // Beyond these, a read takes four bytes.
};

typedef uint32_t ConstantId;

typedef struct Site {
    uint32_t start;
    uint32_t end;
    ConstantId constant;
} Site;

typedef VECTOR(Site) Sites;

typedef struct Constant {
    Bytes encoding;
    uint32_t site_count;
    GlobalId global; // Or NO_INDEX.
} Constant;

typedef struct Pool {
    Module *module;
    Arena *arena;
    Sites *sites; // By function.
    VECTOR(Constant) constants;
} Pool;

static bool is_number(Opcode opcode) {
    return opcode_is(opcode, FAMILY_NUMBER) || opcode == OP_V128_CONST;
}

static void find_sites(void *state, Worker *worker, FunctionId id) {
    const Pool *const pool = state;
    Sites sites = {0};
    uint32_t depth = 0; // Of the constructs from the outermost loop inwards.
    for (Cursor cursor = cursor_at_body(&pool->module->functions.items[id].body, &worker->failure);
         cursor_next(&cursor);) {
        const Opcode opcode = cursor.instruction.opcode;
        if (depth != 0 || opcode == OP_LOOP) {
            depth += opcode_opens_construct(opcode);
            depth -= opcode_closes_construct(opcode);
        } else if (cursor.end - cursor.start >= SHORTEST && is_number(opcode)) {
            VECTOR_PUSH(&worker->scratch, sites, (Site){cursor.start, cursor.end, NO_INDEX});
        } else if (opcode_divides(opcode) && sites.count != 0) {
            sites.count -= VECTOR_LAST(sites).end == cursor.start;
        }
    }
    pool->sites[id] = (Sites){ARENA_COPY(&worker->lasting, Site, sites.items, sites.count),
                              sites.count, sites.count};
}

static ConstantId intern_constant(Pool *pool, HashTable *table, Bytes encoding) {
    HashProbe probe = hash_table_probe(table, hash_bytes(0, encoding));
    for (ConstantId known; hash_probe_next(&probe, &known);) {
        if (bytes_equal(pool->constants.items[known].encoding, encoding)) {
            return known;
        }
    }
    hash_probe_insert(&probe, pool->constants.count);
    VECTOR_PUSH(pool->arena, pool->constants, (Constant){encoding, 0, NO_INDEX});
    return pool->constants.count - 1;
}

static void count_constants(Pool *pool) {
    HashTable table = hash_table_make(pool->arena, 0);
    for (FunctionId id = 0; id < pool->module->functions.count; id++) {
        const uint8_t *const body = pool->module->functions.items[id].body.bytes.data;
        for (uint32_t i = 0; i < pool->sites[id].count; i++) {
            Site *const site = &pool->sites[id].items[i];
            site->constant =
                intern_constant(pool, &table, (Bytes){body + site->start, site->end - site->start});
            pool->constants.items[site->constant].site_count++;
        }
    }
}

static int64_t saving(const Constant *constant, uint32_t index) {
    const int64_t size = (int64_t)constant->encoding.size;
    return (size - 1 - unsigned_size(index)) * constant->site_count - size - PRICE_GLOBAL;
}

// The most used constants get the short indices. Returns whether it added any global.
static bool add_globals(const PassRun *run, const Pool *pool) {
    Module *const module = pool->module;
    VECTOR(SortKey) worthy = {0};
    for (ConstantId id = 0; id < pool->constants.count; id++) {
        if (saving(&pool->constants.items[id], 0) >= LEAST_SAVING) {
            VECTOR_PUSH(pool->arena, worthy, sort_key(~pool->constants.items[id].site_count, id));
        }
    }
    sort_keys(worthy.items, worthy.count);
    uint32_t index = 0;
    for (GlobalId id = 0; id < module->globals.count; id++) {
        index += !module->globals.items[id].entity.removed;
    }
    const uint32_t first = index;
    for (uint32_t i = 0; i < worthy.count && index < MOST_GLOBALS; i++) {
        Constant *const constant = &pool->constants.items[sort_key_id(worthy.items[i])];
        if (saving(constant, index) >= LEAST_SAVING && pass_may_rewrite(run)) {
            Cursor cursor =
                cursor_at(&(Code){.bytes = constant->encoding}, 0, &run->worker->failure);
            const Instruction value = cursor_read(&cursor);
            constant->global = add_global(module, (Bytes){0},
                                          instruction_table[value.opcode].result, false, value);
            index++;
        }
    }
    return index != first;
}

static void replace_sites(void *state, Worker *worker, FunctionId id) {
    const Pool *const pool = state;
    Splice splice = splice_body(pool->module, id, worker);
    for (uint32_t i = 0; i < pool->sites[id].count; i++) {
        const Site site = pool->sites[id].items[i];
        const GlobalId global = pool->constants.items[site.constant].global;
        if (global != NO_INDEX) {
            splice_put(&splice, site.start, site.end,
                       (Instruction){.opcode = OP_GLOBAL_GET, .index = global});
        }
    }
    splice_finish(&splice);
}

static void pool_constants(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    Pool pool = {module, arena, .sites = ARENA_ZEROS(arena, Sites, module->functions.count)};
    module_for_each_body(module, find_sites, &pool);
    count_constants(&pool);
    if (add_globals(run, &pool)) {
        module_for_each_body(module, replace_sites, &pool);
    }
}

const Pass pool_constants_pass = {
    .name = "pool-constants",
    .summary = "Keep long numbers that the module uses often in globals",
    .run_module = pool_constants,
};
