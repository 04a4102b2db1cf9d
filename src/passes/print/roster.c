#include "passes/print/roster.h"

#include <inttypes.h>

#include "binary/binary.h"

Roster roster_make(const Module *module, Arena *arena) {
    const IndexVector functions = binary_written_functions(module, arena);
    Bytes *const labels = ARENA_ZEROS(arena, Bytes, module->functions.count);
    uint32_t import_count = 0;
    for (uint32_t index = 0; index < functions.count; index++) {
        const Entity *const entity = &module->functions.items[functions.items[index]].entity;
        import_count += entity->imported;
        Buffer label = {.arena = arena};
        if (entity->name.size != 0) {
            buffer_append_escaped(&label, entity->name);
        } else if (entity->imported) {
            buffer_printf(&label, "fimport$%" PRIu32, index);
        } else {
            buffer_printf(&label, "%" PRIu32, index - import_count);
        }
        labels[functions.items[index]] = buffer_bytes(&label);
    }
    return (Roster){functions, labels};
}
