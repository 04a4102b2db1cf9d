// The `build_id` section of the tool conventions, by which a module is matched with its debug
// information. Code that has changed must not go on under the old id.
#ifndef BINARY_BUILD_ID_H
#define BINARY_BUILD_ID_H

#include "support/failure.h"

#define BUILD_ID_SECTION "build_id"

// Overwrites each id of an encoded module with another of its length, a hash of the old one and of
// the standard sections. Names and other custom sections make no difference to it.
void build_id_renew(uint8_t *module, size_t size, Failure *failure);

#endif
