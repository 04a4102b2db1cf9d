// Runs the directives of one `.wast` script. A directive that does not hold fails the main worker.
#ifndef SPEC_SCRIPT_H
#define SPEC_SCRIPT_H

#include "eval/store.h"
#include "text/lexer.h"

// A name that the script gave to a module or an instance.
typedef struct Binding {
    Bytes name;
    const Module *module;
    Instance *instance;
} Binding;

typedef VECTOR(Binding) Bindings;

typedef struct Script {
    Context *context;
    Arena *arena;
    Bytes source;
    const char *level;   // The `-O` flag that each valid module goes through, or NULL.
    FeatureSet proposal; // That the script is about. Some make valid what is otherwise not.
    Lexer lexer;         // Within the directive being run.
    Store *store;
    Bindings definitions;
    Bindings instances;
    Bindings registered;
} Script;

// Registers the module "spectest", which scripts import from.
void script_begin(Script *script, Context *context, Bytes source, const char *level,
                  FeatureSet proposal);

// Runs the directive that the lexer stands on, and leaves the lexer anywhere.
void script_run_directive(Script *script);

// Whether the lexer stands on a directive. A script may instead be the fields of one module.
bool script_at_directive(const Script *script);
void script_run_fields(Script *script);

#endif
