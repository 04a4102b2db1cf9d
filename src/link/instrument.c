#include "link/instrument.h"

#include <inttypes.h>

#include "analysis/exposure.h"
#include "binary/format.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "code/splice.h"
#include "link/first_memory.h"
#include "link/labels.h"
#include "link/profile.h"
#include "wasm/mentions.h"

typedef struct Instrumenter {
    Module *module;
    MarkStorage storage;
    FunctionId first; // With a body.
    uint32_t count;
    GlobalId clock;   // The marks follow it.
    MemoryId marks;   // Unless they are in globals.
    MemoryId profile; // Where it is written.
} Instrumenter;

static Instruction access(Opcode opcode, MemoryId memory, uint64_t offset) {
    return (Instruction){.opcode = opcode, .access.memory = (uint16_t)memory, .offset = offset};
}

static ValueType address_type(const Module *module, MemoryId memory) {
    return module->memories.items[memory].limits.address_type;
}

static uint32_t profile_size(const Instrumenter *instrumenter) {
    return PROFILE_HASH_SIZE + PROFILE_TIME_SIZE * instrumenter->count;
}

// Storage

static Memory memory_for(uint32_t size) {
    return (Memory){.limits = {.minimum = (size >> DEFAULT_PAGE_SIZE_LOG2) + 1,
                               .maximum = (size >> DEFAULT_PAGE_SIZE_LOG2) + 1,
                               .has_maximum = true,
                               .address_type = TYPE_I32},
                    .page_size_log2 = DEFAULT_PAGE_SIZE_LOG2};
}

// An import comes before every definition, so a memory 0 that is defined has to make way.
static void import_own_memory(Instrumenter *instrumenter, const InstrumentOptions *options) {
    Module *const module = instrumenter->module;
    Memory memory = memory_for(instrumenter->count);
    memory.entity.imported = memory.is_shared = true;
    if (module->memories.count != 0 && !module->memories.items[0].entity.imported) {
        instrumenter->profile = alias_first_memory(module);
        MemoryId *const map = ARENA_ARRAY(module->arena, MemoryId, module->memories.count);
        for (MemoryId id = 0; id < module->memories.count; id++) {
            map[id] = id != 0 ? id : instrumenter->profile;
        }
        module_redirect(module, SPACE_MEMORY, map);
        module->memories.items[0] = memory;
    } else {
        instrumenter->marks = module->memories.count;
        instrumenter->profile = module->memories.count == 0;
        VECTOR_PUSH(module->arena, module->memories, memory);
    }
    VECTOR_PUSH(module->arena, module->imports,
                (Import){bytes_of(options->memory_module), bytes_of(options->memory_name),
                         SPACE_MEMORY, instrumenter->marks});
    module->used_features |= FEATURE_MULTIMEMORY;
}

// The host must be able to read the profile.
static void share_profile_memory(const Instrumenter *instrumenter) {
    Module *const module = instrumenter->module;
    if (instrumenter->profile == module->memories.count) {
        VECTOR_PUSH(module->arena, module->memories,
                    memory_for(instrumenter->count + profile_size(instrumenter)));
    }
    module_invalidate_analyses(module);
    if (!bit_set_has(shared_entities(module, SPACE_MEMORY, module->arena), instrumenter->profile)) {
        add_export(module, "profile-memory", SPACE_MEMORY, instrumenter->profile);
    }
}

static void add_storage(Instrumenter *instrumenter, const InstrumentOptions *options) {
    Module *const module = instrumenter->module;
    if (options->storage == MARKS_IN_OWN_MEMORY) {
        import_own_memory(instrumenter, options);
    }
    share_profile_memory(instrumenter);
    if (options->storage == MARKS_IN_GLOBALS) {
        instrumenter->clock =
            add_global(module, bytes_of("profile_clock"), TYPE_I32, true, INTEGER(TYPE_I32, 0));
        Global mark = VECTOR_LAST(module->globals);
        mark.entity.name = (Bytes){0};
        VECTOR_RESERVE(module->arena, module->globals, instrumenter->count);
        for (uint32_t i = 0; i < instrumenter->count; i++) {
            VECTOR_PUSH(module->arena, module->globals, mark);
        }
        return;
    }
    module->used_features |= FEATURE_THREADS;
    if (memory_least_size(&module->memories.items[instrumenter->marks]) < instrumenter->count) {
        fail(module->arena->failure,
             "the memory is too small for the marks of %" PRIu32 " functions", instrumenter->count);
    }
}

// Code

static InnerNames after_new_label(InnerNames labels, Arena *arena) {
    InnerName *const shifted = ARENA_COPY(arena, InnerName, labels.items, labels.count);
    for (uint32_t i = 0; i < labels.count; i++) {
        shifted[i].index++;
    }
    return (InnerNames){shifted, labels.count};
}

static void mark_entry(void *state, Worker *worker, FunctionId id) {
    const Instrumenter *const instrumenter = state;
    Module *const module = instrumenter->module;
    Function *const function = &module->functions.items[id];
    const uint32_t position = id - instrumenter->first;
    const uint32_t entry = cursor_at_body(&function->body, &worker->failure).end;
    Splice splice = splice_body(module, id, worker);
    CodeWriter *const writer = splice_replace(&splice, entry, entry);
    if (instrumenter->storage == MARKS_IN_GLOBALS) {
        const GlobalId clock = instrumenter->clock;
        const GlobalId mark = clock + 1 + position;
        EMIT(writer, OP_WITH(GLOBAL_GET, mark), OP(I32_EQZ), IF, OP_WITH(GLOBAL_GET, clock),
             INTEGER(TYPE_I32, 1), OP(I32_ADD), OP_WITH(GLOBAL_SET, clock),
             OP_WITH(GLOBAL_GET, clock), OP_WITH(GLOBAL_SET, mark), OP(END));
        function->label_names = after_new_label(function->label_names, &worker->lasting);
    } else {
        EMIT(writer, INTEGER(address_type(module, instrumenter->marks), 0), INTEGER(TYPE_I32, 1),
             access(OP_I32_ATOMIC_STORE8, instrumenter->marks, position));
    }
    splice_finish(&splice);
}

enum { ADDRESS, SIZE, POSITION };

static void emit_times(CodeWriter *body, const Instrumenter *instrumenter) {
    if (instrumenter->storage == MARKS_IN_GLOBALS) {
        for (uint32_t i = 0; i < instrumenter->count; i++) {
            EMIT(body, GET(ADDRESS), OP_WITH(GLOBAL_GET, instrumenter->clock + 1 + i),
                 access(OP_I32_STORE, instrumenter->profile,
                        PROFILE_HASH_SIZE + PROFILE_TIME_SIZE * i));
        }
    } else if (instrumenter->count != 0) {
        const ValueType address = address_type(instrumenter->module, instrumenter->profile);
        EMIT(body, OP_WITH(LOOP, TYPE_NONE), GET(ADDRESS), GET(POSITION),
             FROM_I32(address_type(instrumenter->module, instrumenter->marks)),
             access(OP_I32_ATOMIC_LOAD8_U, instrumenter->marks, 0),
             access(OP_I32_STORE, instrumenter->profile, PROFILE_HASH_SIZE));
        EMIT(body, GET(ADDRESS), INTEGER(address, PROFILE_TIME_SIZE), INTEGER_OP(address, ADD),
             SET(ADDRESS));
        EMIT(body, GET(POSITION), INTEGER(TYPE_I32, 1), OP(I32_ADD), TEE(POSITION),
             INTEGER(TYPE_I32, instrumenter->count), OP(I32_LT_U), OP_WITH(BR_IF, 0), OP(END));
    }
}

static void add_writer(const Instrumenter *instrumenter, const char *name) {
    Module *const module = instrumenter->module;
    const Instruction size = INTEGER(TYPE_I32, profile_size(instrumenter));
    CodeWriter body = body_start(module, TYPES(TYPE_I32));
    EMIT(&body, GET(SIZE), size, OP(I32_GE_U), IF, GET(ADDRESS),
         INTEGER(TYPE_I64, profile_hash(module)), access(OP_I64_STORE, instrumenter->profile, 0));
    emit_times(&body, instrumenter);
    EMIT(&body, OP(END), size);
    const TypeId type = module_intern_signature(
        module, TYPES(address_type(module, instrumenter->profile), TYPE_I32), TYPES(TYPE_I32));
    add_export(module, name, SPACE_FUNCTION, add_function(module, bytes_of(name), type, &body));
}

void instrument_for_profile(Module *module, const InstrumentOptions *options) {
    const FunctionId first = imported_function_count(module);
    Instrumenter instrumenter = {.module = module,
                                 .storage = options->storage,
                                 .first = first,
                                 .count = module->functions.count - first};
    add_storage(&instrumenter, options);
    module_for_each_body(module, mark_entry, &instrumenter);
    add_writer(&instrumenter, options->export_name);
}
