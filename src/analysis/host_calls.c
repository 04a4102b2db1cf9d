#include "analysis/host_calls.h"

#include "analysis/tables.h"
#include "support/name_list.h"
#include "wasm/subtyping.h"

#define OPTION "--host-table-calls"
#define INVOKE "invoke_"

// `p` is a pointer.
static const char VALUE_LETTERS[] = "ijfdVep";

static bool is_signature(Bytes text) {
    bool is_valid = text.size != 0;
    for (size_t i = 0; i < text.size; i++) {
        is_valid &= (text.data[i] != '\0' && strchr(VALUE_LETTERS, text.data[i]) != NULL) ||
                    (i == 0 && text.data[i] == 'v');
    }
    return is_valid;
}

static Names read_signatures(const char *list, Arena *arena) {
    const Names signatures = name_list_read(arena, OPTION, list, (Names){0});
    if (signatures.count == 0) {
        fail(arena->failure, OPTION " needs signatures, or the word none");
    }
    if (signatures.count == 1 && bytes_is(signatures.items[0], "none")) {
        return (Names){0};
    }
    for (uint32_t i = 0; i < signatures.count; i++) {
        if (!is_signature(signatures.items[i])) {
            fail(arena->failure,
                 OPTION ": '%.*s' is no signature: write the result and then the parameters, "
                        "each as one of the letters %s, with v for no result",
                 PRINTF_BYTES(signatures.items[i]), VALUE_LETTERS);
        }
    }
    return signatures;
}

void host_calls_check(const char *list, Arena *arena) {
    if (list != NULL) {
        read_signatures(list, arena);
    }
}

// One that no signature has, if the type has none.
static uint8_t letter_of(ValueType type) {
    static const uint8_t letters[] = {
        [TYPE_I32] = 'i', [TYPE_I64] = 'j', [TYPE_F32] = 'f', [TYPE_F64] = 'd', [TYPE_V128] = 'V'};
    if (type_is_reference(type)) {
        return type_heap(type) == HEAP_EXTERN ? 'e' : '?';
    }
    return letters[type];
}

static void spell_signature(Buffer *text, const DefinedType *type) {
    text->size = 0;
    if (type->results.count == 1) {
        buffer_append_byte(text, letter_of(type->results.items[0]));
    } else {
        buffer_append_byte(text, type->results.count == 0 ? 'v' : '?');
    }
    for (uint32_t i = 0; i < type->parameters.count; i++) {
        buffer_append_byte(text, letter_of(type->parameters.items[i]));
    }
}

static Bytes with_pointers_as(Arena *arena, Bytes signature, uint8_t pointer) {
    uint8_t *const letters = arena_copy(arena, signature.data, signature.size);
    for (size_t i = 0; i < signature.size; i++) {
        letters[i] = letters[i] == 'p' ? pointer : letters[i];
    }
    return (Bytes){letters, signature.size};
}

// Emscripten's `invoke_SIGNATURE` imports exist to call the table, so they need no mention. A
// pointer may have either width, since `--memory64-lowering` hides which it was.
static NameSet called_signatures(const Module *module, const char *list, Arena *arena) {
    Names given = read_signatures(list, arena);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Bytes name = module->imports.items[i].name;
        if (bytes_start_with(name, INVOKE)) {
            VECTOR_PUSH(arena, given,
                        (Bytes){name.data + strlen(INVOKE), name.size - strlen(INVOKE)});
        }
    }
    Names signatures = {0};
    for (uint32_t i = 0; i < given.count; i++) {
        VECTOR_PUSH(arena, signatures, with_pointers_as(arena, given.items[i], 'i'));
        VECTOR_PUSH(arena, signatures, with_pointers_as(arena, given.items[i], 'j'));
    }
    return name_set_make(arena, signatures);
}

HostCalls host_calls_find(const Module *module, const char *list, Arena *arena) {
    if (list == NULL) {
        return (HostCalls){{NULL}};
    }
    const NameSet signatures = called_signatures(module, list, arena);
    const BitSet types = bit_set_make(arena, module->types.count);
    Buffer text = {.arena = arena};
    for (TypeId id = 0; id < module->types.count; id++) {
        if (module->types.items[id].kind == KIND_FUNCTION) {
            spell_signature(&text, &module->types.items[id]);
            if (name_set_has(&signatures, buffer_bytes(&text))) {
                bit_set_add(types, id);
            }
        }
    }
    return (HostCalls){types};
}

BitSet call_only_tables(const Module *module, HostCalls host, Arena *arena) {
    const TableUsage *const usage = table_usage_of(module);
    const BitSet tables = bit_set_make(arena, module->tables.count);
    // Two imports may be one table, and the host may move a function from one table to another.
    bool is_promised = host.types.words != NULL;
    for (TableId id = 0; id < module->tables.count; id++) {
        const bool may_hold_functions =
            heap_top(module, type_heap(module->tables.items[id].element_type)) == HEAP_FUNC;
        is_promised &= !(may_hold_functions && usage[id].is_shared && usage[id].is_read);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!usage[id].is_read && !usage[id].is_written && (!usage[id].is_shared || is_promised)) {
            bit_set_add(tables, id);
        }
    }
    return tables;
}
