#include "read/svg/sections.h"

#include "base/text.h"
#include "io/decode.h"

#include <limits.h>

enum { MAX_SECTION_BYTES = 1 << 30 };

static struct span attribute(struct span tag, const char *name_and_quote) {
    size_t at = span_find(tag, name_and_quote);
    struct span value = span_from(span_from(tag, at), strlen(name_and_quote));
    return span_cut(&value, '"');
}

// Passes over padding, and the white space that an XML formatter may have added.
static void add_from_base64(struct buffer *out, struct span text) {
    uint8_t values[UCHAR_MAX + 1] = {0}; // plus one
    for (uint8_t value = 0; value < 64; value++)
        values[(unsigned char)BASE64_DIGITS[value]] = value + 1;
    uint32_t bits = 0, count = 0;
    for (size_t i = 0; i < text.length; i++) {
        uint32_t value = values[(unsigned char)text.at[i]];
        if (value == 0)
            continue;
        bits = bits << 6 | (value - 1);
        if ((count += 6) >= 8)
            buffer_add_byte(out, (int)(bits >> (count -= 8) & 0xff));
    }
}

// Everything that users wrote is escaped in the file, so any <metadata is a real element.
static bool gather(struct reading *reading, struct span document, struct buffer packed[SECTION_COUNT]) {
    while ((document = span_from(document, span_find(document, "<metadata"))).length) {
        struct span tag = span_cut(&document, '>'), text = span_head(document, span_find_byte(document, '<'));
        if (!span_is(attribute(tag, "class=\""), STORED_CLASS))
            continue;
        struct span version = attribute(tag, "data-version=\""), name = attribute(tag, "data-section=\"");
        if (!span_is(version, STORED_VERSION))
            return reading_fail(reading, "its profile has format version '%s', which needs a newer flamec",
                                text_excerpt(version).text);
        if (span_is(name, section_name(SECTION_HEAD)) && packed[SECTION_HEAD].length)
            return reading_fail(reading, "it holds more than one graph; give each as a file of its own");
        for (enum section section = 0; section <= SECTION_GAPS; section++)
            if (span_is(name, section_name(section)))
                add_from_base64(&packed[section], text);
    }
    return packed[SECTION_HEAD].length ||
           reading_fail(reading,
                        "this SVG holds no profile: it was made with --static or by another program, or "
                        "was truncated or stripped of its <metadata>");
}

static bool unpack(struct reading *reading, enum section section, const struct buffer *packed,
                   struct buffer *out) {
    struct source *source = packed->failed ? NULL : source_from_memory(buffer_span(packed));
    if (source && decode_zlib(&source) &&
        source_append(source, out, MAX_SECTION_BYTES + 1) > MAX_SECTION_BYTES)
        source_fail(source, "it is larger than the limit of 1 GiB");
    const char *error = source ? source_error(source) : OUT_OF_MEMORY;
    bool unpacked =
        !error || reading_fail(reading, "the profile's %s section: %s", section_name(section), error);
    source_free(source);
    return unpacked;
}

bool read_sections(struct reading *reading, struct buffer sections[SECTION_COUNT]) {
    struct buffer document = {0}, packed[SECTION_COUNT] = {{0}};
    bool read = reading_load(reading, &document) && gather(reading, buffer_span(&document), packed);
    buffer_destroy(&document);
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (read && (packed[section].length || packed[section].failed))
            read = unpack(reading, section, &packed[section], &sections[section]);
        buffer_destroy(&packed[section]);
    }
    return read;
}
