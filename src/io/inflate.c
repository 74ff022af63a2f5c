// gzip, zlib and zip, all through zlib.
#include "io/decode.h"

#include "base/cursor.h"

#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

enum { INPUT_BYTES = 1 << 16, GZIP_WINDOW = MAX_WBITS + 16, RAW_WINDOW = -MAX_WBITS };

// From PKWARE's APPNOTE.TXT, section 4.3.7.
enum {
    ZIP_HEADER_BYTES = 30,
    ZIP_ENCRYPTED = 1,
    ZIP_SIZES_FOLLOW = 8,
    ZIP_STORED = 0,
    ZIP_DEFLATED = 8,
    ZIP_DESCRIPTOR_BYTES = 8
};

struct zip_entry {
    uint64_t flags, method, checksum, size;
};

struct inflater {
    struct source source;
    const char *format;
    z_stream stream;
    // What to do at the end of a stream. Returns whether more data follows.
    bool (*after_stream)(struct inflater *inflater);
    bool finished;
    bool is_zip;
    struct zip_entry entry;
    uLong checksum;
};

// Only this many bytes are asked for, so that a peek does not move a nearly full buffer.
static struct span next_input(struct source *inner) {
    size_t unread = inner->peeked.length - inner->peek_start;
    return source_peek(inner, unread && unread < INPUT_BYTES ? unread : INPUT_BYTES);
}

static size_t fail_truncated(struct inflater *inflater) {
    return source_fail(&inflater->source, "the %s data is truncated", inflater->format);
}

static size_t inflate_some(struct inflater *inflater, char *into, uInt size) {
    z_stream *stream = &inflater->stream;
    stream->next_out = (Bytef *)into;
    stream->avail_out = size;
    while (stream->avail_out == size && !inflater->finished && !inflater->source.ended) {
        struct span input = next_input(inflater->source.inner);
        stream->next_in = (const Bytef *)input.at;
        stream->avail_in = (uInt)input.length;
        int result = inflate(stream, Z_NO_FLUSH);
        source_skip(inflater->source.inner, input.length - stream->avail_in);
        if (result == Z_STREAM_END)
            inflater->finished = !inflater->after_stream || !inflater->after_stream(inflater);
        else if (result == Z_BUF_ERROR)
            fail_truncated(inflater);
        else if (result == Z_MEM_ERROR)
            source_fail(&inflater->source, OUT_OF_MEMORY);
        else if (result != Z_OK)
            source_fail(&inflater->source, "the %s data is damaged: %s", inflater->format,
                        stream->msg ? stream->msg : "it needs a dictionary");
    }
    return size - stream->avail_out;
}

static size_t copy_some(struct inflater *inflater, char *into, size_t size) {
    size_t wanted = size < inflater->entry.size ? size : (size_t)inflater->entry.size;
    size_t got = source_read(inflater->source.inner, into, wanted);
    inflater->entry.size -= got;
    inflater->finished = inflater->entry.size == 0;
    if (got < wanted)
        fail_truncated(inflater);
    return got;
}

// Returns whether the next entry is a file of the user's. macOS adds entries of its own.
static bool precedes_file(struct source *source) {
    enum { NAME_LENGTH_AT = 26, LONGEST_DESCRIPTOR = 24, LONGEST_NAME = 1024 };
    struct span next = source_peek(source, LONGEST_DESCRIPTOR + ZIP_HEADER_BYTES + LONGEST_NAME);
    next = span_from(next, span_find(span_head(next, LONGEST_DESCRIPTOR + 4), "PK\x03\x04"));
    struct cursor length = cursor_over(span_from(next, NAME_LENGTH_AT));
    struct span name = span_head(span_from(next, ZIP_HEADER_BYTES), cursor_little_endian(&length, 2));
    return name.length && !span_starts(name, "__MACOSX/");
}

static void check_zip_entry(struct inflater *inflater) {
    uint64_t expected = inflater->entry.checksum;
    if (inflater->entry.flags & ZIP_SIZES_FOLLOW) {
        struct span descriptor = source_peek(inflater->source.inner, ZIP_DESCRIPTOR_BYTES);
        span_skip(&descriptor, "PK\x07\x08");
        struct cursor cursor = cursor_over(descriptor);
        expected = cursor_little_endian(&cursor, 4);
    }
    inflater->source.has_more_files = precedes_file(inflater->source.inner);
    if (expected != inflater->checksum)
        source_fail(&inflater->source, "the zip data is damaged or truncated: its checksum is wrong");
}

static size_t read_inflated(struct source *source, char *into, size_t size) {
    struct inflater *inflater = (struct inflater *)source;
    if (inflater->finished)
        return 0;
    uInt limited = size < INT_MAX ? (uInt)size : INT_MAX;
    bool stored = inflater->is_zip && inflater->entry.method == ZIP_STORED;
    size_t got = stored ? copy_some(inflater, into, limited) : inflate_some(inflater, into, limited);
    if (inflater->is_zip) {
        inflater->checksum = crc32(inflater->checksum, (const Bytef *)into, (uInt)got);
        if (inflater->finished)
            check_zip_entry(inflater);
    }
    return got;
}

static void destroy_inflater(struct source *source) {
    inflateEnd(&((struct inflater *)source)->stream);
}

static struct inflater *push_inflater(struct source **source, const char *format, int window) {
    static const struct source_type type = {read_inflated, destroy_inflater};
    struct inflater *inflater = source_new(&type, sizeof *inflater, *source);
    if (!inflater)
        return NULL;
    *source = &inflater->source;
    inflater->format = format;
    if (inflateInit2(&inflater->stream, window) == Z_OK)
        return inflater;
    source_fail(*source, OUT_OF_MEMORY);
    return NULL;
}

// gzip allows zeros as padding after the last member. Anything else must be another member.
static bool start_next_member(struct inflater *inflater) {
    struct source *inner = inflater->source.inner;
    struct span next;
    while ((next = source_peek(inner, 1)).length && next.at[0] == '\0')
        source_skip(inner, 1);
    return next.length && inflateReset(&inflater->stream) == Z_OK;
}

bool decode_gzip(struct source **source) {
    struct inflater *inflater = push_inflater(source, "gzip", GZIP_WINDOW);
    if (inflater)
        inflater->after_stream = start_next_member;
    return inflater;
}

bool decode_zlib(struct source **source) {
    return push_inflater(source, "compressed", MAX_WBITS);
}

// Consumes one local header, and says whether it is a folder's.
static bool read_zip_header(struct source *source, struct zip_entry *entry, bool *is_folder) {
    struct cursor header = cursor_over(source_peek(source, ZIP_HEADER_BYTES));
    cursor_bytes(&header, 6);
    entry->flags = cursor_little_endian(&header, 2);
    entry->method = cursor_little_endian(&header, 2);
    cursor_bytes(&header, 4);
    entry->checksum = cursor_little_endian(&header, 4);
    entry->size = cursor_little_endian(&header, 4);
    cursor_bytes(&header, 4);
    size_t name_end = ZIP_HEADER_BYTES + (size_t)cursor_little_endian(&header, 2);
    size_t length = name_end + (size_t)cursor_little_endian(&header, 2);
    struct span whole = source_peek(source, length);
    if (header.overrun || whole.length < length)
        return source_fail(source, "the zip data is truncated");
    *is_folder = span_ends(span_head(whole, name_end), "/");
    source_skip(source, length);
    return true;
}

// A folder has no content, but some writers follow it with an empty stream and a descriptor.
static bool skip_to_next_header(struct source *source) {
    enum { LONGEST_GAP = 64 };
    size_t gap = span_find(source_peek(source, LONGEST_GAP), "PK\x03\x04");
    if (gap == NOT_FOUND)
        return source_fail(source, "the zip archive holds no file");
    source_skip(source, gap);
    return true;
}

bool decode_zip(struct source **source) {
    struct zip_entry entry = {0};
    for (bool is_folder = true; is_folder;)
        if (!skip_to_next_header(*source) || !read_zip_header(*source, &entry, &is_folder))
            return false;
    bool size_known = entry.size != UINT32_MAX && (entry.size || !(entry.flags & ZIP_SIZES_FOLLOW));
    bool readable = entry.method == ZIP_DEFLATED || (entry.method == ZIP_STORED && size_known);
    if (!readable || entry.flags & ZIP_ENCRYPTED)
        return source_fail(*source, "the zip entry is encrypted or packed in an unusual way; unpack it in a "
                                    "pipe: unzip -p FILE | flamec");
    struct inflater *inflater = push_inflater(source, "zip", RAW_WINDOW);
    if (inflater) {
        inflater->is_zip = true;
        inflater->entry = entry;
    }
    return inflater;
}
