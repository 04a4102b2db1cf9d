#include "wasm/provenance.h"

#include "support/sort.h"

uint32_t provenance_count_up_to(const Provenance *provenance, size_t offset) {
    return SORTED_COUNT_UP_TO(provenance->landmarks, provenance->landmark_count, (uint32_t)offset);
}

Origin provenance_origin_at(const Provenance *provenance, size_t offset) {
    const uint32_t count = provenance != NULL ? provenance_count_up_to(provenance, offset) : 0;
    return count != 0 ? provenance->landmarks[count - 1].origin : NO_ORIGIN;
}
