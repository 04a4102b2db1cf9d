#include "driver/generate.h"

#include "driver/catalogue.h"
#include "wasm_opt_c.h"

// `replacements` holds, for each character of `specials`, what to write instead.
static void print_replacing(Buffer *output, const char *text, const char *specials,
                            const char *const *replacements) {
    for (; *text != '\0'; text++) {
        const char *const special = strchr(specials, *text);
        buffer_append(output, special != NULL ? bytes_of(replacements[special - specials])
                                              : (Bytes){(const uint8_t *)text, 1});
    }
}

// The manual page.

static const char MANUAL_OPENING[] =
    ".TH WASM\\-OPT\\-C 1 \"\" \"wasm\\-opt\\-c " WASM_OPT_C_VERSION "\"\n"
    ".nh\n"
    ".ad l\n"
    ".SH NAME\n"
    "wasm\\-opt\\-c \\- optimize a WebAssembly module\n"
    ".SH SYNOPSIS\n"
    "\\fBwasm\\-opt\\-c\\fR [\\fIINPUT\\fR] [\\fIOPTION\\fR...] \\fB\\-o\\fR \\fIOUTPUT\\fR\n"
    ".SH DESCRIPTION\n"
    "Reads a module in the binary or the text format, runs the passes and levels that the\n"
    "options name from left to right, validates the result and writes it.\n"
    "With no \\fIINPUT\\fR, or \\fB\\-\\fR, it reads standard input.\n"
    ".PP\n"
    "The command line is that of Binaryen's \\fBwasm\\-opt\\fR.\n"
    "Under the name \\fBwasm\\-ctor\\-eval\\fR, the program takes that tool's instead.\n"
    ".SH OPTIONS\n";

static const char MANUAL_CLOSING[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B BINARYEN_CORES\nThe default for \\fB\\-j\\fR.\n"
    ".TP\n.B BINARYEN_PASS_DEBUG\nThe debug level, 0 to 3; 1 is \\fB\\-\\-debug\\fR.\n"
    ".TP\n.B WASM_OPT_C_VERSION\nThe release of wasm\\-opt that \\fB\\-\\-version\\fR names.\n"
    ".SH EXIT STATUS\n"
    "0 on success.\nAfter an error it is 1, and an output file is as it was.\n"
    ".SH EXAMPLES\n"
    ".TP\n.B wasm\\-opt\\-c \\-O2 app.wasm \\-o app.wasm\nOptimize in place.\n"
    ".TP\n.B wasm\\-opt\\-c \\-Oz app.wasm \\-o small.wasm \\-\\-report=sizes.html\n"
    "Optimize for size, and show where the bytes are.\n"
    ".TP\n.B wasm\\-opt\\-c \\-q app.wasm\nOnly validate.\n";

static void print_roff_line(Buffer *output, const char *start, const char *text) {
    buffer_printf(output, "%s\\&", start);
    print_replacing(output, text + strspn(text, " "), "-\\\"",
                    (const char *const[]){"\\-", "\\e", "\\(dq"});
    buffer_append_byte(output, '\n');
}

static void print_manual_entry(Buffer *output, const Entry *entry) {
    if (entry->kind == ENTRY_OF_FAMILY) {
        return;
    }
    if (entry->name != NULL) {
        Buffer forms = {.arena = output->arena};
        entry_print_forms(&forms, entry);
        print_roff_line(output, ".TP\n.B ", (const char *)forms.data);
    }
    const char *const start = entry->name != NULL ? "" : ".br\n";
    print_roff_line(output, entry->kind == ENTRY_TITLE ? ".SS " : start, entry->summary);
}

// Completions. An entry's short name is printed as if it were an entry too.

static bool takes_file(const Entry *entry) {
    return entry->value_name != NULL && strcmp(entry->value_name, "FILE") == 0;
}

// With spaces between them; nothing if the value is free.
static void print_choices(Buffer *output, const Entry *entry) {
    if (strchr(entry->value_name, '|') != NULL) {
        print_replacing(output, entry->value_name, "|", (const char *const[]){" "});
    }
}

// With `-o default`, bash offers files when the function offers nothing.
static const char BASH_OPENING[] = "_wasm_opt_c() {\n"
                                   "    local word=$2 option=$3 flags=\n"
                                   "    local -A values=()\n";

static const char BASH_CLOSING[] =
    "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    if [[ $option && ${values[$option]+set} ]]; then\n"
    "        compopt +o default\n"
    "        COMPREPLY=($(compgen -W \"${values[$option]}\" -- \"${word#=}\"))\n"
    "    elif [[ $word == -* ]]; then\n"
    "        COMPREPLY=($(compgen -W \"$flags\" -- \"$word\"))\n"
    "    fi\n"
    "}\n"
    "complete -o default -F _wasm_opt_c wasm-opt-c\n";

static void print_bash_entry(Buffer *output, const Entry *entry) {
    buffer_printf(output, "    flags+=' %s'", entry->name);
    if (entry->value_name != NULL && !takes_file(entry)) {
        buffer_printf(output, " values[%s]='", entry->name);
        print_choices(output, entry);
        buffer_append_byte(output, '\'');
    }
    buffer_append_byte(output, '\n');
}

static void print_zsh_entry(Buffer *output, const Entry *entry) {
    const bool has_value = entry->value_name != NULL;
    buffer_printf(output, "  '*%s%s[", entry->name, has_value && entry->name[1] == '-' ? "=" : "");
    print_replacing(output, entry->summary, "'[]:\\",
                    (const char *const[]){"'\\''", "\\[", "\\]", "\\:", "\\\\"});
    buffer_append_byte(output, ']');
    if (takes_file(entry)) {
        buffer_printf(output, ":file:_files");
    } else if (has_value) {
        buffer_printf(output, ":%s:(", entry->value_name);
        print_choices(output, entry);
        buffer_append_byte(output, ')');
    }
    buffer_printf(output, "' \\\n");
}

static void print_fish_entry(Buffer *output, const Entry *entry) {
    const bool is_long = entry->name[1] == '-';
    buffer_printf(output, "complete -c wasm-opt-c -%c %s -d '", is_long ? 'l' : 'o',
                  entry->name + 1 + is_long);
    print_replacing(output, entry->summary, "'\\", (const char *const[]){"\\'", "\\\\"});
    if (entry->value_name != NULL && !takes_file(entry)) {
        buffer_printf(output, "' -x -a '");
        print_choices(output, entry);
    }
    buffer_printf(output, "'%s\n", takes_file(entry) ? " -r" : "");
}

typedef struct Document {
    const char *kind;
    const char *opening;
    void (*print_entry)(Buffer *output, const Entry *entry);
    const char *closing;
} Document;

static const Document DOCUMENTS[] = {
    {"man", MANUAL_OPENING, print_manual_entry, MANUAL_CLOSING},
    {"bash", BASH_OPENING, print_bash_entry, BASH_CLOSING},
    {"zsh", "#compdef wasm-opt-c\n\n_arguments \\\n", print_zsh_entry, "  '1:module:_files'\n"},
    {"fish", "", print_fish_entry, ""},
};

static void print_document(Buffer *output, const Document *document) {
    const Catalogue catalogue = catalogue_make(output->arena, TOOL_WASM_OPT);
    buffer_append(output, bytes_of(document->opening));
    for (uint32_t i = 0; i < catalogue.count; i++) {
        Entry entry = catalogue.items[i];
        if (document->print_entry == print_manual_entry) {
            print_manual_entry(output, &entry);
        } else if (entry.kind == ENTRY_FLAG || entry.kind == ENTRY_OF_FAMILY) {
            document->print_entry(output, &entry);
            if (entry.short_name != NULL) {
                entry.name = entry.short_name;
                document->print_entry(output, &entry);
            }
        }
    }
    buffer_append(output, bytes_of(document->closing));
}

void generate_document(Buffer *output, const char *kind) {
    for (uint32_t i = 0; i < COUNT_OF(DOCUMENTS); i++) {
        if (strcmp(kind, DOCUMENTS[i].kind) == 0) {
            print_document(output, &DOCUMENTS[i]);
            return;
        }
    }
    fail(output->arena->failure, "--generate takes man, bash, zsh or fish, not '%s'", kind);
}
