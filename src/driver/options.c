#include "driver/options.h"

#include <ctype.h>
#include <stdlib.h>

#include "driver/list_files.h"
#include "driver/spelling.h"
#include "driver/tool.h"
#include "passes/registry.h"
#include "report/report.h"
#include "support/bits.h"
#include "support/name_list.h"
#include "support/number.h"
#include "support/platform.h"

enum { MOST_WORKERS = 1024, DEFAULT_CONSTRUCTOR_STEPS = 500000000 };

typedef struct Parser {
    Arena *arena;
    Failure *failure;
    Options options;
    Buffer warnings; // Held back until `-q` has had its chance.
    FeatureSet enabled_by_name;
} Parser;

// A text cut at a separator.
typedef struct Halves {
    const char *before;
    const char *after; // NULL if there is no separator.
} Halves;

static char *copy_text(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

// Cuts a copy of `text` at the first `separator`.
static Halves split(Arena *arena, const char *text, char separator) {
    char *const copy = copy_text(arena, text);
    char *const cut = strchr(copy, separator);
    if (cut == NULL) {
        return (Halves){copy, NULL};
    }
    *cut = '\0';
    return (Halves){copy, cut + 1};
}

// NULL if `text` does not start with `prefix`.
static const char *after_prefix(const char *text, const char *prefix) {
    return bytes_start_with(bytes_of(text), prefix) ? text + strlen(prefix) : NULL;
}

// Passes.

static void offer_pass_names(Speller *speller, const char *prefix) {
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        const PassName entry = registry_name(i);
        if (entry.pass == NULL || !entry.pass->hidden) {
            speller_offer(speller, prefix, entry.name);
        }
    }
}

static const char *pass_name_hint(const Parser *parser, const char *name) {
    Speller speller = speller_make(bytes_of(name));
    offer_pass_names(&speller, "");
    return speller_hint(&speller, parser->arena);
}

static void give_argument(const Parser *parser, Step *step, const char *argument) {
    if (!step->pass->takes_argument) {
        fail(parser->failure, "the pass '%s' takes no argument", step->name);
    }
    if (step->argument != NULL) {
        fail(parser->failure, "the pass '%s' already has an argument", step->name);
    }
    step->argument = argument;
}

// A second list would be evaluated even if the first had stopped half way.
static void check_evaluates_once(const Parser *parser, const Pass *pass) {
    for (uint32_t i = 0; pass == &eval_ctors_pass && i < parser->options.steps.count; i++) {
        if (parser->options.steps.items[i].pass == pass) {
            fail(parser->failure, "--eval-ctors is given twice: list all the constructors in one");
        }
    }
}

static void add_pass(Parser *parser, const char *name, const char *argument) {
    const PassName found = registry_find(name);
    parser->options.names_passes = true;
    switch (found.meaning) {
    case NAME_UNKNOWN:
        fail(parser->failure, "unknown pass '%s'%s", name, pass_name_hint(parser, name));
    case NAME_MISSING:
        fail(parser->failure, "wasm-opt's pass '%s' is not implemented", name);
    case NAME_IDLE:
        if (argument != NULL) {
            fail(parser->failure, "the pass '%s' takes no argument", name);
        }
        return;
    case NAME_OWN:
    case NAME_ALIAS:
        check_evaluates_once(parser, found.pass);
        VECTOR_PUSH(parser->arena, parser->options.steps, (Step){.pass = found.pass, .name = name});
        if (argument != NULL) {
            give_argument(parser, &VECTOR_LAST(parser->options.steps), argument);
        }
    }
}

static void add_pass_list(Parser *parser, const char *list) {
    const Names names = name_list_read(parser->arena, "--pass", list, (Names){0});
    for (uint32_t i = 0; i < names.count; i++) {
        Buffer name = {.arena = parser->arena};
        buffer_append(&name, names.items[i]);
        buffer_append_byte(&name, '\0');
        add_pass(parser, (const char *)name.data, NULL);
    }
}

// A key that names no pass is for whichever pass reads it. Build tools give such keys just in case,
// so one that no pass reads is no error.
static void add_pass_argument(Parser *parser, const char *text) {
    const Halves halves = split(parser->arena, text, '@');
    const char *const value = halves.after != NULL ? halves.after : "1";
    if (registry_find(halves.before).meaning == NAME_UNKNOWN) {
        VECTOR_PUSH(parser->arena, parser->options.pass.shared_arguments,
                    (SharedArgument){halves.before, value});
        return;
    }
    for (uint32_t i = parser->options.steps.count; i-- > 0;) {
        Step *const step = &parser->options.steps.items[i];
        if (step->pass != NULL && strcmp(step->name, halves.before) == 0) {
            give_argument(parser, step, value);
            return;
        }
    }
    fail(parser->failure, "--pass-arg names the pass '%s', which must come before it",
         halves.before);
}

static void skip_pass(Parser *parser, const char *name) {
    const PassName found = registry_find(name);
    if (found.meaning == NAME_UNKNOWN) {
        buffer_printf(&parser->warnings, "warning: --skip-pass: unknown pass '");
        buffer_append_escaped(&parser->warnings, bytes_of(name));
        buffer_printf(&parser->warnings, "'%s\n", pass_name_hint(parser, name));
    } else if (found.pass != NULL) {
        VECTOR_PUSH(parser->arena, parser->options.skipped, found.pass);
    }
}

static void add_pipeline(Parser *parser, const Option *option) {
    Options *const options = &parser->options;
    options->names_passes = true;
    options->pass.optimize_level = option->optimize_level;
    options->pass.shrink_level = option->shrink_level;
    if (option->optimize_level != 0) {
        VECTOR_PUSH(parser->arena, options->steps,
                    (Step){NULL, option->name, NULL, option->optimize_level, option->shrink_level});
    }
}

// Features.

static void enable_features(Parser *parser, FeatureSet features) {
    parser->options.features.enabled |= features_with_implied(features);
    parser->options.features.disabled &= ~features_with_implied(features);
}

static void disable_features(Parser *parser, FeatureSet features) {
    parser->enabled_by_name &= ~features;
    // To rule out bulk memory is to rule out `memory.copy`, unless that was asked for by itself.
    if (features == FEATURE_BULK_MEMORY) {
        features |= FEATURE_BULK_MEMORY_OPT & ~parser->enabled_by_name;
    }
    for (FeatureSet other = 1; other < FEATURES_ALL; other <<= 1) {
        if ((features_with_implied(other) & features) != 0) {
            parser->options.features.enabled &= ~other;
        }
    }
    parser->options.features.disabled |= features;
}

static bool apply_feature_flag(Parser *parser, const char *flag) {
    const char *const enabled = after_prefix(flag, "--enable-");
    const char *const name = enabled != NULL ? enabled : after_prefix(flag, "--disable-");
    const FeatureSet feature = name != NULL ? feature_from_name(bytes_of(name)) : FEATURE_MVP;
    if (feature == FEATURE_MVP) {
        return false;
    }
    if (enabled != NULL) {
        parser->enabled_by_name |= feature;
        enable_features(parser, feature);
    } else {
        disable_features(parser, feature);
    }
    return true;
}

// Options.

static Goal parse_goal(const Parser *parser, const char *name, const char *value) {
    if (strcmp(value, "download") == 0) {
        return GOAL_DOWNLOAD;
    }
    if (strcmp(value, "size") != 0) {
        fail(parser->failure, "%s takes size or download, not '%s'", name, value);
    }
    return GOAL_SIZE;
}

static void set_function_range(Parser *parser, const char *name, const char *text) {
    const Halves halves = split(parser->arena, text, '-');
    const uint64_t first = number_parse(parser->failure, name, halves.before, 0, UINT32_MAX);
    const uint64_t last = halves.after != NULL
                              ? number_parse(parser->failure, name, halves.after, first, UINT32_MAX)
                              : first;
    parser->options.debug.first_function = (uint32_t)first;
    parser->options.debug.last_function = (uint32_t)last;
}

// `value` is empty if the option takes none.
static void apply_option(Parser *parser, const Option *option, const char *name,
                         const char *value) {
    void *const record = option->is_setting ? parser->options.settings : &parser->options;
    void *const field = (char *)record + option->field;
    switch (option->kind) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_TEXT:
    case OPTION_LIST:
        if (*(const char **)field != NULL) {
            fail(parser->failure, "%s is given twice", option->name);
        }
        *(const char **)field = copy_text(parser->arena, value);
        break;
    case OPTION_NUMBER:
        *(uint64_t *)field = number_parse(parser->failure, name, value, 0, INT64_MAX);
        break;
    case OPTION_LIMIT:
        *(uint64_t *)field = number_parse_limit(parser->failure, name, value);
        break;
    case OPTION_LEVEL:
        *(uint8_t *)field = (uint8_t)number_parse(parser->failure, name, value, 0, option->maximum);
        break;
    case OPTION_CALL:
        option->apply(parser->arena, &parser->options, copy_text(parser->arena, value));
        break;
    case OPTION_TOOL:
        fail(parser->failure, "--tool must be the first argument");
    case OPTION_PIPELINE:
        add_pipeline(parser, option);
        break;
    case OPTION_PASS:
        add_pass_list(parser, value);
        break;
    case OPTION_PASS_ARGUMENT:
        add_pass_argument(parser, value);
        break;
    case OPTION_SKIP_PASS:
        skip_pass(parser, value);
        break;
    case OPTION_NO_FEATURES:
        disable_features(parser, FEATURES_ALL);
        break;
    case OPTION_ALL_FEATURES:
        enable_features(parser, FEATURES_ALL);
        break;
    case OPTION_JOBS:
        parser->options.worker_count =
            (uint32_t)number_parse(parser->failure, name, value, 1, MOST_WORKERS);
        break;
    case OPTION_GOAL:
        parser->options.pass.goal = parse_goal(parser, name, value);
        break;
    case OPTION_FUNCTION_RANGE:
        set_function_range(parser, name, value);
        break;
    case OPTION_DEBUG:
        parser->options.debug.level = DEBUG_VALIDATE;
        break;
    case OPTION_IDLE:
        break;
    case OPTION_MISSING:
        fail(parser->failure, "%s's option '%s' is not implemented", parser->options.tool->name,
             name);
    }
}

static void offer_options(Speller *speller, const Tool *tool, const Option *options,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (tool_find_option(tool, options[i].name) != NULL) {
            speller_offer(speller, "", options[i].name);
            if (options[i].short_name != NULL && speller->word.size > 2) {
                speller_offer(speller, "", options[i].short_name);
            }
        }
    }
}

_Noreturn static void fail_unknown_option(const Parser *parser, const char *name) {
    const Tool *const tool = parser->options.tool;
    Speller speller = speller_make(bytes_of(name));
    offer_options(&speller, tool, tool->options, tool->option_count);
    offer_options(&speller, tool, option_table, option_count);
    if (tool->takes_everything) {
        offer_pass_names(&speller, "--");
    }
    for (FeatureSet feature = 1; feature < FEATURES_ALL; feature <<= 1) {
        speller_offer(&speller, "--enable-", feature_name(feature));
        speller_offer(&speller, "--disable-", feature_name(feature));
    }
    fail(parser->failure, "unknown option '%s'%s", name, speller_hint(&speller, parser->arena));
}

// Returns whether the option took `next`, which may be NULL, as its value.
static bool parse_option(Parser *parser, const char *argument, const char *next) {
    const char *const jobs = after_prefix(argument, "-j"); // As make has it: -j4.
    const Halves halves = jobs != NULL && isdigit((unsigned char)*jobs)
                              ? (Halves){"-j", jobs}
                              : split(parser->arena, argument, '=');
    const char *const name = halves.before;
    const Option *const option = tool_find_option(parser->options.tool, name);
    if (option != NULL && option->value_name != NULL) {
        const char *const value = halves.after != NULL ? halves.after : next;
        if (value == NULL || (value[0] == '\0' && option->kind != OPTION_LIST)) {
            fail(parser->failure, "%s needs a value: %s %s", name, name, option->value_name);
        }
        apply_option(parser, option, name, value);
        return halves.after == NULL;
    }

    if (option != NULL) {
        apply_option(parser, option, name, "");
    } else if (!apply_feature_flag(parser, name)) {
        const char *const pass = after_prefix(name, "--");
        if (pass == NULL || !parser->options.tool->takes_everything ||
            registry_find(pass).meaning == NAME_UNKNOWN) {
            fail_unknown_option(parser, name);
        }
        add_pass(parser, pass, halves.after);
        return false;
    }
    if (halves.after != NULL) {
        fail(parser->failure, "%s takes no value", name);
    }
    return false;
}

static void take_operand(Parser *parser, const char *operand) {
    Options *const options = &parser->options;
    if (options->tool->take_operand != NULL) {
        options->tool->take_operand(parser->arena, options, copy_text(parser->arena, operand));
    } else if (options->input_path == NULL) {
        options->input_path = copy_text(parser->arena, operand);
    } else {
        fail(parser->failure, "there is more than one input: '%s' and '%s'", options->input_path,
             operand);
    }
}

// The whole line.

// NULL if it is unset or empty.
static const char *environment_variable(const char *name) {
    const char *const value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

static void settle_debugging(Parser *parser) {
    DebugOptions *const debug = &parser->options.debug;
    const char *const level = environment_variable("BINARYEN_PASS_DEBUG");
    if (level != NULL) {
        const uint64_t number =
            number_parse(parser->failure, "BINARYEN_PASS_DEBUG", level, 0, DEBUG_SNAPSHOT);
        debug->level = max_u32(debug->level, (uint32_t)number);
    }
    debug->verify_each |= debug->level != DEBUG_OFF;
    debug->time_passes |= debug->level != DEBUG_OFF;

    const char *const stage = debug->dump_after;
    if (stage == NULL && debug->dump_function != NULL) {
        fail(parser->failure, "--dump-function needs --dump-after");
    }
    if (stage != NULL && strcmp(stage, "lift") != 0 && strcmp(stage, "all") != 0) {
        const Pass *const pass = registry_find(stage).pass;
        if (pass == NULL || pass->run_function == NULL) {
            fail(parser->failure, "--dump-after takes lift, all or a function pass, not '%s'",
                 stage);
        }
        debug->dump_after = pass->name;
    }
}

static uint32_t choose_worker_count(const Parser *parser) {
    const DebugOptions *const debug = &parser->options.debug;
    if (debug->level >= DEBUG_SHOW || debug->dump_after != NULL || debug->pass_limit != NO_LIMIT ||
        debug->rewrite_limit != NO_LIMIT) {
        return 1;
    }
    if (parser->options.worker_count != 0) {
        return parser->options.worker_count;
    }
    const char *const cores = environment_variable("BINARYEN_CORES");
    return cores != NULL
               ? (uint32_t)number_parse(parser->failure, "BINARYEN_CORES", cores, 1, MOST_WORKERS)
               : min_u32(platform_core_count(), MOST_WORKERS);
}

// `--tool NAME` or `--tool=NAME` may start wasm-opt's line. Returns how many arguments that takes.
static size_t choose_tool(Parser *parser, const char *const *arguments, size_t count) {
    if (parser->options.tool != &opt_tool || count == 0) {
        return 0;
    }
    const Halves halves = split(parser->arena, arguments[0], '=');
    const size_t used = halves.after != NULL ? 1 : 2;
    if (strcmp(halves.before, "--tool") != 0 || used > count) {
        return 0;
    }
    parser->options.tool = tool_find(parser->arena, used == 1 ? halves.after : arguments[1]);
    return used;
}

void options_add_step(Arena *arena, Options *options, const Pass *pass, const char *argument) {
    VECTOR_PUSH(arena, options->steps,
                (Step){.pass = pass, .name = pass->name, .argument = argument});
}

Options options_parse(Arena *arena, const Tool *tool, const char *const *arguments, size_t count,
                      Buffer *log) {
    Parser parser = {
        .arena = arena,
        .failure = arena->failure,
        .options.tool = tool,
        .options.pass.files = ARENA_COPY(arena, SideFiles, &(SideFiles){.arena = arena}, 1),
        .options.pass.constructor_steps = DEFAULT_CONSTRUCTOR_STEPS,
        .options.pass.inlining = DEFAULT_INLINING,
        .options.debug = {.pass_limit = NO_LIMIT,
                          .rewrite_limit = NO_LIMIT,
                          .last_function = UINT32_MAX},
        .warnings.arena = arena,
    };
    const size_t first = choose_tool(&parser, arguments, count);
    tool = parser.options.tool;
    parser.options.names_passes = tool != &opt_tool;
    parser.options.settings = ARENA_ZEROS(arena, uint8_t, tool->settings_size);
    if (tool->prepare != NULL) {
        tool->prepare(arena, &parser.options);
    }
    for (size_t i = first; i < count; i++) {
        if (arguments[i][0] != '-' || arguments[i][1] == '\0') {
            take_operand(&parser, arguments[i]);
        } else if (parse_option(&parser, arguments[i], i + 1 < count ? arguments[i + 1] : NULL)) {
            i++;
        }
    }
    if (tool->settle != NULL && !options_want_only_text(&parser.options)) {
        tool->settle(arena, &parser.options);
    }
    settle_debugging(&parser);
    const char *const report = parser.options.report_path;
    if (report != NULL && report_format(report) == REPORT_UNKNOWN) {
        fail(parser.failure, "--report takes a name that ends in .html or .json, not '%s'", report);
    }
    if (parser.options.input_source_map != NULL) {
        side_files_request(parser.options.pass.files, parser.options.input_source_map);
    }
    list_files_request(&parser.options);
    const char *const output = parser.options.output_path;
    parser.options.pass.omits_progress |= output != NULL && strcmp(output, "-") == 0;
    const char *const extension = output != NULL ? strrchr(output, '.') : NULL;
    parser.options.emit_text |= extension != NULL && strcmp(extension, ".wat") == 0 &&
                                tool_find_option(tool, "--emit-text") != NULL;
    parser.options.worker_count = choose_worker_count(&parser);
    parser.options.pass.quiet = parser.options.quiet;
    if (!parser.options.quiet) {
        buffer_append(log, buffer_bytes(&parser.warnings));
    }
    return parser.options;
}
