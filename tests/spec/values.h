// The arguments and expected results of a script.
#ifndef SPEC_VALUES_H
#define SPEC_VALUES_H

#include "eval/store.h"
#include "text/lexer.h"

// Reads a form such as `(i32.const 1)` or `(ref.extern 2)`.
Value take_argument(Lexer *lexer);

// Reads a pattern, which may also be `(either ...)`, a class of NaNs or a kind of reference, and
// returns whether the value fits it.
bool take_result_pattern(Lexer *lexer, Store *store, ValueType type, Value value);

#endif
