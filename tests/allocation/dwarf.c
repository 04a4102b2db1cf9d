// The source of dwarf.wasm:
//
//   clang --target=wasm32 -g -O1 -fdebug-compilation-dir=. -nostdlib -Wl,--no-entry,--export=sum
//         dwarf.c -o dwarf.wasm
int sum(const int *values, int count);

static int square(int value) {
    return value * value;
}

int sum(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        total += square(values[i]);
    }
    return total;
}
