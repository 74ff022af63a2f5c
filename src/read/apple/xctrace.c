// The XML that `xctrace export` writes of the tables time-profile and cpu-profile, from Xcode 14.3 on. An
// element is spelled out once, with an id, and after that only referred to. Frames are leaf first.
//
//     <row><sample-time id="1">57246708</sample-time>
//       <thread id="2" fmt="main 0x8480c1 (shop, pid: 400)"><tid id="3">8683713</tid>
//         <process id="4" fmt="shop (400)"><pid id="5">400</pid></process></thread>
//       <core id="6">3</core><thread-state id="7">Running</thread-state><weight id="8">1000000</weight>
//       <backtrace id="9"><frame id="10" name="add" addr="0x102af5d99"><binary id="11" path="/opt/shop"/>
//         <source line="7"><path id="12">/src/cart.c</path></source></frame>...</backtrace></row>
//     <row><sample-time id="13">58246708</sample-time><thread ref="2"/>...<backtrace ref="9"/></row>
//
// The markup is so plain that read/tags.h can cut it up, at several times the speed of an XML parser.

#include "base/text.h"
#include "read/apple/xctrace_elements.h"
#include "read/gaps.h"
#include "read/markup.h"
#include "read/native/native_frame.h"
#include "read/tags.h"

// Ids count up from 1, and index an array. This many may be missing, as when rows were cut out by hand.
enum { MOST_MISSING_IDS = 1 << 24 };

enum row_metric { RUNNING_TIME, WAITING_TIME, CYCLE_COUNT, EVENT_COUNT, ROW_METRICS };

static const struct metric metrics[ROW_METRICS] = {
    [RUNNING_TIME] = {.name = "cpu",
                      .title = "CPU time",
                      .unit = "ns",
                      .count_unit = "samples",
                      .count_title = "CPU samples",
                      .is_sampled_time = true},
    [WAITING_TIME] = {.name = "off-cpu",
                      .title = "time off the CPU",
                      .unit = "ns",
                      .count_unit = "samples",
                      .count_title = "samples off the CPU",
                      .is_sampled_time = true,
                      .rank = 3},
    [CYCLE_COUNT] =
        {.name = "cycles", .title = "cycles", .unit = "cycles", .count_unit = "samples", .rank = 1},
    [EVENT_COUNT] =
        {.name = "events", .title = "events", .unit = "events", .count_unit = "samples", .rank = 2},
};

// What an element stands for is one number: a time, a weight, whether a thread runs, a text in `texts`, a set
// of labels, a frame in `frames`, or a node.
struct export {
    struct reading *reading;
    uint64_t *known; // by id
    size_t known_capacity;
    struct buffer sorts; // by id: an `enum element`, which is OTHER until the id is known
    struct dictionary texts;
    struct native_frame *frames;
    size_t frame_count, frame_capacity;
    struct id_list names; // for each frame: its names as a leaf and as a caller, or NO_ITEM

    // Of the last element of each sort.
    uint64_t values[ELEMENTS], ids[ELEMENTS];
    uint32_t in_row;       // a bit for each sort that the row in hand has
    enum element awaited;  // the one whose text comes next
    uint64_t thread_title; // a text
    struct native_frame frame;

    uint32_t series[ROW_METRICS];
    uint64_t rows, tags;
    bool has_ended;
};

static bool row_has(const struct export *export, enum element element) {
    return export->in_row >> element & 1;
}

static uint32_t keep_text(struct export *export, struct span escaped) {
    struct buffer *text = buffer_clear(&export->reading->scratch);
    text_add_unescaped(text, escaped);
    uint32_t number = dictionary_find_or_add(&export->texts, buffer_span(text), 0);
    if (number == NO_ITEM)
        reading_fail(export->reading, OUT_OF_MEMORY);
    return number;
}

static struct span kept_text(const struct export *export, uint64_t number) {
    return number < export->texts.count ? dictionary_key(&export->texts, (uint32_t)number) : SPAN("");
}

static struct span kept_attribute(struct export *export, struct span tag, const char *name) {
    return kept_text(export, keep_text(export, tag_attribute(tag, name)));
}

static void set_value(struct export *export, enum element element, uint64_t value) {
    export->values[element] = value;
    export->in_row |= 1U << element;
}

// Gives the element that is open its value. Each table of a file may use the same ids.
static void define(struct export *export, enum element element, uint64_t value) {
    set_value(export, element, value);
    uint64_t id = export->ids[element];
    struct buffer *sorts = &export->sorts;
    if (id > export->tags + MOST_MISSING_IDS) {
        reading_fail_at_line(export->reading, "an id is far larger than those before it");
        return;
    }
    while (sorts->length <= id && !sorts->failed)
        buffer_add_byte(sorts, OTHER);
    if (sorts->failed || !ARRAY_RESERVE(export->known, export->known_capacity, id + 1)) {
        reading_fail(export->reading, OUT_OF_MEMORY);
        return;
    }
    sorts->data[id] = (char)element;
    export->known[id] = value;
}

static void push_frame(struct export *export, size_t frame) {
    struct reading *reading = export->reading;
    size_t depth = reading->frames.count;
    uint32_t *name = &export->names.ids[2 * frame + (depth > 0)];
    if (*name != NO_ITEM) {
        id_list_push(&reading->frames, *name);
        return;
    }
    native_frame_push(reading, export->frames[frame]);
    if (reading->frames.count == depth + 1)
        *name = reading->frames.ids[depth];
}

static void end_frame(struct export *export) {
    id_list_push(&export->names, NO_ITEM);
    id_list_push(&export->names, NO_ITEM);
    if (export->names.failed ||
        !ARRAY_RESERVE(export->frames, export->frame_capacity, export->frame_count + 1)) {
        reading_fail(export->reading, OUT_OF_MEMORY);
        return;
    }
    export->frames[export->frame_count] = export->frame;
    define(export, FRAME, export->frame_count);
    push_frame(export, export->frame_count++);
}

static void start_frame(struct export *export, struct span tag) {
    struct native_frame frame = {.symbol = kept_attribute(export, tag, "name"), .kind = KIND_NATIVE};
    // A frame without a symbol is named by its address.
    if (span_skip(&frame.symbol, "0x")) {
        frame.address = frame.symbol;
        frame.symbol = SPAN("");
    }
    export->frame = frame;
}

// Its title is `NAME 0xTID (PROCESS, pid: PID)`, and its process's is `PROCESS (PID)`.
static uint32_t thread_labels(struct export *export) {
    struct span title = kept_text(export, export->thread_title);
    struct span process = row_has(export, PROCESS) ? kept_text(export, export->values[PROCESS]) : SPAN("");
    struct span pid, name = span_trim(span_head(title, span_find(title, " 0x")));
    process = symbol_take_module(process, &pid);
    struct buffer *tid = buffer_clear(&export->reading->scratch);
    if (row_has(export, TID))
        buffer_add_integer(tid, export->values[TID]);
    struct label labels[] = {{SPAN(LABEL_THREAD), name.length ? name : process, false},
                             {SPAN(LABEL_TID), buffer_span(tid), false},
                             {SPAN(LABEL_PROCESS), process, false},
                             {SPAN(LABEL_PID), pid, false}};
    return builder_labels(export->reading->builder, labels, COUNT_OF(labels));
}

static void add_sample(struct export *export, enum row_metric metric, uint64_t weight) {
    struct builder *builder = export->reading->builder;
    if (export->series[metric] == NO_ITEM)
        export->series[metric] = builder_metric(builder, &metrics[metric]);
    uint64_t time = export->values[TIME];
    struct sample sample = {.node = row_has(export, BACKTRACE) ? (uint32_t) export->values[BACKTRACE] : ROOT,
                            .labels = row_has(export, THREAD) ? (uint32_t) export->values[THREAD] : NO_LABELS,
                            .weight = weight,
                            .count = 1,
                            .has_time = row_has(export, TIME),
                            .time = time < LATEST_TIME ? (int64_t)time : LATEST_TIME,
                            .place = export->rows};
    builder_sample(builder, export->series[metric], sample);
}

static void end_row(struct export *export) {
    export->rows++;
    if (row_has(export, WEIGHT) && row_has(export, STATE) && !export->values[STATE]) {
        add_sample(export, WAITING_TIME, export->values[WEIGHT]);
        if (export->series[RUNNING_TIME] == NO_ITEM)
            export->series[RUNNING_TIME] = builder_metric(export->reading->builder, &metrics[RUNNING_TIME]);
        builder_waiting(export->reading->builder, export->series[RUNNING_TIME], export->values[WEIGHT]);
    } else if (row_has(export, WEIGHT)) {
        add_sample(export, RUNNING_TIME, export->values[WEIGHT]);
    } else if (row_has(export, CYCLES)) {
        add_sample(export, CYCLE_COUNT, export->values[CYCLES]);
    } else if (row_has(export, EVENTS)) {
        add_sample(export, EVENT_COUNT, export->values[EVENTS]);
    } else {
        reading_skip_line(export->reading, SPAN("<row>"), "it has no weight; export the table time-profile");
    }
}

// Passes an element's value on to the one that holds it.
static void hand_up(struct export *export, enum element element) {
    uint64_t value = export->values[element];
    if (element == BINARY)
        export->frame.module = kept_text(export, value);
    else if (element == PATH)
        export->frame.place.file = kept_text(export, value);
    else if (element == TAGGED_BACKTRACE)
        set_value(export, BACKTRACE, value);
}

static void end_element(struct export *export, enum element element) {
    if (element == ROW) {
        end_row(export);
    } else if (element == THREAD) {
        define(export, THREAD, thread_labels(export));
    } else if (element == FRAME) {
        end_frame(export);
    } else if (element == BACKTRACE || element == TAGGED_BACKTRACE) {
        bool holds_backtrace = element == TAGGED_BACKTRACE && row_has(export, BACKTRACE);
        define(export, element,
               holds_backtrace ? export->values[BACKTRACE] : reading_take_frames(export->reading));
        hand_up(export, element);
    }
}

static void follow_reference(struct export *export, enum element element, uint64_t id) {
    if (id >= export->sorts.length || export->sorts.data[id] != (char)element) {
        reading_fail_at_line(export->reading, "a <%s> refers to one that is not in the file",
                             element_names[element].at);
        return;
    }
    set_value(export, element, export->known[id]);
    if (element == FRAME)
        push_frame(export, export->known[id]);
    else
        hand_up(export, element);
}

static void start_element(struct export *export, enum element element, struct span tag) {
    uint64_t line;
    switch (element) {
    case ROW:
        export->in_row = 0;
        break;
    case THREAD:
        export->thread_title = keep_text(export, tag_attribute(tag, "fmt"));
        break;
    case PROCESS:
        define(export, PROCESS, keep_text(export, tag_attribute(tag, "fmt")));
        break;
    case FRAME:
        start_frame(export, tag);
        break;
    case BINARY:
        define(export, BINARY,
               keep_text(export, tag_attribute(tag, span_has(tag, " path=") ? "path" : "name")));
        hand_up(export, BINARY);
        break;
    case SOURCE:
        if (integer_parse(tag_attribute(tag, "line"), &line) && line <= UINT32_MAX)
            export->frame.place.line = (uint32_t)line;
        break;
    case ADDRESSES:
        reading_fail(export->reading, "its stacks have addresses and no names; export the table time-profile "
                                      "with Xcode 14.3 or later");
        break;
    case BACKTRACE:
    case TAGGED_BACKTRACE:
        break;
    default:
        export->awaited = element;
    }
}

static void take_text(struct export *export, struct span text) {
    enum element element = export->awaited;
    export->awaited = OTHER;
    uint64_t value = 0;
    text = span_trim(text);
    if (element == PATH)
        value = keep_text(export, text);
    else if (element == STATE)
        value = span_is(text, "Running");
    else if (text.length && !integer_parse(text, &value))
        reading_fail_at_line(export->reading, "a <%s> holds no number", element_names[element].at);
    define(export, element, value);
    hand_up(export, element);
}

// Returns the number in an attribute `ref` or `id`, or else 0. xctrace writes that one first.
static uint64_t parse_id(struct span tag, struct span attributes, bool *is_reference) {
    *is_reference = span_skip(&attributes, " ref=\"");
    if (!*is_reference && !span_skip(&attributes, " id=\"")) {
        attributes = tag_attribute(tag, "ref");
        *is_reference = attributes.length;
        attributes = *is_reference ? attributes : tag_attribute(tag, "id");
    }
    uint64_t id;
    return integer_parse(span_take(&attributes, is_digit), &id) ? id : 0;
}

static void take_start_tag(struct export *export, enum element element, struct span tag,
                           struct span attributes) {
    bool is_reference = false;
    uint64_t id = attributes.length ? parse_id(tag, attributes, &is_reference) : 0;
    if (is_reference) {
        follow_reference(export, element, id);
        return;
    }
    export->ids[element] = id;
    start_element(export, element, tag);
    if (span_ends(tag, "/"))
        end_element(export, element);
}

static void take_tag(struct export *export, struct span tag) {
    struct span rest = tag;
    bool is_end = span_skip(&rest, "/");
    struct span name = span_take(&rest, is_tag_name_part);
    enum element element = element_named(name);
    if (element != OTHER && is_end)
        end_element(export, element);
    else if (element != OTHER)
        take_start_tag(export, element, tag, rest);
    else if (span_is(name, "trace-query-result"))
        export->has_ended = is_end;
    else if (export->has_ended && !span_is(name, "?xml"))
        reading_skip_line(export->reading, tag, "it follows the export");
}

// Most of an export is runs of `<NAME ref="12"/>`. This takes those that are whole at the start of the text,
// in one pass over their bytes.
static void take_references(struct export *export, struct span *text) {
    enum { MOST_DIGITS = 18 };
    for (struct span rest = *text; span_skip(&rest, "<") && !export->reading->failed; *text = rest) {
        struct span name = span_take(&rest, is_tag_name_part);
        if (!span_skip(&rest, " ref=\""))
            return;
        uint64_t id = 0;
        size_t digits = 0;
        for (; digits < rest.length && digits < MOST_DIGITS && is_digit(rest.at[digits]); digits++)
            id = id * 10 + (uint64_t)(rest.at[digits] - '0');
        rest = span_from(rest, digits);
        if (!span_skip(&rest, "\"/>"))
            return;
        enum element element = element_named(name);
        export->tags++;
        if (element != OTHER)
            follow_reference(export, element, id);
    }
}

static bool read_xctrace(struct reading *reading) {
    struct export export = {.reading = reading, .series = {NO_ITEM, NO_ITEM, NO_ITEM, NO_ITEM}};
    struct tag_scanner scanner = {.reading = reading};
    reading->place.line = 1;
    for (struct span text, tag; scan_text(&scanner, &text);) {
        if (export.awaited != OTHER)
            take_text(&export, text);
        else if (text.length > 1 && export.has_ended && span_trim(text).length)
            reading_skip_line(reading, text, "it follows the export");
        if (!scan_tag(&scanner, &tag))
            break;
        export.tags++;
        take_tag(&export, tag);
        if (export.awaited == OTHER)
            take_references(&export, &scanner.rest);
    }
    free(export.known);
    buffer_destroy(&export.sorts);
    dictionary_destroy(&export.texts);
    free(export.frames);
    free(export.names.ids);
    if (export.rows == reading->skipped)
        return reading_fail_without_samples(reading);
    if (!export.has_ended && !reading->failed)
        report_truncation(reading, "the export has no end");
    return true;
}

static enum bid bid_xctrace(struct span head) {
    return span_starts(span_trim(head), "<") && span_has(head, "<trace-query-result>") ? BID_CERTAIN
                                                                                       : BID_NONE;
}

const struct reader xctrace_reader = {
    .format = {"xctrace", "the XML that xctrace exports of an Instruments trace"},
    .bid = bid_xctrace,
    .read = read_xctrace,
    .honours = NATIVE_HONOURS | HONOURS_LINES | HONOURS_ADDRS,
};
