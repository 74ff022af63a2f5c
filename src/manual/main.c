// manual man|bash|zsh|fish: prints the man page or a completion script, from the table of options.
// `make install` builds and runs this; it is not part of flamec.
#include "cli/help.h"
#include "cli/options.h"

#include <stdlib.h>
#include <string.h>

// Prints the text with a backslash before each of those characters.
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++)
        printf(strchr(special, *text) ? "\\%c" : "%c", *text);
}

static bool has_choices(const struct option *option) {
    return option->choices || option->formats;
}

static bool takes_path(const struct option *option) {
    return option->type == PATH || option->type == PATHS;
}

static void print_choices(const struct option *option) {
    fputs(option->choices ? option->choices : "", stdout);
    for (size_t i = 0; option->formats && option->formats(i); i++)
        printf("%s%s", i ? " " : "", option->formats(i)->name);
}

// \& keeps a leading full stop from being a request.
static void print_man_entry(const char *term, const char *text) {
    fputs(".TP\n\\fB", stdout);
    print_escaped(term, "-");
    fputs("\\fR\n\\&", stdout);
    print_escaped(text, "-");
    putchar('\n');
}

static void print_man_formats(const char *heading, const flamec_format *(*formats)(size_t)) {
    printf(".SH %s\n", heading);
    for (size_t i = 0; formats(i); i++)
        print_man_entry(formats(i)->name, formats(i)->summary);
}

static void print_man_option(const struct option *option) {
    char letter[8] = "", term[64];
    if (option->letter)
        snprintf(letter, sizeof letter, "-%c, ", option->letter);
    snprintf(term, sizeof term, "%s--%s \\fI%s", letter, option->name,
             option->value_name ? option->value_name : "");
    print_man_entry(term, option->help);
}

static void print_man(void) {
    puts(".TH FLAMEC 1 \"\" \"flamec " FLAMEC_VERSION "\"\n"
         ".SH NAME\nflamec \\- draw profiles as interactive flame graphs\n"
         ".SH SYNOPSIS\n.B flamec\n" USAGE_ARGUMENTS "\n.SH DESCRIPTION\n" DESCRIPTION "\n.PP\n" OPTION_SYNTAX
         "\n.SH EXAMPLES");
    for (const struct example *example = examples; example->command; example++)
        print_man_entry(example->command, example->purpose);
    puts(".SH OPTIONS");
    for (size_t group = 0; group < option_group_count; group++) {
        printf(".SS \"%s\"\n", option_groups[group].heading);
        for (size_t i = 0; i < option_groups[group].count; i++)
            print_man_option(&option_groups[group].options[i]);
    }
    print_man_formats("INPUT FORMATS", flamec_input_format);
    print_man_formats("OUTPUT FORMATS", program_format);
    puts(".SH ENVIRONMENT");
    print_man_entry("NO_COLOR, TERM, COLORTERM", "whether -f term uses no colours, 256 or all");
    print_man_entry("COLUMNS", "the width of -f term when the output is not a terminal");
    print_man_entry("PAGER", "shows -f tree and -f top on a terminal; less by default");
    puts(".SH EXIT STATUS\n" EXIT_STATUS "\n.SH SEE ALSO\nThe manual in share/doc/flamec.");
}

static void print_bash(void) {
    const struct option *option;
    puts("_flamec() {\n    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=\n"
         "    [[ $word == = ]] && word=\n    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD-2]}\n"
         "    case $before in");
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (!has_choices(option))
            continue;
        printf(option->letter ? "    --%s | -%c) words='" : "    --%s) words='", option->name,
               option->letter);
        print_choices(option);
        puts("' ;;");
    }
    fputs("    *) [[ $word == -* ]] && words='", stdout);
    for (size_t i = 0; (option = option_at(i)); i++)
        printf("%s--%s", i ? " " : "", option->name);
    puts("' ;;\n    esac\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F "
         "_flamec flamec");
}

static void print_zsh(void) {
    const struct option *option;
    puts("#compdef flamec\n_arguments -S \\");
    for (size_t i = 0; (option = option_at(i)); i++) {
        const char *equals = option->value_name ? "=" : "";
        if (option->letter)
            printf("  '*'{-%c,--%s%s}\"[", option->letter, option->name, equals);
        else
            printf("  \"*--%s%s[", option->name, equals);
        print_escaped(option->help, "[]\"$`");
        printf(option->value_name ? "]:%s:%s" : "]", option->value_name,
               takes_path(option)    ? "_files"
               : has_choices(option) ? "("
                                     : " ");
        print_choices(option);
        puts(has_choices(option) ? ")\" \\" : "\" \\");
    }
    puts("  '*:profile:_files'");
}

static void print_fish(void) {
    const struct option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        printf(option->letter ? "complete -c flamec -l %s -s %c" : "complete -c flamec -l %s", option->name,
               option->letter);
        fputs(!option->value_name ? "" : takes_path(option) ? " -r" : " -x", stdout);
        fputs(has_choices(option) ? " -a '" : "", stdout);
        print_choices(option);
        fputs(has_choices(option) ? "' -d '" : " -d '", stdout);
        print_escaped(option->help, "'\\");
        puts("'");
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } pages[] = {{"man", print_man}, {"bash", print_bash}, {"zsh", print_zsh}, {"fish", print_fish}};
    for (size_t i = 0; argc == 2 && i < sizeof pages / sizeof pages[0]; i++)
        if (strcmp(argv[1], pages[i].name) == 0) {
            pages[i].print();
            return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    fputs("usage: manual man|bash|zsh|fish\n", stderr);
    return EXIT_FAILURE;
}
