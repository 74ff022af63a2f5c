// The profile that flamec embeds in an SVG or HTML file. docs/svg-format.md describes it.
#include "base/cursor.h"
#include "read/svg/sections.h"

#include <jansson.h>

// Each note is compared with those before it.
enum { MOST_NOTES = 5000 };

struct stored_name {
    uint32_t name; // in the profile
    struct recent_callees recent;
};

// A frame whose children are still to come.
struct open_frame {
    uint32_t node, stored_name;
    uint32_t last_child; // its node
    uint64_t children_left;
    uint64_t self[BEFORE + 1]; // what gaps have not yet taken of it
};

struct decoder {
    struct reading *reading;
    struct tree *tree;
    struct cursor sections[SECTION_COUNT];
    struct stored_name *names;
    size_t name_count, name_capacity, names_used;
    struct open_frame *open;
    size_t depth, open_capacity;
    struct moment moment;
};

static bool fail_damaged(struct reading *reading, const char *section) {
    return reading_fail(reading, "the embedded profile is damaged or truncated in its %s section", section);
}

static bool decode_names(struct decoder *decoder, struct span text) {
    struct cursor *kinds = &decoder->sections[SECTION_KINDS];
    while (text.length) {
        struct span name = span_cut(&text, '\n');
        uint8_t kind = cursor_byte(kinds);
        if (kinds->overrun || kind >= KIND_COUNT)
            return fail_damaged(decoder->reading, "kinds");
        if (!ARRAY_RESERVE(decoder->names, decoder->name_capacity, decoder->name_count + 1))
            return reading_fail(decoder->reading, OUT_OF_MEMORY);
        uint32_t id = decoder->name_count ? reading_name(decoder->reading, name, (enum kind)kind) : ROOT_NAME;
        decoder->names[decoder->name_count++] = (struct stored_name){.name = id};
    }
    return decoder->name_count > 0 || fail_damaged(decoder->reading, "names");
}

// Returns the stored name's number, or 0 if the code is not valid.
static uint32_t decode_name(struct decoder *decoder, uint32_t caller, unsigned code) {
    struct recent_callees *recent = &decoder->names[caller].recent;
    if (code < RECENT_CALLEES)
        return recent->names[code];
    uint64_t number = code == CODE_NEW_NAME    ? decoder->names_used++
                      : code == CODE_REFERENCE ? cursor_varint(&decoder->sections[SECTION_REFERENCES])
                                               : 0;
    number = number < decoder->name_count ? number : 0;
    remember_callee(recent, (uint32_t)number);
    return (uint32_t)number;
}

static void add_self(struct decoder *decoder, uint32_t node, const uint64_t self[BEFORE + 1]) {
    if (self[AFTER] == 0 && self[BEFORE] == 0)
        return;
    decoder->moment.sequence++;
    node = profile_node_or_no_stack(decoder->reading->profile, decoder->tree, node);
    uint32_t stack = tree_stack(decoder->tree, node, &decoder->moment);
    for (unsigned column = 0; column <= BEFORE; column++)
        tree_weigh(decoder->tree, stack, column, self[column]);
}

static bool open_frame(struct decoder *decoder, uint32_t node, uint32_t stored_name, uint64_t token) {
    if (!ARRAY_RESERVE(decoder->open, decoder->open_capacity, decoder->depth + 1))
        return reading_fail(decoder->reading, OUT_OF_MEMORY);
    struct open_frame *frame = &decoder->open[decoder->depth++];
    *frame = (struct open_frame){
        .node = node, .stored_name = stored_name, .children_left = token >> CHILDREN_SHIFT};
    for (unsigned column = 0; token & HAS_SELF_WEIGHT && column < decoder->tree->column_count; column++)
        frame->self[column] = cursor_varint(&decoder->sections[SECTION_WEIGHTS]);
    return !decoder->tree->fault;
}

// In a chart, a gap is a sample of the parent. Equal neighbours without one belonged to different threads.
static bool decode_gap(struct decoder *decoder, struct open_frame *parent, uint32_t node) {
    uint64_t gap = cursor_varint(&decoder->sections[SECTION_GAPS]);
    if (gap > parent->self[AFTER])
        return fail_damaged(decoder->reading, "gaps");
    parent->self[AFTER] -= gap;
    add_self(decoder, parent->node, (uint64_t[]){gap, 0});
    decoder->moment.lane += gap == 0 && parent->node == ROOT && parent->last_child == node;
    parent->last_child = node;
    return true;
}

static bool decode_child(struct decoder *decoder, struct open_frame *parent) {
    uint64_t token = cursor_varint(&decoder->sections[SECTION_TREE]);
    uint32_t name = decode_name(decoder, parent->stored_name, token & CODE_MASK);
    if (name == 0 || decoder->sections[SECTION_TREE].overrun)
        return fail_damaged(decoder->reading, "tree");
    uint32_t node = tree_child(decoder->tree, parent->node, decoder->names[name].name);
    parent->children_left--;
    return (!decoder->tree->ordered || decode_gap(decoder, parent, node)) &&
           open_frame(decoder, node, name, token);
}

static bool decode_tree(struct decoder *decoder) {
    decoder->names_used = 1;
    if (!open_frame(decoder, ROOT, 0, cursor_varint(&decoder->sections[SECTION_TREE])))
        return false;
    while (decoder->depth > 0) {
        struct open_frame *frame = &decoder->open[decoder->depth - 1];
        if (frame->children_left == 0) {
            add_self(decoder, frame->node, frame->self);
            decoder->depth--;
        } else if (!decode_child(decoder, frame)) {
            return false;
        }
    }
    for (enum section section = SECTION_KINDS; section <= SECTION_GAPS; section++)
        if (decoder->sections[section].overrun || cursor_left(&decoder->sections[section]))
            return fail_damaged(decoder->reading, section_name(section));
    return true;
}

static bool apply_head(struct reading *reading, json_t *head, uint64_t unfiltered[BEFORE + 1]) {
    struct profile *profile = reading->profile;
    json_t *columns, *totals, *notes;
    const char *unit, *event;
    int decimals, reversed, chart;
    if (json_unpack(head, "{so so so ss ss si sb sb}", "columns", &columns, "unfiltered", &totals, "notes",
                    &notes, "unit", &unit, "event", &event, "decimals", &decimals, "reversed", &reversed,
                    "chart", &chart) != 0 ||
        decimals < 0 || decimals > DECIMAL_PLACES || json_array_size(columns) < 1 ||
        json_array_size(columns) > BEFORE + 1)
        return fail_damaged(reading, "head");
    if (reading->options->chart && !chart)
        return reading_fail(reading,
                            "--flamechart cannot apply: this graph was stored without its time order");
    profile_measure(profile, unit, (unsigned)decimals, event);
    profile->differential = json_array_size(columns) > 1;
    profile->reversed = reversed;
    profile->chart = profile->tree.ordered = chart;
    tree_widen(&profile->tree, (unsigned)json_array_size(columns));
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const char *total = json_string_value(json_array_get(totals, i));
        if (!total || !integer_parse(span_of(total), &unfiltered[i]))
            return fail_damaged(reading, "head");
    }
    if (json_array_size(notes) > MOST_NOTES)
        return fail_damaged(reading, "head");
    for (size_t i = 0; i < json_array_size(notes); i++)
        if (json_is_string(json_array_get(notes, i)))
            profile_note(profile, span_of(json_string_value(json_array_get(notes, i))));
    return true;
}

// A profile always holds callers first, and is reversed again when it is shown.
static void finish(struct profile *profile, const uint64_t unfiltered[BEFORE + 1]) {
    if (profile->reversed && !profile_fault(profile)) {
        struct tree stored = profile->tree;
        tree_reverse(&profile->tree, &stored);
        tree_destroy(&stored);
    }
    for (unsigned column = 0; column < profile->tree.column_count; column++)
        if (unfiltered[column] > profile->tree.totals[column])
            profile->filtered_out[column] = unfiltered[column] - profile->tree.totals[column];
}

static bool decode(struct reading *reading, struct buffer sections[SECTION_COUNT]) {
    struct decoder decoder = {.reading = reading, .tree = &reading->profile->tree};
    for (enum section section = 0; section < SECTION_COUNT; section++)
        decoder.sections[section] = cursor_over(buffer_span(&sections[section]));
    uint64_t unfiltered[BEFORE + 1] = {0};
    json_t *head =
        json_loadb(buffer_span(&sections[SECTION_HEAD]).at, sections[SECTION_HEAD].length, 0, NULL);
    bool decoded = apply_head(reading, head, unfiltered) &&
                   decode_names(&decoder, buffer_span(&sections[SECTION_NAMES])) && decode_tree(&decoder);
    if (decoded)
        finish(reading->profile, unfiltered);
    json_decref(head);
    free(decoder.names);
    free(decoder.open);
    return decoded;
}

static bool read_svg(struct reading *reading) {
    struct buffer sections[SECTION_COUNT] = {{0}};
    bool read = read_sections(reading, sections) && decode(reading, sections);
    for (enum section section = 0; section < SECTION_COUNT; section++)
        buffer_destroy(&sections[section]);
    return read;
}

// Another program's SVG is ours to refuse.
static enum bid bid_svg(struct span head) {
    struct span element = span_from(head, span_find(head, "<svg "));
    struct span tag = span_cut(&element, '>');
    if (!span_starts(span_trim(head), "<") || !span_has(tag, "\"http://www.w3.org/2000/svg\""))
        return BID_NONE;
    return span_has(tag, "class=\"flamec\"") ? BID_CERTAIN : BID_LIKELY;
}

const struct reader svg_reader = {
    .format = {"svg", "a graph that flamec wrote, as SVG or HTML"},
    .bid = bid_svg,
    .read = read_svg,
    .honours = HONOURS_ORDER,
    .keeps_semicolons = true,
};
