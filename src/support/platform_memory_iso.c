// ISO C11, which Windows follows here, knows no limit on memory and takes no advice about it.
#include "support/platform.h"

uint64_t platform_address_space_limit(void) {
    return UINT64_MAX;
}

void platform_expect_filling(void *memory, size_t size) {
    (void)memory;
    (void)size;
}

void platform_expect_dense_use(void *memory, size_t size) {
    platform_expect_filling(memory, size);
}
