#include "passes/legalize/strings/builtins.h"

#include "code/emit.h"

const Builtin string_builtins[BUILTIN_COUNT] = {
    {OP_STRING_TEST, "test"},
    {OP_STRING_NEW_WTF16, "fromCharCodeArray"},
    {OP_STRING_FROM_CODE_POINT, "fromCodePoint"},
    {OP_STRING_CONCAT, "concat"},
    {OP_STRING_ENCODE_WTF16, "intoCharCodeArray"},
    {OP_STRING_EQ, "equals"},
    {OP_STRING_COMPARE, "compare"},
    {OP_STRING_MEASURE_WTF16, "length"},
    {OP_STRING_GET_CODEUNIT, "charCodeAt"},
    {OP_STRING_SLICE, "substring"},
};

void builtin_signature(const Module *module, const Builtin *builtin, Signature *signature) {
    instruction_signature(module, &PLAIN(builtin->opcode), TYPE_NONE, signature);
    if (type_is_reference(signature->own_results[0])) {
        signature->own_results[0] = type_as_non_null(TYPE_EXTERNREF);
    }
}

Bytes string_constants_module(const PassOptions *options) {
    const char *const given = pass_shared_argument(options, "string-constants-module");
    return bytes_of(given != NULL ? given : "'");
}
