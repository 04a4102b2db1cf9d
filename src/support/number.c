#include "support/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_decimal(const char *text) {
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

uint64_t number_parse(Failure *failure, const char *name, const char *text, uint64_t minimum,
                      uint64_t maximum) {
    const uint64_t number = strtoull(text, NULL, 10); // Overflow gives UINT64_MAX.
    if (!is_decimal(text) || number < minimum || number > maximum) {
        fail(failure, "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", name, minimum,
             maximum, text);
    }
    return number;
}

uint32_t number_parse_limit(Failure *failure, const char *name, const char *text) {
    if (!is_decimal(text + (text[0] == '-'))) {
        fail(failure, "%s takes a number, or -1 for no limit, not '%s'", name, text);
    }
    const long long number = strtoll(text, NULL, 10); // Overflow saturates.
    return number < 0 || number > UINT32_MAX ? UINT32_MAX : (uint32_t)number;
}
