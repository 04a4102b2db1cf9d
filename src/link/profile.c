#include "link/profile.h"

#include <inttypes.h>

#include "link/labels.h"
#include "support/bits.h"

Profile profile_read(Bytes bytes, Arena *arena) {
    if (bytes.size < PROFILE_HASH_SIZE || bytes.size % PROFILE_TIME_SIZE != 0) {
        fail(arena->failure,
             "this is no profile: it has %zu bytes, not 8 and then 4 for each function",
             bytes.size);
    }
    Profile profile = {.hash = load_little_endian(bytes.data, PROFILE_HASH_SIZE)};
    VECTOR_RESERVE(arena, profile.times, bytes.size / PROFILE_TIME_SIZE);
    for (size_t offset = PROFILE_HASH_SIZE; offset < bytes.size; offset += PROFILE_TIME_SIZE) {
        profile.times.items[profile.times.count++] =
            (uint32_t)load_little_endian(bytes.data + offset, PROFILE_TIME_SIZE);
    }
    return profile;
}

static void check_length(Profile profile, uint32_t count, const char *other, Failure *failure) {
    if (profile.times.count != count) {
        fail(failure, "the profile has %" PRIu32 " functions, and %s has %" PRIu32,
             profile.times.count, other, count);
    }
}

void profile_check(Profile profile, const Module *module) {
    Failure *const failure = module->arena->failure;
    if (profile.hash != profile_hash(module)) {
        fail(failure, "the profile's hash is not the module's: the input must be the very file "
                      "that this program instrumented");
    }
    check_length(profile, module->functions.count - imported_function_count(module), "the module",
                 failure);
}

void profile_merge(Profile *profile, Profile other, Arena *arena) {
    if (other.hash != profile->hash) {
        fail(arena->failure, "the profile's hash is not the first one's: it is of another module");
    }
    check_length(other, profile->times.count, "the first one", arena->failure);
    for (uint32_t i = 0; i < other.times.count; i++) {
        uint32_t *const time = &profile->times.items[i];
        if (*time == NEVER_CALLED || other.times.items[i] == NEVER_CALLED) {
            *time = max_u32(*time, other.times.items[i]);
        } else {
            *time = min_u32(*time, other.times.items[i]);
        }
    }
}

Bytes profile_write(Profile profile, Arena *arena) {
    const size_t size = PROFILE_HASH_SIZE + (size_t)PROFILE_TIME_SIZE * profile.times.count;
    uint8_t *const bytes = arena_allocate(arena, size);
    uint8_t *next = put_little_endian(bytes, profile.hash, PROFILE_HASH_SIZE);
    for (uint32_t i = 0; i < profile.times.count; i++) {
        next = put_little_endian(next, profile.times.items[i], PROFILE_TIME_SIZE);
    }
    return (Bytes){bytes, size};
}
