#include "cli/help.h"

#include "cli/options.h"

#include <string.h>

enum { HELP_COLUMN = 24, LINE_WIDTH = 100 };

const struct example examples[] = {
    {"flamec stacks.txt > out.svg", "folded stacks"},
    {"perf script | flamec > out.svg", "perf, with no collapse step"},
    {"flamec --event alloc app.jfr -o out.svg", "allocations in a JFR recording"},
    {"flamec --diff old.svg new.jfr -f top", "what changed since an earlier graph"},
    {NULL, NULL},
};

static void print_wrapped(FILE *out, const char *text, int indent) {
    for (size_t room = (size_t)(LINE_WIDTH - indent); strlen(text) > room;) {
        int length = (int)room;
        while (text[length] != ' ')
            length--;
        fprintf(out, "%.*s\n%*s", length, text, indent, "");
        text += length + 1;
    }
    fprintf(out, "%s\n", text);
}

static void print_option(FILE *out, const struct option *option) {
    int used = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "  ");
    used += fprintf(out, "--%s %s", option->name, option->value_name ? option->value_name : "");
    fprintf(out, "%*s", HELP_COLUMN - used, "");
    print_wrapped(out, option->help, HELP_COLUMN);
}

static void print_formats(FILE *out, const char *heading, const flamec_format *(*formats)(size_t)) {
    fprintf(out, "\n%s:\n", heading);
    for (size_t i = 0; formats(i); i++) {
        fprintf(out, "  %-*s", HELP_COLUMN - 2, formats(i)->name);
        print_wrapped(out, formats(i)->summary, HELP_COLUMN);
    }
}

void print_help(FILE *out) {
    fputs("Usage: flamec " USAGE_ARGUMENTS "\n", out);
    print_wrapped(out, DESCRIPTION, 0);
    fputc('\n', out);
    for (const struct example *example = examples; example->command; example++)
        fprintf(out, "  %-44s%s\n", example->command, example->purpose);
    for (size_t group = 0; group < option_group_count; group++) {
        fprintf(out, "\n%s:\n", option_groups[group].heading);
        for (size_t i = 0; i < option_groups[group].count; i++)
            print_option(out, &option_groups[group].options[i]);
    }
    print_formats(out, "Input formats, plain, compressed, or in an archive or folder", flamec_input_format);
    print_formats(out, "Output formats", program_format);
    fputs("\n" OPTION_SYNTAX "\n" EXIT_STATUS "\n", out);
}
