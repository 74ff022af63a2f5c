#include "write/svg/nameattr.h"

#include "base/text.h"
#include "io/file.h"

struct parser {
    const char *path;
    size_t line;
    struct report *report;
    struct buffer key, value, scratch;
};

static bool fail(const struct parser *parser, struct span text, const char *cause) {
    return report_fail(parser->report, "%s, line %zu: '%s' %s", parser->path, parser->line,
                       text_excerpt(text).text, cause);
}

// Browsers ignore the case of names, and of a link's scheme, and spaces in front of that.
static struct span lower_case(struct buffer *out, struct span text) {
    buffer_clear(out);
    for (size_t i = 0; i < text.length; i++)
        if (!is_space(text.at[i]))
            buffer_add_byte(out, is_letter(text.at[i]) ? text.at[i] | 0x20 : text.at[i]);
    return buffer_span(out);
}

static bool is_script_link(struct parser *parser, struct span link) {
    link = lower_case(&parser->scratch, link);
    return span_starts(link, "javascript:") || span_starts(link, "vbscript:") || span_starts(link, "data:") ||
           span_starts(link, "blob:");
}

static bool is_name_part(char c) {
    return is_word(c) || c == '-' || c == '.';
}

static bool is_attribute_name(struct span name) {
    if (span_starts(name, "xml"))
        return false;
    span_skip(&name, "xlink:");
    return name.length && is_letter(name.at[0]) && span_take(&name, is_name_part).length && name.length == 0;
}

static bool set_attribute(struct parser *parser, json_t *attributes, struct span name, struct span written) {
    struct span key = lower_case(&parser->key, name);
    key = span_is(key, "xlink:href") ? SPAN("href") : key;
    text_add_unescaped(buffer_clear(&parser->value), written);
    struct span value = buffer_span(&parser->value);
    if (!is_attribute_name(key))
        return fail(parser, name, "is not an attribute that a frame can have");
    if (span_starts(key, "on"))
        return fail(parser, name, "is an event handler, and a graph must not bring in script");
    if (!text_is_clean(value))
        return fail(parser, value, "holds a control character or is not UTF-8");
    if (span_is(key, "href") && is_script_link(parser, value))
        return fail(parser, value, "is a script link, and a graph must not bring in script");
    if (value.length &&
        json_object_setn_new(attributes, key.at, key.length, json_stringn(value.at, value.length)))
        return report_fail(parser->report, OUT_OF_MEMORY);
    return true;
}

// Parses a list such as: class="hot" data-id='7'
static bool set_attributes(struct parser *parser, json_t *attributes, struct span list) {
    while ((list = span_trim(list)).length) {
        struct span whole = list, name = span_trim(span_cut(&list, '='));
        list = span_trim(list);
        bool quoted = span_starts(list, "\"") || span_starts(list, "'");
        struct span rest = span_from(list, 1);
        size_t end = quoted ? span_find_byte(rest, list.at[0]) : NOT_FOUND;
        if (end == NOT_FOUND || span_has(name, " "))
            return fail(parser, whole, "is not a list of name=\"value\" attributes");
        if (!set_attribute(parser, attributes, name, span_head(rest, end)))
            return false;
        list = span_from(rest, end + 1);
    }
    return true;
}

static bool set_pair(struct parser *parser, json_t *attributes, struct span pair) {
    static const char *const plain_keys[] = {"href", "target", "title", "id", "class"};
    struct span key = span_trim(span_cut(&pair, '='));
    if (span_is(key, "g_extra") || span_is(key, "a_extra"))
        return set_attributes(parser, attributes, pair);
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++)
        if (span_is(key, plain_keys[i]))
            return set_attribute(parser, attributes, key, pair);
    if (key.length > 2 && span_starts(lower_case(&parser->scratch, key), "on"))
        return set_attribute(parser, attributes, key, pair);
    if (key.length)
        report_warn(parser->report,
                    "%s, line %zu: '%s' is ignored; the keys are href, target, title, id, class, "
                    "g_extra and a_extra",
                    parser->path, parser->line, text_excerpt(key).text);
    return true;
}

static bool parse_line(struct parser *parser, json_t *all, struct span line) {
    if (span_find_byte(line, '\t') == NOT_FOUND)
        return fail(parser, line, "is not a name, a tab, and key=value pairs");
    struct span name = span_cut(&line, '\t');
    json_t *attributes = json_object();
    if (json_object_setn_new_nocheck(all, name.at, name.length, attributes) != 0)
        return report_fail(parser->report, OUT_OF_MEMORY);
    while (line.length)
        if (!set_pair(parser, attributes, span_cut(&line, '\t')))
            return false;
    // Without a target, a link would open inside the <object> that holds the graph.
    if (json_object_get(attributes, "href") && !json_object_get(attributes, "target"))
        json_object_set_new(attributes, "target", json_string("_top"));
    return true;
}

json_t *nameattr_read(const char *path, struct report *report) {
    struct parser parser = {.path = path, .report = report};
    struct buffer text = {0};
    json_t *all = json_object();
    bool read = (all || report_fail(report, OUT_OF_MEMORY)) && file_read_text(path, &text, report);
    for (struct span rest = buffer_span(&text); read && rest.length;) {
        struct span line = span_cut(&rest, '\n');
        span_skip_last(&line, "\r");
        parser.line++;
        read = span_trim(line).length == 0 || parse_line(&parser, all, line);
    }
    if (read && (parser.key.failed || parser.value.failed || parser.scratch.failed))
        read = report_fail(report, OUT_OF_MEMORY);
    buffer_destroy(&parser.key);
    buffer_destroy(&parser.value);
    buffer_destroy(&parser.scratch);
    buffer_destroy(&text);
    if (!read)
        json_decref(all);
    return read ? all : NULL;
}

json_t *nameattr_of(json_t *all, const struct names *names, uint32_t name) {
    if (!all)
        return NULL;
    struct span whole = name_in_files(names, name), shown = name_shown(names, name);
    json_t *attributes = json_object_getn(all, whole.at, whole.length);
    return attributes ? attributes : json_object_getn(all, shown.at, shown.length);
}
