// The loader takes this JavaScript from the module's own data.
#include <emscripten.h>

extern int base;

const char *side_name = "side";

EM_JS(int, plus_one, (int x), { return x + 1; })

int side_apply(int (*function)(int), int x);

int side_apply(int (*function)(int), int x) {
    // NOLINTNEXTLINE(clang-diagnostic-dollar-in-identifier-extension): JavaScript's first argument
    return plus_one(EM_ASM_INT({ return $0 + 1; }, base + function(x)));
}
