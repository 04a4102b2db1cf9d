// Takes more stack than there is. A function that made no call would not store the stack pointer.
#include <stdio.h>

static volatile unsigned size = 1 << 20;

int main(void) {
    char *const text = __builtin_alloca(size);
    text[0] = '\0';
    return puts(text);
}
