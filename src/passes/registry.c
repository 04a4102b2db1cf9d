#include "passes/registry.h"

static const PassName NAMES[] = {
#define PASS(pass) {NULL, NAME_OWN, &pass##_pass},
#define ALIAS(name, pass) {name, NAME_ALIAS, &pass##_pass},
#define IDLE(name) {name, NAME_IDLE, NULL},
#define MISSING(name) {name, NAME_MISSING, NULL},
#include "passes/registry.def"
};

uint32_t registry_name_count(void) {
    return COUNT_OF(NAMES);
}

PassName registry_name(uint32_t index) {
    PassName entry = NAMES[index];
    if (entry.meaning == NAME_OWN) {
        entry.name = entry.pass->name;
    }
    return entry;
}

PassName registry_find(const char *name) {
    for (uint32_t i = 0; i < COUNT_OF(NAMES); i++) {
        const PassName entry = registry_name(i);
        if (strcmp(entry.name, name) == 0) {
            return entry;
        }
    }
    return (PassName){name, NAME_UNKNOWN, NULL};
}
