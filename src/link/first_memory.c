#include "link/first_memory.h"

#include "code/visitor.h"

static void name_alias(Site *site) {
    if (site->instruction.access.memory == 0) {
        site->instruction.access.memory = (uint16_t)(site->module->memories.count - 1);
        encode_instruction(site_instead(site), &site->instruction);
    }
}

MemoryId alias_first_memory(Module *module) {
    const Memory first = module->memories.items[0];
    VECTOR_PUSH(module->arena, module->memories, first);
    sites_visit_bodies(
        module, (SiteWalk){.wants = opcode_is_access, .visit = name_alias, .keeps_labels = true});
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].body.accesses_first_memory = false;
    }
    return module->memories.count - 1;
}
