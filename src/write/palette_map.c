// palette.map, which keeps each name's colour from graph to graph.
#include "base/text.h"
#include "io/file.h"
#include "write/fills.h"

#include <errno.h>
#include <unistd.h>

// The last arrow is the separator, since a name such as operator-> has one too.
static void read_lines(struct fills *fills, const char *path, struct span text) {
    size_t number = 0, unread = 0;
    for (struct span line; span_next_line(&text, &line);) {
        size_t arrow = span_find_last(line, "->");
        color fill;
        number++;
        if (arrow != NOT_FOUND && color_parse(span_trim(span_from(line, arrow + 2)), &fill)) {
            uint32_t entry = dictionary_find(&fills->fixed, span_head(line, arrow));
            if (entry == NO_ITEM)
                dictionary_add(&fills->fixed, span_head(line, arrow), fill);
            else
                fills->fixed.entries[entry].value = fill;
        } else if (line.length && unread++ == 0) {
            report_warn(fills->writing->report,
                        "%s, line %zu: '%s' is not name->rgb(r,g,b); such lines are kept "
                        "but not used",
                        path, number, text_excerpt(line).text);
        }
    }
}

static void add_new_names(struct fills *fills, const struct boxes *boxes, struct buffer *text) {
    const struct outline *outline = &fills->writing->outline;
    for (size_t i = 0; i < boxes->count; i++) {
        uint32_t name = frame_name(outline, boxes->items[i].frame);
        struct span key = name_in_files(outline->names, name);
        if (is_separator(key) || dictionary_find(&fills->fixed, key) != NO_ITEM)
            continue;
        color fill = fill_of_name(fills, name);
        dictionary_add(&fills->fixed, key, fill);
        buffer_printf(text, "\n%.*s->", SPAN_ARG(key));
        color_add_rgb(text, fill);
    }
}

static int compare_lines(const void *left, const void *right) {
    const struct span *a = left, *b = right;
    int order =
        span_compare(span_head(*a, span_find_last(*a, "->")), span_head(*b, span_find_last(*b, "->")));
    return order ? order : (a->at > b->at) - (a->at < b->at);
}

static void add_sorted(struct buffer *out, struct span text) {
    struct span *lines = NULL;
    size_t count = 0, capacity = 0;
    for (struct span line; !out->failed && span_next_line(&text, &line);) {
        out->failed = !ARRAY_RESERVE(lines, capacity, count + 1);
        if (!out->failed && line.length)
            lines[count++] = line;
    }
    if (count)
        qsort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, lines[i]);
        buffer_add_byte(out, '\n');
    }
    free(lines);
}

static bool save(const struct writing *writing, const char *path, struct span text) {
    struct new_file file;
    if (!new_file_open(&file, path, writing->report))
        return false;
    struct sink sink;
    sink_init(&sink, file.fd, false, writing->options->cancel);
    add_sorted(&sink.out, text);
    int error = sink_finish(&sink);
    if (error)
        report_fail(writing->report, "%s: cannot write: %s", path, strerror(error));
    return new_file_close(&file, !error, writing->report);
}

bool fills_use_palette_map(struct fills *fills, const char *path, const struct boxes *boxes) {
    struct report *report = fills->writing->report;
    struct buffer text = {0};
    bool used = (access(path, F_OK) != 0 && errno == ENOENT) || file_read_text(path, &text, report);
    if (used) {
        read_lines(fills, path, buffer_span(&text));
        add_new_names(fills, boxes, &text);
        used = text.failed || fills->fixed.failed ? report_fail(report, OUT_OF_MEMORY)
                                                  : save(fills->writing, path, buffer_span(&text));
    }
    buffer_destroy(&text);
    return used;
}
