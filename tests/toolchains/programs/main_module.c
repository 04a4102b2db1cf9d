// Shares data and function pointers with side_module.c, in both directions.
#include <stdio.h>

int base = 30;

extern const char *side_name;
int side_apply(int (*function)(int), int x);

static int twice(int x) {
    return 2 * x;
}

int main(void) {
    printf("%s %d\n", side_name, side_apply(twice, 5));
}
