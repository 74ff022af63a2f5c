// Folded stacks, with one weight or two. Lines come sorted bytewise, or for a chart in time order.
#include "write/writer.h"

// One thing to print under a frame: a child's own line, or all the lines below a child. Sorted by their
// keys, `name 70\n` or `name;`, these give the lines in order without the lines ever being held.
struct item {
    union {
        size_t offset; // into `keys`
        const char *at;
    } key; // a pointer only while sorting
    size_t key_length;
    size_t keys_end;      // where its own and its siblings' keys end
    size_t prefix_length; // of the callers' text
    uint32_t frame;       // whose children follow; ROOT for a line
};

struct folding {
    struct writing *writing;
    bool both_columns;
    struct buffer prefix, keys;
    struct item *items; // a stack, with the next to print on top
    size_t count, capacity;
    bool failed;
};

static void add_name(struct buffer *out, struct span name) {
    for (size_t at; (at = span_find_byte(name, ';')) != NOT_FOUND; name = span_from(name, at + 1)) {
        buffer_add(out, span_head(name, at));
        buffer_add_byte(out, ':');
    }
    buffer_add(out, name);
}

static void add_weights(const struct folding *folding, struct buffer *out, uint64_t before, uint64_t after) {
    unsigned decimals = folding->writing->selection.decimals;
    if (folding->both_columns) {
        buffer_add_byte(out, ' ');
        buffer_add_decimal(out, before, decimals);
    }
    buffer_add_byte(out, ' ');
    buffer_add_decimal(out, after, decimals);
    buffer_add_byte(out, '\n');
}

static void push_item(struct folding *folding, size_t key_start, uint32_t frame) {
    if (ARRAY_RESERVE(folding->items, folding->capacity, folding->count + 1) && !folding->keys.failed)
        folding->items[folding->count++] =
            (struct item){{key_start}, folding->keys.length - key_start, 0, folding->prefix.length, frame};
    else
        folding->failed = true;
}

static void push_child(struct folding *folding, uint32_t child) {
    const struct outline *outline = &folding->writing->outline;
    struct buffer *keys = &folding->keys;
    struct span name = name_text(outline->names, frame_name(outline, child));
    uint64_t after = frame_self(outline, child, AFTER);
    uint64_t before = folding->both_columns ? frame_self(outline, child, BEFORE) : 0;
    if (after || before) {
        size_t start = keys->length;
        add_name(keys, name);
        add_weights(folding, keys, before, after);
        push_item(folding, start, ROOT);
    }
    if (frame_first_child(outline, child) != ROOT) {
        size_t start = keys->length;
        add_name(keys, name);
        buffer_add_byte(keys, ';');
        push_item(folding, start, child);
    }
}

static int compare_last_first(const void *left, const void *right) {
    const struct item *a = left, *b = right;
    return span_compare((struct span){b->key.at, b->key_length}, (struct span){a->key.at, a->key_length});
}

static void push_children(struct folding *folding, uint32_t frame) {
    size_t first = folding->count;
    FOR_EACH_CHILD (child, &folding->writing->outline, frame)
        push_child(folding, child);
    for (size_t i = first; i < folding->count; i++)
        folding->items[i].key.at = folding->keys.data + folding->items[i].key.offset;
    if (folding->count - first > 1)
        qsort(folding->items + first, folding->count - first, sizeof *folding->items, compare_last_first);
    for (size_t i = first; i < folding->count; i++) {
        folding->items[i].key.offset = (size_t)(folding->items[i].key.at - folding->keys.data);
        folding->items[i].keys_end = folding->keys.length;
    }
}

static void write_sorted(struct folding *folding) {
    push_children(folding, ROOT);
    while (folding->count > 0 && !folding->failed && sink_drain(folding->writing->sink)) {
        struct item item = folding->items[--folding->count];
        struct span key = {folding->keys.data + item.key.offset, item.key_length};
        folding->keys.length = item.keys_end;
        folding->prefix.length = item.prefix_length;
        if (item.frame == ROOT) {
            buffer_add(folding->writing->out, buffer_span(&folding->prefix));
            buffer_add(folding->writing->out, key);
        } else {
            buffer_add(&folding->prefix, key);
            folding->failed = folding->prefix.failed;
            push_children(folding, item.frame);
        }
    }
}

static void write_in_order(struct folding *folding) {
    struct writing *writing = folding->writing;
    const struct selection *selection = &writing->selection;
    const struct stacks *samples = &selection->chart;
    struct id_list names = {0};
    for (size_t sample = 0; sample < samples->count && !names.failed && sink_drain(writing->sink); sample++) {
        if (!folding->both_columns && samples->weights[AFTER][sample] == 0)
            continue;
        for (uint32_t node = samples->leaves[sample]; node != ROOT; node = selection->nodes[node].parent)
            id_list_push(&names, selection->nodes[node].name);
        while (names.count > 0) {
            add_name(writing->out, name_text(selection->names, names.ids[--names.count]));
            buffer_add_string(writing->out, names.count ? ";" : "");
        }
        add_weights(folding, writing->out, folding->both_columns ? samples->weights[BEFORE][sample] : 0,
                    samples->weights[AFTER][sample]);
    }
    folding->failed = names.failed;
    free(names.ids);
}

static bool write_stacks(struct writing *writing, bool both_columns) {
    struct folding folding = {.writing = writing, .both_columns = both_columns};
    (writing->selection.view.chart ? write_in_order : write_sorted)(&folding);
    buffer_destroy(&folding.prefix);
    buffer_destroy(&folding.keys);
    free(folding.items);
    return !folding.failed || writing_fail(writing, OUT_OF_MEMORY);
}

static bool write_folded(struct writing *writing) {
    return write_stacks(writing, false);
}

static bool write_diff(struct writing *writing) {
    if (!writing->selection.differential)
        return writing_fail(writing,
                            "-f diff needs two sides: give --diff BEFORE, or input with two weights");
    return write_stacks(writing, true);
}

const struct writer folded_writer = {
    .format = {"folded", "folded stacks: root;child;leaf WEIGHT"},
    .write = write_folded,
    .writes_raw_weights = true,
    .shows_reverse = true,
};

const struct writer diff_writer = {
    .format = {"diff", "folded stacks with two weights: root;child;leaf BEFORE AFTER"},
    .write = write_diff,
    .writes_raw_weights = true,
    .shows_reverse = true,
    .needs_no_width = true,
};
