// Deflates the sections, each on a thread, and writes them as elements.
#include "base/parallel.h"
#include "stored/format.h"
#include "stored/sections.h"

#include <libdeflate.h>

// An element's bytes are a multiple of three, so its base64 has no padding and can be joined to the next.
enum { ELEMENT_BYTES = 3000000, BYTES_WORTH_A_THREAD = 128 << 10, FASTEST_LEVEL = 1 };

static void deflate_section(void *context, size_t index) {
    struct buffer *bytes = ((struct buffer **)context)[index], packed = {0};
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(FASTEST_LEVEL);
    size_t bound = compressor ? libdeflate_zlib_compress_bound(compressor, bytes->length) : 0;
    char *room = compressor ? buffer_reserve(&packed, bound) : NULL;
    if (room)
        packed.length = libdeflate_zlib_compress(compressor, bytes->data, bytes->length, room, bound);
    packed.failed |= packed.length == 0;
    libdeflate_free_compressor(compressor);
    buffer_destroy(bytes);
    *bytes = packed;
}

static void add_base64(struct buffer *out, struct span bytes) {
    size_t length = (bytes.length + 2) / 3 * 4;
    char *to = buffer_reserve(out, length);
    if (!to)
        return;
    const unsigned char *from = (const unsigned char *)bytes.at;
    for (size_t left = bytes.length; left > 0; left -= left < 3 ? left : 3, from += 3, to += 4) {
        uint32_t group = (uint32_t)from[0] << 16 | (left > 1 ? from[1] << 8 : 0) | (left > 2 ? from[2] : 0);
        to[0] = BASE64_DIGITS[group >> 18];
        to[1] = BASE64_DIGITS[group >> 12 & 63];
        to[2] = (char)(left > 1 ? BASE64_DIGITS[group >> 6 & 63] : '=');
        to[3] = (char)(left > 2 ? BASE64_DIGITS[group & 63] : '=');
    }
    out->length += length;
}

static void add_elements(struct buffer *out, const char *name, struct span packed) {
    for (struct span rest = packed; rest.length; rest = span_from(rest, ELEMENT_BYTES)) {
        buffer_printf(out, "<metadata class=\"" STORED_CLASS "\" data-version=\"%d\" data-section=\"%s\">",
                      STORED_VERSION, name);
        add_base64(out, span_head(rest, ELEMENT_BYTES));
        buffer_add_string(out, "</metadata>\n");
    }
}

static int compare_largest_first(const void *left, const void *right) {
    const struct buffer *const *a = left, *const *b = right;
    return ((*a)->length < (*b)->length) - ((*a)->length > (*b)->length);
}

// The largest start first, so that the threads end together.
static bool deflate_all(struct sections *sections, unsigned jobs) {
    size_t count = sections->names.count, size = 0;
    struct buffer **queue = array_new(count, sizeof(struct buffer *));
    if (!queue)
        return false;
    for (size_t i = 0; i < count; i++) {
        queue[i] = &sections->items[i];
        size += queue[i]->length;
    }
    qsort(queue, count, sizeof(struct buffer *), compare_largest_first);
    parallel_run(count, size > BYTES_WORTH_A_THREAD ? jobs : 1, deflate_section, queue);
    free(queue);
    return true;
}

bool sections_pack(struct sections *sections, struct buffer *out, unsigned jobs) {
    bool packed = deflate_all(sections, jobs);
    for (size_t i = 0; packed && i < sections->names.count; i++) {
        struct buffer *bytes = &sections->items[i];
        packed &= !bytes->failed;
        add_elements(out, sections->names.entries[i].text, buffer_span(bytes));
        buffer_destroy(bytes);
    }
    return packed;
}
