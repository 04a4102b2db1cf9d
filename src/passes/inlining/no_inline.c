// Marks functions, by name, that later passes must not inline.
#include "passes/registry.h"

// `*` matches any run of bytes. After a mismatch, only the latest `*` need take one more.
static bool matches(Bytes pattern, Bytes name) {
    size_t p = 0;
    size_t star = SIZE_MAX;
    size_t resume = 0;
    for (size_t n = 0; n < name.size;) {
        if (p < pattern.size && pattern.data[p] == '*') {
            star = ++p;
            resume = n;
        } else if (p < pattern.size && pattern.data[p] == name.data[n]) {
            p++;
            n++;
        } else if (star != SIZE_MAX) {
            p = star;
            n = ++resume;
        } else {
            return false;
        }
    }
    while (p < pattern.size && pattern.data[p] == '*') {
        p++;
    }
    return p == pattern.size;
}

static void forbid(const PassRun *run, Module *module, bool whole, bool part) {
    if (run->argument == NULL) {
        fail(&run->worker->failure, "a pass that forbids inlining needs a pattern of names");
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        if (matches(bytes_of(run->argument), function->entity.name)) {
            function->never_inline |= whole;
            function->never_split |= part;
        }
    }
}

static void forbid_all(const PassRun *run, Module *module) {
    forbid(run, module, true, true);
}

static void forbid_whole(const PassRun *run, Module *module) {
    forbid(run, module, true, false);
}

static void forbid_part(const PassRun *run, Module *module) {
    forbid(run, module, false, true);
}

const Pass no_inline_pass = {
    .name = "no-inline",
    .summary =
        "Never inline the functions whose names match the argument, in which * is a wildcard",
    .run_module = forbid_all,
    .takes_argument = true,
};

const Pass no_full_inline_pass = {
    .name = "no-full-inline",
    .summary = "Never inline the matching functions whole",
    .run_module = forbid_whole,
    .takes_argument = true,
};

const Pass no_partial_inline_pass = {
    .name = "no-partial-inline",
    .summary = "Never inline the first tests of the matching functions",
    .run_module = forbid_part,
    .takes_argument = true,
};
