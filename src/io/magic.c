// The leading bytes that announce a compression or an encoding.
#include "io/decode.h"

#include "base/text.h"

#define GZIP_MAGIC "\x1f\x8b"

#define MAGIC(literal)                                                                                       \
    { literal, sizeof(literal) - 1 }

typedef bool decoder(struct source **source);

static bool starts_with(struct source *source, struct span magic) {
    return span_equal(source_peek(source, magic.length), magic);
}

// gzip allows zeros as padding after a member. As gzip does, we ignore anything else that is no member.
bool gzip_has_next_member(struct source *source) {
    if (!source_skip_zeros(source->inner))
        return false;
    source->ignored_bytes = !starts_with(source->inner, SPAN(GZIP_MAGIC));
    return !source->ignored_bytes;
}

// "BZh", the level, and then the magic of a block or of the end.
static bool is_bzip2(struct source *source) {
    struct span head = source_peek(source, 10), block = span_from(head, 4);
    return span_starts(head, "BZh") &&
           (span_is(block, "1AY&SY") || span_is(block, "\x17\x72\x45\x38\x50\x90"));
}

static decoder *find_compression(struct source *source) {
    static const struct {
        struct span magic;
        decoder *decode;
    } compressions[] = {
        {MAGIC(GZIP_MAGIC), decode_gzip},         {MAGIC("\x28\xb5\x2f\xfd"), decode_zstd},
        {MAGIC("\x50\x2a\x4d\x18"), decode_zstd}, // pzstd starts with a frame to be skipped
        {MAGIC("\xfd\x37zXZ\0"), decode_xz},      {MAGIC("\x04\x22\x4d\x18"), decode_lz4},
        {MAGIC("\x02\x21\x4c\x18"), decode_lz4}, // lz4 -l
    };
    for (size_t i = 0; i < COUNT_OF(compressions); i++)
        if (starts_with(source, compressions[i].magic))
            return compressions[i].decode;
    return is_bzip2(source) ? decode_bzip2 : NULL;
}

bool decode_compression(struct source **source) {
    decoder *decode;
    for (int depth = 0; (decode = find_compression(*source)) != NULL; depth++) {
        if (depth == MAX_NESTED_COMPRESSION)
            return source_fail(*source, "compressed more than %d times over", MAX_NESTED_COMPRESSION);
        if (!decode(source))
            return false;
    }
    return !source_error(*source);
}

bool decode_by_bom(struct source **source, bool *has_bom) {
    static const struct {
        struct span mark;
        const char *encoding;
    } marks[] = {
        {MAGIC(UTF8_BOM), "UTF-8"},          {MAGIC("\xff\xfe\0\0"), "UTF-32LE"},
        {MAGIC("\0\0\xfe\xff"), "UTF-32BE"}, {MAGIC("\xff\xfe"), "UTF-16LE"},
        {MAGIC("\xfe\xff"), "UTF-16BE"},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        *has_bom = starts_with(*source, marks[i].mark);
        if (*has_bom) {
            source_skip(*source, marks[i].mark.length);
            return decode_text(source, marks[i].encoding);
        }
    }
    return !source_error(*source);
}
