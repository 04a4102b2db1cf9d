// For programs that run many small jobs.
#ifndef FUZZ_HEAP_H
#define FUZZ_HEAP_H

#include <stdlib.h>

// glibc gives memory back to the system after each job, and faults it in again for the next, until
// it has seen a block of this size freed.
static inline void keep_heap_mapped(void) {
    void *volatile const block = malloc(30 << 20);
    free(block);
}

#endif
