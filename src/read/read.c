#include "read/read.h"

#include "base/text.h"
#include "io/decode.h"
#include "io/escapes.h"
#include "profile/processes.h"
#include "read/asked.h"
#include "read/demangling.h"
#include "read/foreign.h"
#include "read/formats.h"
#include "read/lines.h"
#include "read/log_prefix.h"

#include <inttypes.h>

enum { SNIFFED_BYTES = 4096, COPIED_BYTES = 64 << 10 };

// What the start of the input shows, kept for a message after the reader has consumed it.
struct first_look {
    struct excerpt first_line;
    struct excerpt log_prefix; // if every line has one
    bool is_text;
};

static struct first_look take_first_look(struct source *source) {
    struct span head = source_peek(source, SNIFFED_BYTES), trimmed = span_trim(head);
    struct span prefix = log_prefix_of_all(source_peek_some(source)); // in all that the bidders saw
    return (struct first_look){.first_line = text_excerpt(span_cut(&trimmed, '\n')),
                               .log_prefix = text_excerpt(span_trim(prefix)),
                               .is_text = span_find_byte(head, '\0') == NOT_FOUND};
}

static bool fail_unknown_format(struct reading *reading, const struct first_look *look) {
    struct buffer *formats = buffer_clear(&reading->scratch);
    reader_list(formats);
    reading->failed = false;
    reading->unrecognised = true;
    reading_fail(reading,
                 "unknown format; it starts '%s'.%s\nThe formats are: %s. --from FORMAT skips detection.",
                 look->first_line.text,
                 look->is_text ? "" : " For UTF-16 text without a byte order mark, give --encoding.",
                 buffer_string(formats));
    reading->found_no_stacks = look->is_text;
    return false;
}

static bool fail_on_log_prefix(struct reading *reading, const struct first_look *look) {
    reading->failed = false;
    reading->unrecognised = true;
    return reading_fail(reading,
                        "every line starts with a log prefix, such as '%s'; remove it with cut or sed, or "
                        "fetch the log without it. --from FORMAT reads the lines as they are",
                        look->log_prefix.text);
}

// Another view of the text may change who bids for it.
static bool detect_after(struct reading *reading, const struct reader **reader, bool is_decoded) {
    if (is_decoded && !reading->options->format)
        *reader = reader_detect(reading->source);
    return is_decoded;
}

static bool has_escapes(struct span head) {
    return span_find_byte(head, ESCAPE) != NOT_FOUND && span_find_byte(head, '\0') == NOT_FOUND;
}

// What a terminal or a web page has done to the text is undone if its start shows it, so that other text
// costs no copy. read/lines.c removes the codes that come later. Folded stacks keep their names byte for
// byte.
static bool undo_display(struct reading *reading, const struct reader **reader) {
    struct source **source = &reading->source;
    if (has_escapes(source_peek_some(*source)) &&
        !detect_after(reading, reader, decode_without_escapes(source)))
        return false;
    if (*reader && (*reader)->keeps_semicolons)
        return true;
    return !span_has(source_peek(*source, COPIED_BYTES), NO_BREAK_SPACE) ||
           detect_after(reading, reader, decode_no_break_spaces(source));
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
    if (!detect_after(reading, reader, decode_by_bom(&reading->source, &has_bom)))
        return false;
    if (*reader && (*reader)->is_binary)
        return true;
    if (options->encoding && !has_bom &&
        !detect_after(reading, reader, decode_text(&reading->source, options->encoding)))
        return false;
    return undo_display(reading, reader);
}

static bool ends_lines_with_cr(struct span head) {
    return span_find_byte(head, '\n') == NOT_FOUND && span_find_byte(span_trim_end(head), '\r') != NOT_FOUND;
}

// Text that nobody bids for may yet be folded stacks, one frame deep or behind a long preamble.
static bool may_be_folded(struct reading *reading, struct span head, const struct first_look *look) {
    const struct foreign_format *foreign = foreign_format_of(head, reading->name);
    if (foreign) {
        reading->unrecognised = true;
        return reading_fail(reading, "this is %s, which flamec does not read; %s", foreign->name,
                            foreign->way_in);
    }
    // The line driver explains UTF-16 that follows other text.
    size_t utf16 = find_utf16(head);
    bool turns_to_utf16 = utf16 != NOT_FOUND && span_has(span_head(head, span_find_byte(head, '\0')), "\n");
    return look->is_text || turns_to_utf16 || fail_unknown_format(reading, look);
}

static bool run_reader(struct reading *reading, const struct reader *reader) {
    reading->builder->profile.names.keep_semicolons = reader->keeps_semicolons;
    reading_describe(reading, "input", "%s", reading->name);
    reading_describe(reading, "format", "%s (%s)", reader->format.name, reader->format.summary);
    bool read = reader->read(reading) && !reading->failed;
    if (read)
        demangle_names(reading, reader);
    reading->builder->profile.names.keep_semicolons = true;
    builder_finish(reading->builder);
    profile_name_processes(&reading->builder->profile);
    if (reading->first_skipped.sequel == reader)
        reading->first_skipped.sequel = NULL;
    return read;
}

static bool read_any_format(struct reading *reading, const flamec_view *view, struct finding *finding) {
    const struct reader *reader = NULL, *folded = reader_named("folded");
    if (!choose_reader(reading, &reader))
        return false;
    struct span head = source_peek(reading->source, SNIFFED_BYTES);
    struct first_look look = take_first_look(reading->source);
    if ((reader ? !reader->is_binary : look.is_text) && ends_lines_with_cr(head))
        return reading_fail(reading, "lines end in a carriage return alone; convert them: tr '\\r' '\\n'");
    // The folded reader would take a prefix for part of a name. The others are tried, since perf's own lines
    // can start with the time of day.
    bool has_prefix = look.log_prefix.text[0] && !reading->options->format;
    if (has_prefix && (!reader || reader == folded))
        return fail_on_log_prefix(reading, &look);
    if (!reader && !may_be_folded(reading, head, &look))
        return false;

    finding->is_doubtful = !reader;
    reader = reader ? reader : folded;
    finding->format = reader->format.name;
    bool read = run_reader(reading, reader);
    bool is_empty = !profile_has_samples(&reading->builder->profile) && !reading->builder->wants.metric;
    if (has_prefix && (!read || is_empty || reading->skipped))
        return fail_on_log_prefix(reading, &look);
    if (reading->unrecognised)
        return fail_unknown_format(reading, &look);
    return read && !profile_fault(&reading->builder->profile) ? settle_asked(reading, reader, view) : read;
}

static void report_losses(struct reading *reading) {
    struct profile *profile = &reading->builder->profile;
    if (reading->skipped) {
        const char *lines = reading->skipped == 1 ? "line" : "lines";
        reading_warn(reading, "skipped %" PRIu64 " %s; the first is line %" PRIu64 ", %s", reading->skipped,
                     lines, reading->first_skipped.place.line, reading->first_skipped.text);
        if (reading->first_skipped.sequel)
            reading_warn(reading,
                         "from there on it looks like %s input; give each format as a file of its own",
                         reading->first_skipped.sequel->format.name);
        const char *file = span_basename(span_of(reading->name)).at;
        profile->skipped = (struct skipped_lines){reading->skipped, 1, profile_keep_text(profile, file)};
    }
    if (reading->reported_losses) {
        reading_warn(reading,
                     "the profiler says that it lost samples while recording; a larger buffer may help");
        reading_note(reading, "The profiler lost samples while recording.");
    }
    if (source_ignored_bytes(reading->source)) {
        reading_warn(reading, IGNORED_BYTES);
        reading_note(reading, "The end of %s could not be read.", span_basename(span_of(reading->name)).at);
    }
    if (profile->names.saw_bad_encoding)
        reading_warn(reading,
                     "some names are not UTF-8, and show U+FFFD in those places; for text input, name "
                     "the encoding with --encoding");
}

static flamec_status conclude(struct reading *reading, bool read, struct report *report) {
    // A source that broke off, or memory that ran out, is the cause of whatever the reader made of it.
    const char *cause = source_error(reading->source);
    cause = cause ? cause : reading_fault(reading);
    if (!cause && read)
        cause = profile_fault(&reading->builder->profile);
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

flamec_status read_profile(struct profile *profile, struct source *source, const struct read_request *request,
                           struct finding *finding) {
    struct builder builder;
    struct reading reading = {.name = request->name,
                              .options = request->options,
                              .source = source,
                              .builder = &builder,
                              .report = request->report};
    if (!builder_init(&builder, request->wants))
        builder_fail(&builder, OUT_OF_MEMORY);
    bool read = !reading_fault(&reading) && read_any_format(&reading, request->view, finding);
    flamec_status status = conclude(&reading, read, request->report);
    finding->is_empty = !profile_has_samples(&builder.profile);
    finding->is_no_profile = (reading.unrecognised || reading.lacks_event) && !source_error(reading.source) &&
                             !reading_fault(&reading);
    source_free(reading.source);
    reading_destroy(&reading);
    *profile = builder.profile;
    builder.profile = (struct profile){0};
    builder_destroy(&builder);
    return status;
}
