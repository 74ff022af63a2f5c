// VisualVM's XML and HTML, current and old. XML nests its rows:
//
//     <node>                                                   <node>
//      <property name="Name" value="a.B.<init> ()" />           <Name>a.B.&lt;init&gt;()</Name>
//      <property name="Total Time" value="121 ms (-0%)" />      <Time>121503</Time>
//      <node>...                                                <node>...
//
// HTML is a table, with a dot for each level:
//
//     <tr><td><pre>..a.B.&lt;init&gt; ()</pre></td><td><pre>121 ms (-0%)</pre></td></tr>
//
// The flat views are tables in XML too, so one set of tags serves all, and the header refuses those.
#include "base/text.h"
#include "read/gaps.h"
#include "read/indent.h"
#include "read/java/visualvm/layouts.h"
#include "read/lines.h"
#include "read/tags.h"

enum { HTML_HEADER_BYTES = 4096 };

struct page {
    struct rows *rows;
    bool is_complete, is_past_end;
    size_t depth; // of XML nodes

    // The row in hand. In XML, the labels of the first row's cells are the header.
    struct columns header;
    bool has_header;
    size_t cell_count;
    struct buffer cells[ROLE_OTHER];

    bool in_element;
    struct buffer text; // of the element in hand
};

static void add_cell(struct page *page, struct span text) {
    const struct rows *rows = page->rows;
    const struct columns *columns = page->header.count ? &page->header : &rows->columns;
    size_t place = page->cell_count++;
    for (enum role role = 0; role < ROLE_OTHER; role++)
        if (place == column_place(columns, role))
            text_add_unescaped(buffer_clear(&page->cells[role]), text);
}

static void add_labelled_cell(struct page *page, struct span label, struct span text) {
    if (!page->has_header)
        columns_add(&page->header, label);
    add_cell(page, text);
}

static bool is_dot(char c) {
    return c == '.';
}

static void end_row(struct page *page) {
    struct rows *rows = page->rows;
    size_t cell_count = page->cell_count;
    if (page->header.count)
        page->has_header = rows_set_columns(rows, &page->header);
    page->header = (struct columns){0};
    page->cell_count = 0;
    if (cell_count == 0 || rows->reading->failed)
        return;
    struct span name = span_trim(buffer_span(&page->cells[ROLE_NAME]));
    size_t indent = page->depth ? page->depth : span_take(&name, is_dot).length;
    struct span figures[MEASURES];
    for (size_t measure = 0; measure < MEASURES; measure++)
        figures[measure] = buffer_span(&page->cells[measure]);
    if (cell_count == rows->columns.count)
        rows_add(rows, indent, name, figures);
    else
        reading_fail_at_line(rows->reading, "a row has %zu cells, and the header %zu", cell_count,
                             rows->columns.count);
}

// ---- What each tag does. It is given its attributes or, if it closes an element, the element's text.

static void open_node(struct page *page, struct span attributes) {
    (void)attributes;
    end_row(page);
    page->depth++;
}

static void close_node(struct page *page, struct span text) {
    (void)text;
    end_row(page);
    page->depth -= page->depth > 0;
}

static void read_property(struct page *page, struct span attributes) {
    struct span value = span_trim(attributes);
    bool is_whole = span_skip(&value, "name=\"") && span_skip_last(&value, "/>");
    struct span label = span_cut(&value, '"');
    value = span_trim(value);
    if (is_whole && span_skip(&value, "value=\"") && span_skip_last(&value, "\""))
        add_labelled_cell(page, label, value);
    else
        reading_fail_at_line(page->rows->reading, "this is not one whole property: '%s'",
                             text_excerpt(span_trim(attributes)).text);
}

static void close_row(struct page *page, struct span text) {
    (void)text;
    end_row(page);
}

static void close_heading(struct page *page, struct span text) {
    columns_add(&page->header, text);
}

static void close_title(struct page *page, struct span text) {
    rows_set_view(page->rows, view_named(span_trim(text)));
}

static void open_view(struct page *page, struct span attributes) {
    page->has_header = false; // an appended export has its own
    span_cut(&attributes, '"');
    close_title(page, attributes);
}

static void close_document(struct page *page, struct span text) {
    close_row(page, text);
    page->is_complete = page->is_past_end = true;
}

// The commonest come first.
static const struct action {
    struct span tag;
    void (*run)(struct page *page, struct span text); // NULL if the tag starts text that is wanted
    const char *heading;                              // of the column that the old XML's element stands for
} actions[] = {
#define TAG(literal) .tag = {literal, sizeof(literal) - 1}
    {TAG("property"), .run = read_property},
    {TAG("td")},
    {TAG("/td"), .run = add_cell},
    {TAG("node"), .run = open_node},
    {TAG("/node"), .run = close_node},
    {TAG("/tr"), .run = close_row},
    {TAG("name")},
    {TAG("/name"), .heading = "Call Tree - Method"},
    {TAG("time")},
    {TAG("/time"), .heading = "Time"},
    {TAG("time-cpu")},
    {TAG("/time-cpu"), .heading = "Time (CPU)"},
    {TAG("invocations")},
    {TAG("/invocations"), .heading = "Samples"}, // the sampler's hits go by this name too
    {TAG("th")},
    {TAG("/th"), .run = close_heading},
    {TAG("/thead"), .run = close_row},
    {TAG("title")},
    {TAG("/title"), .run = close_title},
    {TAG("dataview"), .run = open_view},
    {TAG("exportedview"), .run = open_view},
    {TAG("/dataview"), .run = close_document},
    {TAG("/exportedview"), .run = close_document},
    {TAG("/table"), .run = close_document},
};

// With the length, the second byte tells nearly all tags apart.
static const struct action *find_action(struct span tag) {
    for (size_t i = 0; i < COUNT_OF(actions); i++)
        if (tag.length == actions[i].tag.length && (tag.at[1] | 0x20) == actions[i].tag.at[1] &&
            starts_in_any_case(tag, actions[i].tag.at))
            return &actions[i];
    return NULL;
}

static void add_text(struct page *page, struct span text) {
    if (page->text.length > MAX_RECORD_BYTES)
        reading_fail_at_line(page->rows->reading, "a cell is longer than the limit of %d MiB",
                             MAX_RECORD_BYTES >> 20);
    else
        buffer_add(&page->text, text);
}

static void read_tag(struct page *page, struct span tag) {
    if (page->in_element && span_skip(&tag, "![CDATA[") && span_skip_last(&tag, "]]")) {
        add_text(page, tag);
        return;
    }
    struct span name = span_take(&tag, is_not_space);
    page->is_past_end = page->is_complete && span_starts(name, "/");
    const struct action *action = find_action(name);
    if (!action)
        return;
    struct span text = action->tag.at[0] == '/' ? buffer_span(&page->text) : tag;
    page->in_element = !action->run && !action->heading;
    page->is_complete = false;
    if (action->heading)
        add_labelled_cell(page, span_of(action->heading), text);
    else if (action->run)
        action->run(page, text);
    buffer_clear(&page->text);
}

// Between the rows, and after them, a line holds only tags. The text has just been passed. Within the export,
// what stands on the line of the tag before it belongs to an element that is not wanted.
static void skip_stray_lines(struct reading *reading, struct span text, bool is_past_end) {
    struct place place = reading->place;
    if (!is_past_end)
        span_cut(&text, '\n');
    take_spaces(&text);
    if (span_trim(text).length == 0)
        return;
    for (size_t i = 0; i < text.length; i++)
        place.line -= text.at[i] == '\n';
    for (struct span line; span_next_line(&text, &line); place.line++)
        if (line.length)
            reading_skip_earlier_line(reading, place, line, "it stands outside the table's cells");
}

bool read_markup_export(struct rows *rows) {
    struct reading *reading = rows->reading;
    struct page page = {.rows = rows};
    struct tag_scanner scanner = {.reading = reading};
    reading->place.line = 1;
    for (struct span piece; scan_text(&scanner, &piece);) {
        if (page.in_element && piece.length)
            add_text(&page, piece);
        else if (rows->columns.count)
            skip_stray_lines(reading, piece, page.is_past_end);
        if (!scan_tag(&scanner, &piece))
            break;
        read_tag(&page, piece);
    }
    reading->scratch.failed |= page.text.failed;
    for (size_t role = 0; role < ROLE_OTHER; role++) {
        reading->scratch.failed |= page.cells[role].failed;
        buffer_destroy(&page.cells[role]);
    }
    buffer_destroy(&page.text);
    return page.is_complete ? !reading->failed
                            : reading_fail(reading, "the export is truncated: its closing tags are missing");
}

// ---- Detection

static bool has_known_header(struct span html) {
    struct columns columns = {0};
    for (size_t at; (at = span_find(html, "<th>")) != NOT_FOUND;) {
        html = span_from(html, at + strlen("<th>"));
        columns_add(&columns, span_head(html, span_find_byte(html, '<')));
    }
    return columns_are_known(&columns);
}

bool is_markup_export(struct span head) {
    span_take(&head, is_space);
    if (span_starts(head, "<?xml ") || starts_in_any_case(head, "<!doctype html")) {
        span_cut(&head, '>');
        span_take(&head, is_space);
    }
    return span_starts(head, "<dataview name=\"") || span_starts(head, "<ExportedView Name=\"") ||
           (starts_in_any_case(head, "<html") && has_known_header(span_head(head, HTML_HEADER_BYTES)));
}
