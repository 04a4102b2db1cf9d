// Throws through destructors, catches by base class, and rethrows.
#include <stdio.h>

struct Trace {
    int depth;
    ~Trace() {
        printf("~%d ", depth);
    }
};

struct Fault {
    virtual ~Fault() = default;
    virtual int code() const = 0;
};

struct Overflow : Fault {
    int code() const override {
        return 42;
    }
};

__attribute__((noinline)) static void dive(int depth) {
    const Trace trace{depth};
    if (depth == 0) {
        throw Overflow();
    }
    try {
        dive(depth - 1);
    } catch (const Fault &fault) {
        if (depth == 2) {
            throw fault.code();
        }
        throw;
    }
}

int main() {
    try {
        dive(3);
    } catch (int code) {
        printf("%d\n", code);
    }
}
