// What the input holds: the readers' own lines, then figures that every profile has.
#include "write/captions.h"

enum { KEY_WIDTH = 12 };

static void start_line(struct buffer *out, struct span key) {
    buffer_printf(out, "%.*s%-*s", SPAN_ARG(key), KEY_WIDTH - (int)key.length, key.length ? ": " : "");
}

static void add_count(struct buffer *out, const char *key, uint64_t count) {
    start_line(out, span_of(key));
    buffer_add_grouped(out, count, 0);
    buffer_add_byte(out, '\n');
}

static void add_reader_lines(struct writing *writing) {
    struct span lines = buffer_span(&writing->profile->info), last_key = SPAN("");
    for (struct span line; span_next_line(&lines, &line);) {
        struct span key = span_cut(&line, '\t');
        start_line(writing->out, span_equal(key, last_key) ? SPAN("") : key);
        buffer_printf(writing->out, "%.*s\n", SPAN_ARG(line));
        last_key = key;
    }
}

static bool add_shape(struct writing *writing) {
    const struct outline *outline = &writing->outline;
    bool *seen = array_new(names_count(outline->names), sizeof *seen);
    if (!seen)
        return writing_fail(writing, OUT_OF_MEMORY);
    size_t stacks = 0, names = 0, depth = 0;
    for (struct walk walk = {0}; walk_next(&walk, outline);) {
        if (walk.leaving)
            continue;
        stacks += frame_self(outline, walk.frame, AFTER) > 0 ||
                  frame_self(outline, walk.frame, outline->column_count - 1) > 0;
        names += !seen[frame_name(outline, walk.frame)];
        seen[frame_name(outline, walk.frame)] = true;
        depth = walk.depth > depth ? walk.depth : depth;
    }
    free(seen);
    add_count(writing->out, "stacks", stacks);
    add_count(writing->out, "frames", outline->frame_count - 1);
    add_count(writing->out, "functions", names);
    add_count(writing->out, "depth", depth);
    return true;
}

static bool write_info(struct writing *writing) {
    struct buffer *out = writing->out;
    add_reader_lines(writing);
    if (writing->outline.frame_count == 1)
        return true;
    if (writing->profile->event[0]) {
        start_line(out, SPAN("drawn"));
        buffer_printf(out, "%s\n", writing->profile->event);
    }
    start_line(out, SPAN("total"));
    writing_add_amount(writing, out, profile_total(writing->profile));
    buffer_add_byte(out, '\n');
    if (!add_shape(writing))
        return false;
    captions_add(writing, out);
    return true;
}

const struct writer info_writer = {
    .format = {"info", "what the input holds: its format, events and size"},
    .write = write_info,
    .order = ORDER_WIDTH,
    .needs_no_width = true,
};
