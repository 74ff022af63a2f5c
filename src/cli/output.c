#include "cli/output.h"

#include "base/number.h"

#include <stdio.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool take_extension(struct span *path, const char *extension) {
    size_t length = strlen(extension);
    bool has = path->length > length && strncasecmp(span_end(*path) - length, extension, length) == 0;
    path->length -= has ? length : 0;
    return has;
}

static bool choose_by_extension(struct request *request, struct report *report) {
    static const struct {
        const char *extension, *format;
    } formats[] = {{".svg", "svg"},       {".html", "html"},        {".htm", "html"},
                   {".folded", "folded"}, {".collapsed", "folded"}, {".speedscope.json", "speedscope"},
                   {".json", "json"},     {".pb", "pprof"},         {".pprof", "pprof"},
                   {".dot", "dot"},       {".gv", "dot"},           {".csv", "csv"},
                   {".md", "markdown"}};
    static const char *const foreign[] = {".png", ".jpg", ".jpeg", ".pdf"};
    flamec_write_options *options = &request->write;
    struct span whole = span_of(request->output), path = whole;
    options->gzip = take_extension(&path, ".svgz") || take_extension(&path, ".gz");
    for (size_t i = 0; !options->format && i < COUNT_OF(formats); i++)
        if (take_extension(&path, formats[i].extension))
            options->format = formats[i].format;
    for (size_t i = 0; !options->format && i < COUNT_OF(foreign); i++)
        if (take_extension(&path, foreign[i]))
            return report_fail(report,
                               "%s: there is no such output format; write an SVG and convert that, for "
                               "example with rsvg-convert",
                               request->output);
    // The first byte does not count, since a hidden file's name starts with a dot.
    if (!options->format && span_has(span_from(span_basename(path), 1), ".") &&
        !take_extension(&whole, ".svgz"))
        report_warn(report, "%s: no format has that extension, so this is an SVG; -f picks another",
                    request->output);
    return true;
}

static struct span variable(const char *name) {
    const char *value = getenv(name);
    return span_of(value ? value : "");
}

static unsigned terminal_columns(void) {
    struct winsize size;
    uint64_t columns;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col)
        return size.ws_col;
    return integer_parse(variable("COLUMNS"), &columns) && columns <= UINT16_MAX ? (unsigned)columns : 0;
}

static void describe_terminal(flamec_write_options *options, bool is_terminal) {
    options->columns = options->width ? options->width : terminal_columns();
    if (is_terminal && !variable("NO_COLOR").length && !span_is(variable("TERM"), "dumb")) {
        bool true_color =
            span_is(variable("COLORTERM"), "truecolor") || span_is(variable("COLORTERM"), "24bit");
        options->terminal_color = true_color ? FLAMEC_COLOR_24BIT : FLAMEC_COLOR_256;
    }
}

static bool is_report(const char *format) {
    return strcmp(format, "tree") == 0 || strcmp(format, "top") == 0;
}

static bool choose_viewer(struct request *request, struct report *report) {
    const char *unfit = request->output                 ? "-o"
                        : request->write.interval       ? "--interval"
                        : request->write.has_fail_above ? "--fail-above"
                                                        : NULL;
    if (unfit)
        return report_fail(report, "-f tui only shows a profile on the terminal, so %s cannot apply", unfit);
    request->explores = true;
    request->write.format = "svg";
    return tui_check(report);
}

bool output_choose(struct request *request, struct report *report) {
    if (request->write.format && strcmp(request->write.format, "tui") == 0)
        return choose_viewer(request, report);
    if (request->output && strcmp(request->output, "-") == 0) {
        request->output = NULL;
        request->write.format = request->write.format ? request->write.format : "svg";
    }
    if (request->output && !choose_by_extension(request, report))
        return false;
    bool is_terminal = !request->output && isatty(STDOUT_FILENO);
    if (!request->write.format)
        request->write.format = is_terminal ? "term" : "svg";
    bool is_pprof = strcmp(request->write.format, "pprof") == 0;
    if (is_pprof && is_terminal)
        return report_fail(report, "-f pprof is binary; name a file with -o");
    request->write.gzip |= is_pprof; // as its specification asks
    // A report in a pipe or a file keeps its names whole, unless it is given a width.
    bool fits_report = is_report(request->write.format) && (is_terminal || request->write.width);
    if (fits_report || strcmp(request->write.format, "term") == 0)
        describe_terminal(&request->write, is_terminal);
    return true;
}

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number) {
    caught_signal = number;
}

// An interrupt waits for the library to remove its unfinished file, and then ends the program as usual.
static flamec_status write_file(flamec_profile *profile, struct request *request) {
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction catching = {.sa_handler = catch_signal}, before[COUNT_OF(interrupts)];
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigaction(interrupts[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(interrupts[i], &catching, NULL);
    request->write.cancel = &caught_signal;
    flamec_status status = flamec_write_file(profile, request->output, &request->write);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        sigaction(interrupts[i], &before[i], NULL);
    if (caught_signal)
        raise(caught_signal);
    return status;
}

static FILE *open_pager(const char *format) {
    if (!is_report(format) || !isatty(STDOUT_FILENO))
        return NULL;
    // The shell gives 126 or 127 for a pager that it cannot run, and the report is shown all the same.
    static const char command[] = "command -v less >/dev/null && : \"${PAGER=less -FRSX}\"; "
                                  "eval \"${PAGER:-cat}\"; case $? in 126 | 127) cat ;; esac";
    return popen(command, "w"); // NOLINT(cert-env33-c): PAGER is a shell command by convention
}

flamec_status output_write(flamec_profile *profile, struct request *request) {
    if (request->output)
        return write_file(profile, request);
    FILE *pager = open_pager(request->write.format);
    flamec_status status = flamec_write_fd(profile, pager ? fileno(pager) : STDOUT_FILENO, &request->write);
    if (pager)
        pclose(pager);
    return status;
}
