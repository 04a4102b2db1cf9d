// Prints the module as it is at this point of the list of passes.
#include "passes/pass.h"
#include "text/text.h"

static void print(const PassRun *run, Module *module) {
    text_print(module, run->options->files->standard_output);
}

const Pass print_pass = {
    .name = "print",
    .summary = "Print the module as text",
    .run_module = print,
};
