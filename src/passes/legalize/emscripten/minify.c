// Name minification: gives imports and exports the shortest names that JavaScript can write after a
// dot, and prints a line such as `malloc => a` for each, so that the caller can rename its side.
#include "passes/registry.h"
#include "support/short_names.h"
#include "text/characters.h"

typedef struct Renaming {
    Bytes old_name;
    Bytes new_name;
    Bytes module; // Of the first import with that name, or empty.
} Renaming;

typedef struct Minifier {
    const PassRun *run;
    Module *module;
    VECTOR(Renaming) renamings;
    HashTable by_old_name;
    uint64_t next_name;
} Minifier;

_Noreturn static void refuse(const Minifier *minifier, Bytes name, const char *reason) {
    fail(&minifier->run->worker->failure, "cannot minify the name '%.*s': %s", PRINTF_BYTES(name),
         reason);
}

// The caller needs the name as it is, so no escape can stand for a control character or an arrow.
static bool fits_in_line(Bytes name) {
    for (size_t i = 0; i < name.size; i++) {
        const Bytes rest = {name.data + i, name.size - i};
        if (rest.data[0] < ' ' || rest.data[0] == 0x7F || bytes_start_with(rest, " =>") ||
            (rest.data[0] == 0xC2 && rest.data[1] < 0xA0)) {
            return false;
        }
    }
    return true;
}

// The lines name neither a module nor a direction, so equal names must stay equal.
static const Renaming *rename_once(Minifier *minifier, Bytes name, Bytes module) {
    HashProbe probe = hash_table_probe(&minifier->by_old_name, hash_bytes(0, name));
    for (uint32_t id; hash_probe_next(&probe, &id);) {
        if (bytes_equal(minifier->renamings.items[id].old_name, name)) {
            return &minifier->renamings.items[id];
        }
    }
    if (!fits_in_line(name)) {
        refuse(minifier, name, "a line 'old => new' cannot hold it");
    }
    const Renaming renaming = {name, short_name_next(&minifier->next_name, minifier->module->arena),
                               module};
    hash_probe_insert(&probe, minifier->renamings.count);
    VECTOR_PUSH(minifier->by_old_name.arena, minifier->renamings, renaming);
    return &VECTOR_LAST(minifier->renamings);
}

// Emscripten serves all of these from one object.
static bool is_emscriptens(Bytes module) {
    return bytes_is(module, "env") || bytes_start_with(module, "wasi_");
}

static void minify_import(Minifier *minifier, Import *import, bool joins_modules) {
    const Renaming *const renaming = rename_once(minifier, import->name, import->module);
    if (!bytes_equal(renaming->module, import->module) &&
        !(is_emscriptens(renaming->module) && is_emscriptens(import->module))) {
        refuse(minifier, import->name, "it is imported from two modules, which would become one");
    }
    import->name = renaming->new_name;
    import->module = joins_modules ? bytes_of("a") : import->module;
}

static void minify(const PassRun *run, Module *module, bool with_exports, bool joins_modules) {
    Minifier minifier = {run, module, .by_old_name = hash_table_make(&run->worker->temporary, 0)};
    VECTOR_RESERVE(&run->worker->temporary, minifier.renamings,
                   module->imports.count + module->exports.count + 1);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        Import *const import = &module->imports.items[i];
        if (!module_entity(module, import->space, import->id)->removed &&
            (joins_modules || is_emscriptens(import->module))) {
            minify_import(&minifier, import, joins_modules);
        }
    }
    for (uint32_t i = 0; with_exports && i < module->exports.count; i++) {
        Export *const export = &module->exports.items[i];
        export->name = rename_once(&minifier, export->name, (Bytes){0})->new_name;
    }
    for (uint32_t i = 0; i < minifier.renamings.count; i++) {
        buffer_append_shown(run->printed, minifier.renamings.items[i].old_name);
        buffer_append(run->printed, bytes_of(" => "));
        buffer_append(run->printed, minifier.renamings.items[i].new_name);
        buffer_append_byte(run->printed, '\n');
    }
}

static void minify_imports(const PassRun *run, Module *module) {
    minify(run, module, false, false);
}

static void minify_imports_and_exports(const PassRun *run, Module *module) {
    minify(run, module, true, false);
}

static void minify_all(const PassRun *run, Module *module) {
    minify(run, module, true, true);
}

const Pass minify_imports_pass = {
    .name = "minify-imports",
    .summary = "Shorten the names of imports from env and wasi_*, and print old => new",
    .run_module = minify_imports,
    .changes_behaviour = true,
};

const Pass minify_imports_and_exports_pass = {
    .name = "minify-imports-and-exports",
    .summary = "Likewise, and the names of exports",
    .run_module = minify_imports_and_exports,
    .changes_behaviour = true,
};

const Pass minify_imports_and_exports_and_modules_pass = {
    .name = "minify-imports-and-exports-and-modules",
    .summary = "Likewise for every import, and move them all to the module a",
    .run_module = minify_all,
    .changes_behaviour = true,
};
