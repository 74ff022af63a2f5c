#include "read/read.h"

#include "base/text.h"
#include "io/decode.h"
#include "read/formats.h"

#include <inttypes.h>

enum { SNIFFED_BYTES = 4096 };

// An option that changes the numbers must be honoured. Without one that adds detail, the graph is still
// right.
static bool check_options(struct reading *reading, const struct reader *reader) {
    const flamec_read_options *options = reading->options;
    const struct {
        bool used;
        unsigned flag;
        const char *name;
        const char *obstacle; // NULL for a warning
    } uses[] = {
        {options->event, HONOURS_EVENT, "--event", "has only one kind of event"},
        {options->weight == FLAMEC_WEIGHT_COUNT, HONOURS_WEIGHT_COUNT, "--weight count",
         "has no event counts"},
        {options->weight == FLAMEC_WEIGHT_CPU, HONOURS_WEIGHT_CPU, "--weight cpu",
         "has no column of CPU times"},
        {options->chart, HONOURS_ORDER, "--flamechart", "does not keep samples in time order"},
        {options->start.kind, HONOURS_TIME, "--start", "has no timestamps"},
        {options->end.kind, HONOURS_TIME, "--end", "has no timestamps"},
        {options->timed, HONOURS_TIME, "--interval", "has no timestamps"},
        {options->threads, HONOURS_THREADS, "--threads", NULL},
        {options->pid, HONOURS_IDS, "--pid", NULL},
        {options->tid, HONOURS_IDS, "--tid", NULL},
        {options->lines, HONOURS_LINES, "--lines", NULL},
        {options->signatures, HONOURS_SIGNATURES, "--signatures", NULL},
        {options->return_types, HONOURS_RETURN_TYPES, "--return-types", NULL},
        {options->addrs, HONOURS_ADDRS, "--addrs", NULL},
        {options->annotate, HONOURS_ANNOTATE, "--annotate", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        if (!uses[i].used || reader->honours & uses[i].flag)
            continue;
        if (uses[i].obstacle)
            return reading_fail(reading, "%s cannot apply: %s input %s", uses[i].name, reader->format.name,
                                uses[i].obstacle);
        reading_warn(reading, "%s has no effect on %s input", uses[i].name, reader->format.name);
    }
    return true;
}

static bool fail_unknown_format(struct reading *reading, const struct excerpt *start, bool is_text) {
    struct buffer *formats = buffer_clear(&reading->scratch);
    reader_list(formats);
    reading->failed = false;
    reading_fail(reading,
                 "unknown format; it starts '%s'.%s\nThe formats are: %s. --from FORMAT skips detection.",
                 start->text, is_text ? "" : " For UTF-16 text without a byte order mark, give --encoding.",
                 buffer_string(formats));
    reading->found_no_stacks = is_text;
    return false;
}

// Sets `reader`, or leaves it NULL if no format is given and nobody bids.
static bool choose_reader(struct reading *reading, const struct reader **reader) {
    const flamec_read_options *options = reading->options;
    if (options->format && !(*reader = reader_named(options->format))) {
        reader_list(buffer_clear(&reading->scratch));
        return reading_fail(reading, "--from: there is no format '%s'; the formats are: %s", options->format,
                            buffer_string(&reading->scratch));
    }
    bool has_bom;
    if (!decode_by_magic(&reading->source, &has_bom))
        return false;
    if (!options->format)
        *reader = reader_detect(reading->source);
    if (!options->encoding || has_bom || (*reader && (*reader)->is_binary))
        return true;
    if (!decode_text(&reading->source, options->encoding))
        return false;
    if (!options->format)
        *reader = reader_detect(reading->source);
    return true;
}

static bool ends_lines_with_cr(struct span head) {
    return span_find_byte(head, '\n') == NOT_FOUND && span_find_byte(span_trim_end(head), '\r') != NOT_FOUND;
}

static bool run_reader(struct reading *reading) {
    const struct reader *reader = NULL;
    if (!choose_reader(reading, &reader))
        return false;
    struct span head = source_peek(reading->source, SNIFFED_BYTES);
    struct excerpt start = text_excerpt(span_head(span_trim(head), span_find_byte(span_trim(head), '\n')));
    bool is_text = span_find_byte(head, '\0') == NOT_FOUND;
    if ((reader ? !reader->is_binary : is_text) && ends_lines_with_cr(head))
        return reading_fail(reading, "lines end in a carriage return alone; convert them: tr '\\r' '\\n'");

    // Text that nobody bids for may yet be folded stacks, one frame deep or behind a long preamble.
    reading->unclaimed = !reader;
    if (!reader && !is_text)
        return fail_unknown_format(reading, &start, false);
    reader = reader ? reader : reader_named("folded");
    reading->profile->names.keep_semicolons = reader->keeps_semicolons;
    reading_describe(reading, "input", "%s", reading->name);
    reading_describe(reading, "format", "%s (%s)", reader->format.name, reader->format.summary);
    if (!check_options(reading, reader))
        return false;
    bool read = reader->read(reading) && !reading->failed;
    reading->profile->names.keep_semicolons = true;
    return reading->found_no_stacks && reading->unclaimed ? fail_unknown_format(reading, &start, true) : read;
}

static void report_losses(struct reading *reading) {
    if (reading->skipped) {
        const char *lines = reading->skipped == 1 ? "line" : "lines";
        reading_warn(reading, "skipped %" PRIu64 " %s; the first is line %" PRIu64 ", %s", reading->skipped,
                     lines, reading->first_skipped.place.line, reading->first_skipped.text);
        reading_note(reading, "%" PRIu64 " %s of %s could not be read.", reading->skipped, lines,
                     span_basename(span_of(reading->name)).at);
    }
    if (reading->reported_losses) {
        reading_warn(reading,
                     "the profiler says that it lost samples while recording; a larger buffer may help");
        reading_note(reading, "The profiler lost samples while recording.");
    }
    if (source_has_more_files(reading->source)) {
        reading_warn(reading, "only the first file in the zip archive is read");
        reading_note(reading, "Only the first file in %s was read.",
                     span_basename(span_of(reading->name)).at);
    }
    if (reading->profile->names.saw_bad_encoding)
        reading_warn(reading,
                     "some names are not UTF-8, and show U+FFFD in those places; for text input, name "
                     "the encoding with --encoding");
}

static flamec_status conclude(struct reading *reading, bool read, struct report *report) {
    // A source that broke off, or memory that ran out, is the cause of whatever the reader made of it.
    const char *cause = source_error(reading->source);
    cause = cause ? cause : reading_fault(reading);
    if (!cause && read)
        cause = profile_fault(reading->profile);
    if (cause) {
        report_fail(report, "%s: %s", reading->name, cause);
        return FLAMEC_ERROR;
    }
    if (read) {
        report_losses(reading);
        return FLAMEC_OK;
    }
    const struct remark *failure = &reading->failure;
    if (reading->found_no_stacks)
        report_fail(report, "No stack counts found: %s: %s", reading->name, failure->text);
    else if (failure->place.line)
        report_fail(report, "%s, line %" PRIu64 ": %s", reading->name, failure->place.line, failure->text);
    else
        report_fail(report, "%s: %s", reading->name, failure->text);
    return reading->found_no_stacks ? FLAMEC_NO_STACKS : FLAMEC_ERROR;
}

flamec_status read_profile(struct profile *profile, struct source *source, const char *name,
                           const flamec_read_options *options, struct report *report) {
    if (!profile_init(profile, options->chart || options->timed) || !source) {
        source_free(source);
        report_fail(report, OUT_OF_MEMORY);
        return FLAMEC_ERROR;
    }
    profile_measure(profile, "samples", 0, "");
    profile->chart = options->chart;
    profile->timed = options->timed;
    struct reading reading = {
        .name = name, .options = options, .source = source, .profile = profile, .report = report};
    bool read = run_reader(&reading);
    if (read && profile->tree.ordered)
        tree_sort_samples(&profile->tree);
    flamec_status status = conclude(&reading, read, report);
    source_free(reading.source);
    reading_destroy(&reading);
    return status;
}
