// The path of a Rust function, whichever way its toolchain has spelt the name. These four are all
// `core::panicking::panic`:
//
//     _ZN4core9panicking5panic17h0123456789abcdefE    core::panicking::panic::h0123456789abcdef
//     _RNvNtCs3O6bguQwcd4_4core9panicking5panic       core[9fdf64a6790eadef]::panicking::panic
#ifndef SUPPORT_RUST_PATH_H
#define SUPPORT_RUST_PATH_H

#include "support/bytes.h"

// Any other name is its own path. So is an `_R` symbol that has a type in its path, as a method
// does. An `_R` symbol's path leaves out its type arguments.
Bytes rust_path(Arena *arena, Bytes name);

#endif
