// Finds the <metadata> elements of a document, and undoes their base64 and zlib.
#include "base/number.h"
#include "base/text.h"
#include "io/decode.h"
#include "stored/format.h"
#include "stored/sections.h"

#include <limits.h>

// A metric has about ten sections.
enum { MAX_SECTION_BYTES = 1 << 30, MAX_SECTIONS = 20000, LONGEST_SECTION_NAME = 32 };

static struct span attribute(struct span tag, const char *name_and_quote) {
    size_t at = span_find(tag, name_and_quote);
    struct span value = span_from(span_from(tag, at), strlen(name_and_quote));
    return span_cut(&value, '"');
}

// Passes over padding, and the white space that an XML formatter may have added.
static void add_from_base64(struct buffer *out, struct span text) {
    uint8_t values_plus_one[UCHAR_MAX + 1] = {0};
    for (uint8_t value = 0; value < 64; value++)
        values_plus_one[(unsigned char)BASE64_DIGITS[value]] = value + 1;
    char *room = buffer_reserve(out, text.length), *to = room;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; room && i < text.length; i++) {
        uint32_t value_plus_one = values_plus_one[(unsigned char)text.at[i]];
        if (value_plus_one == 0)
            continue;
        bits = bits << 6 | (value_plus_one - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *to++ = (char)(bits >> bit_count);
        }
    }
    if (room)
        out->length += (size_t)(to - room);
}

static bool add_element(struct sections *sections, struct span name, struct span text,
                        struct report *report) {
    char known_name[LONGEST_SECTION_NAME + 1] = {0};
    memcpy(known_name, name.at, span_head(name, LONGEST_SECTION_NAME).length);
    struct buffer *section = sections_find(sections, NO_METRIC, known_name);
    if (section && span_is(name, "head"))
        return report_fail(report, "it holds more than one graph; give each as a file of its own");
    if (sections->names.count == MAX_SECTIONS)
        return report_fail(report, "the embedded profile is damaged: it has too many sections");
    struct buffer bytes = {0};
    add_from_base64(section ? section : &bytes, text);
    if (!section)
        sections_add(sections, NO_METRIC, known_name, &bytes);
    return (!sections->failed && !(section && section->failed)) || report_fail(report, OUT_OF_MEMORY);
}

// Everything that users wrote is escaped in the file, so any <metadata is a real element.
bool sections_gather(struct sections *sections, struct span document, unsigned *version,
                     struct report *report) {
    while ((document = span_from(document, span_find(document, "<metadata"))).length) {
        struct span tag = span_cut(&document, '>'), text = span_head(document, span_find_byte(document, '<'));
        if (!span_is(attribute(tag, "class=\""), STORED_CLASS))
            continue;
        if (text.length == document.length)
            return report_fail(report, "the file is truncated inside its embedded profile");
        struct span version_text = attribute(tag, "data-version=\"");
        uint64_t number;
        if (!integer_parse(version_text, &number) || number < 1 || number > STORED_VERSION)
            return report_fail(report, "its profile has format version '%s', which needs a newer flamec",
                               text_excerpt(version_text).text);
        *version = (unsigned)number;
        if (!add_element(sections, attribute(tag, "data-section=\""), text, report))
            return false;
    }
    return sections_find(sections, NO_METRIC, "head") ||
           report_fail(report,
                       "this SVG holds no profile: it was made with --static or by another program, or "
                       "was truncated or stripped of its <metadata>");
}

bool section_unpack(const struct sections *sections, size_t metric, const char *name, struct buffer *out,
                    struct report *report) {
    const struct buffer *section = sections_find(sections, metric, name);
    if (!section)
        return true;
    struct source *source = source_from_memory(buffer_span(section));
    if (source && decode_zlib(&source) &&
        source_append(source, out, MAX_SECTION_BYTES + 1) > MAX_SECTION_BYTES)
        source_fail(source, "it is larger than the limit of 1 GiB");
    const char *error = source ? source_error(source) : OUT_OF_MEMORY;
    bool unpacked = !error || report_fail(report, "the profile's %s section: %s", name, error);
    source_free(source);
    return unpacked;
}
