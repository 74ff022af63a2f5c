// The tree that d3-flame-graph loads: {"name": …, "value": …, "children": […]}. Values are totals. A
// differential adds `before`, and `delta`, the change in self weight, which d3-flame-graph colours by.
#include "write/escape.h"
#include "write/writer.h"

static void open_frame(struct writing *writing, uint32_t frame) {
    const struct outline *outline = &writing->outline;
    struct buffer *out = writing->out;
    unsigned decimals = writing->selection.decimals;
    buffer_add_string(out, "{\"name\":");
    add_json_string(out, name_text(outline->names, frame_name(outline, frame)));
    buffer_add_string(out, ",\"value\":");
    buffer_add_decimal(out, frame_width(outline, frame), decimals);
    if (writing->selection.differential) {
        uint64_t before = writing_self(writing, frame, BEFORE), after = writing_self(writing, frame, AFTER);
        buffer_add_string(out, ",\"before\":");
        buffer_add_decimal(out, frame_total(outline, frame, BEFORE), decimals);
        buffer_add_string(out, after < before ? ",\"delta\":-" : ",\"delta\":");
        buffer_add_decimal(out, change_size(before, after), decimals);
    }
    buffer_add_string(out, ",\"children\":[");
}

static struct shown_part json_shows(const struct writing *writing) {
    return (struct shown_part){
        .least_weight = writing_least_weight(writing, (double)selection_size(&writing->selection), 0)};
}

static bool write_json(struct writing *writing) {
    const struct outline *outline = &writing->outline;
    double least = json_shows(writing).least_weight;
    bool after_sibling = false;
    struct walk walk = {0};
    do {
        if (walk.leaving) {
            buffer_add_string(writing->out, "]}");
            after_sibling = true;
        } else if (walk.frame != ROOT && (double)frame_size(outline, walk.frame) < least) {
            walk.leaving = true;
        } else {
            buffer_add_string(writing->out, after_sibling ? "," : "");
            open_frame(writing, walk.frame);
            after_sibling = false;
        }
    } while (sink_drain(writing->sink) && walk_next(&walk, outline));
    buffer_add_byte(writing->out, '\n');
    return true;
}

const struct writer json_writer = {
    .format = {"json", "the tree that d3-flame-graph loads"},
    .write = write_json,
    .shown_part = json_shows,
    .writes_raw_weights = true,
    .order = ORDER_WIDTH,
    .shows_reverse = true,
    .shows_chart = true,
};
