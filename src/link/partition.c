#include "link/partition.h"

#include "link/labels.h"
#include "support/name_list.h"

enum { DEFERRED = 0 };

// Why a function cannot move, or NULL. Modules cannot share segments.
static const char *obstacle(const Module *module, FunctionId id) {
    const Function *const function = &module->functions.items[id];
    if (function->entity.imported) {
        return "is an import, so it stays";
    }
    if (id == module->start) {
        return "is the start function, so it stays";
    }
    return code_has_use(&function->body, 1 << USE_DATA | 1 << USE_ELEMENT)
               ? "uses a data or element segment, so it stays"
               : NULL;
}

static void warn(Buffer *warnings, Bytes label, const char *complaint) {
    buffer_printf(warnings, "warning: function ");
    buffer_append_escaped(warnings, label);
    buffer_printf(warnings, " %s\n", complaint);
}

// Returns the home that such a function had before, if it was another secondary; or else PRIMARY.
static Home assign(Partition partition, const FunctionLabels *labels, Bytes label, Home home,
                   Buffer *warnings) {
    const FunctionId first = function_labels_find(labels, label);
    if (first == NO_INDEX) {
        warn(warnings, label, "does not exist");
    }
    Home rival = PRIMARY;
    for (FunctionId id = first; id != NO_INDEX; id = labels->namesakes[id]) {
        const char *const complaint = home != PRIMARY ? obstacle(labels->module, id) : NULL;
        if (complaint != NULL) {
            warn(warnings, label, complaint);
        } else if (partition.homes[id] != home) {
            rival = partition.homes[id];
            partition.homes[id] = home;
        }
    }
    return rival;
}

static void assign_list(Partition partition, const FunctionLabels *labels, const char *option,
                        const char *text, Home home, Buffer *warnings) {
    const Names list = name_list_read(labels->module->arena, option, text, labels->names.names);
    for (uint32_t i = 0; i < list.count; i++) {
        assign(partition, labels, list.items[i], home, warnings);
    }
}

static Partition keep_all(const Module *module) {
    return (Partition){.homes = ARENA_ONES(module->arena, Home, module->functions.count)};
}

Partition partition_in_two(const Module *module, Choice choice, Buffer *warnings) {
    Partition partition = keep_all(module);
    VECTOR_PUSH(module->arena, partition.secondaries, bytes_of("deferred"));
    const FunctionId first = imported_function_count(module);
    for (FunctionId id = first; id < module->functions.count; id++) {
        const bool moves = choice.profile != NULL
                               ? choice.profile->times.items[id - first] == NEVER_CALLED
                               : choice.kept != NULL;
        partition.homes[id] = moves && obstacle(module, id) == NULL ? DEFERRED : PRIMARY;
    }
    if (choice.kept != NULL || choice.moved != NULL) {
        const FunctionLabels labels = function_labels_make(module);
        assign_list(partition, &labels, "--keep-funcs", choice.kept, PRIMARY, warnings);
        assign_list(partition, &labels, "--split-funcs", choice.moved, DEFERRED, warnings);
    }
    FunctionId moved = first;
    while (moved < module->functions.count && partition.homes[moved] == PRIMARY) {
        moved++;
    }
    if (moved == module->functions.count) {
        buffer_printf(warnings,
                      "warning: not splitting any functions out to the secondary module\n");
    }
    return partition;
}

Partition partition_by_manifest(const Module *module, Bytes manifest, Buffer *warnings) {
    const Manifest sections = manifest_read(manifest, module->arena);
    const FunctionLabels labels = function_labels_make(module);
    Partition partition = keep_all(module);
    for (Home home = 0; home < sections.count; home++) {
        const ManifestSection section = sections.items[home];
        VECTOR_PUSH(module->arena, partition.secondaries, section.module);
        for (uint32_t i = 0; i < section.functions.count; i++) {
            const Bytes label = section.functions.items[i];
            const Home rival = assign(partition, &labels, label, home, warnings);
            if (rival != PRIMARY) {
                fail_at(module->arena->failure, (size_t)(label.data - manifest.data),
                        "the function '%.*s' is already in the module '%.*s'", PRINTF_BYTES(label),
                        PRINTF_BYTES(sections.items[rival].module));
            }
        }
    }
    return partition;
}
