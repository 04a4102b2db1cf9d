// The entry point for libFuzzer. The build defines CHECK as one of the properties.
#include "parser-fuzz/properties.h"

#ifndef CHECK
#define CHECK check_binary
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    CHECK((Bytes){data, size});
    return 0;
}
