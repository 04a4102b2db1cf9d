#include "driver/generate.h"

#include <ctype.h>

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

static const char MANUAL_CLOSING[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B BINARYEN_CORES\nThe default for \\fB\\-j\\fR.\n"
    ".TP\n.B BINARYEN_PASS_DEBUG\nThe debug level, 0 to 3; 1 is \\fB\\-\\-debug\\fR.\n"
    ".TP\n.B WASM_OPT_C_VERSION\nThe release of wasm\\-opt that \\fB\\-\\-version\\fR names.\n"
    ".SH EXIT STATUS\n"
    "0 on success.\nAfter an error it is 1, and an output file is as it was.\n"
    ".SH SEE ALSO\n";

static void print_roff(Buffer *output, const char *text) {
    print_replacing(output, text, "-\\\"", (const char *const[]){"\\-", "\\e", "\\(dq"});
}

static void print_roff_line(Buffer *output, const char *start, const char *text) {
    buffer_printf(output, "%s\\&", start);
    print_roff(output, text + strspn(text, " "));
    buffer_append_byte(output, '\n');
}

static void open_manual(Buffer *output, const Tool *tool) {
    const char *const command = tool_command(tool);
    buffer_printf(output, ".TH ");
    for (const char *letter = command; *letter != '\0'; letter++) {
        print_roff(output, (const char[]){(char)toupper((unsigned char)*letter), '\0'});
    }
    buffer_printf(output, " 1 \"\" \"wasm\\-opt\\-c %s\"\n.nh\n.ad l\n.SH NAME\n",
                  WASM_OPT_C_VERSION);
    print_roff(output, command);
    print_roff_line(output, " \\- ", tool->purpose);
    print_roff_line(output, ".SH SYNOPSIS\n.B ", command);
    print_roff_line(output, "", tool->synopsis);
    print_roff_line(output, ".SH DESCRIPTION\n", tool->description);
    print_roff_line(output, ".PP\nThe command line is that of Binaryen's\n.B ", tool->name);
    print_roff_line(output, "program.\n.SH EXAMPLE\n.B ", command);
    print_roff_line(output, "", tool->example);
    buffer_printf(output, ".SH OPTIONS\n");
}

static void close_manual(Buffer *output, const Tool *tool) {
    buffer_append(output, bytes_of(MANUAL_CLOSING));
    for (size_t i = 0; tool_at(i) != NULL; i++) {
        if (tool_at(i) != tool) {
            buffer_printf(output, ".BR ");
            print_roff(output, tool_command(tool_at(i)));
            buffer_printf(output, " (1)\n");
        }
    }
}

static void print_manual_entry(Buffer *output, const Tool *tool, const Entry *entry) {
    (void)tool;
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

static void print_bash_function_name(Buffer *output, const Tool *tool) {
    buffer_append_byte(output, '_');
    print_replacing(output, tool_command(tool), "-", (const char *const[]){"_"});
}

static void open_bash(Buffer *output, const Tool *tool) {
    print_bash_function_name(output, tool);
    buffer_printf(output, "() {\n"
                          "    local word=$2 option=$3 flags=\n"
                          "    local -A values=()\n");
}

// With `-o default`, bash offers files when the function offers nothing.
static const char BASH_CLOSING[] =
    "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    if [[ $option && ${values[$option]+set} ]]; then\n"
    "        compopt +o default\n"
    "        COMPREPLY=($(compgen -W \"${values[$option]}\" -- \"${word#=}\"))\n"
    "    elif [[ $word == -* ]]; then\n"
    "        COMPREPLY=($(compgen -W \"$flags\" -- \"$word\"))\n"
    "    fi\n"
    "}\n"
    "complete -o default -F ";

static void close_bash(Buffer *output, const Tool *tool) {
    buffer_append(output, bytes_of(BASH_CLOSING));
    print_bash_function_name(output, tool);
    buffer_printf(output, " %s\n", tool_command(tool));
}

static void print_bash_entry(Buffer *output, const Tool *tool, const Entry *entry) {
    (void)tool;
    buffer_printf(output, "    flags+=' %s'", entry->name);
    if (entry->value_name != NULL && !takes_file(entry)) {
        buffer_printf(output, " values[%s]='", entry->name);
        print_choices(output, entry);
        buffer_append_byte(output, '\'');
    }
    buffer_append_byte(output, '\n');
}

static void open_zsh(Buffer *output, const Tool *tool) {
    buffer_printf(output, "#compdef %s\n\n_arguments \\\n", tool_command(tool));
}

static void close_zsh(Buffer *output, const Tool *tool) {
    buffer_printf(output, "  '%c:module:_files'\n", tool->take_operand != NULL ? '*' : '1');
}

static void print_zsh_entry(Buffer *output, const Tool *tool, const Entry *entry) {
    (void)tool;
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

static void print_fish_entry(Buffer *output, const Tool *tool, const Entry *entry) {
    const bool is_long = entry->name[1] == '-';
    buffer_printf(output, "complete -c %s -%c %s -d '", tool_command(tool), is_long ? 'l' : 'o',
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
    void (*open)(Buffer *output, const Tool *tool); // Or NULL, as `close` may be.
    void (*print_entry)(Buffer *output, const Tool *tool, const Entry *entry);
    void (*close)(Buffer *output, const Tool *tool);
} Document;

static const Document DOCUMENTS[] = {
    {"man", open_manual, print_manual_entry, close_manual},
    {"bash", open_bash, print_bash_entry, close_bash},
    {"zsh", open_zsh, print_zsh_entry, close_zsh},
    {"fish", NULL, print_fish_entry, NULL},
};

static void print_document(Buffer *output, const Tool *tool, const Document *document) {
    const Catalogue catalogue = catalogue_make(output->arena, tool);
    if (document->open != NULL) {
        document->open(output, tool);
    }
    for (uint32_t i = 0; i < catalogue.count; i++) {
        Entry entry = catalogue.items[i];
        if (document->print_entry == print_manual_entry) {
            print_manual_entry(output, tool, &entry);
        } else if (entry.kind == ENTRY_FLAG || entry.kind == ENTRY_OF_FAMILY) {
            document->print_entry(output, tool, &entry);
            if (entry.short_name != NULL) {
                entry.name = entry.short_name;
                document->print_entry(output, tool, &entry);
            }
        }
    }
    if (document->close != NULL) {
        document->close(output, tool);
    }
}

void generate_document(Buffer *output, const Tool *tool, const char *kind) {
    for (uint32_t i = 0; i < COUNT_OF(DOCUMENTS); i++) {
        if (strcmp(kind, DOCUMENTS[i].kind) == 0) {
            print_document(output, tool, &DOCUMENTS[i]);
            return;
        }
    }
    fail(output->arena->failure, "--generate takes man, bash, zsh or fish, not '%s'", kind);
}
