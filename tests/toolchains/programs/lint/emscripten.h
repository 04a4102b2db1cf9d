// Stands in for Emscripten's header when clang-tidy reads the sample programs. It leaves out their
// JavaScript.
#ifndef TESTS_TOOLCHAINS_EMSCRIPTEN_H
#define TESTS_TOOLCHAINS_EMSCRIPTEN_H

int run_javascript(int argument);
void emscripten_sleep(unsigned milliseconds);

#define EM_JS(result, name, parameters, ...) result name parameters;
#define SECOND(first, second, ...) second
#define EM_ASM_INT(...) run_javascript(SECOND(__VA_ARGS__, 0, 0))
#define EM_ASM EM_ASM_INT

#endif
