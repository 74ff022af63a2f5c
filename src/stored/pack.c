// Deflates sections in pieces, on all threads, and joins each section's pieces into one zlib stream.
#include "base/parallel.h"
#include "stored/format.h"
#include "stored/sections.h"

#define ZLIB_CONST
#include <zlib.h>

// An element's bytes are a multiple of three, so its base64 has no padding and can be joined to the next.
enum { PIECE_BYTES = 128 << 10, ELEMENT_BYTES = 3000000, SMALLEST_WINDOW_BITS = 9, FLUSH_BYTES = 16 };

struct method {
    int level, strategy;
};

struct piece {
    struct span bytes;
    bool is_last;
    struct method method;
    struct buffer packed;
    uLong checksum;
};

// A search for repeats costs most of deflating's time, and even Huffman codes do not pay on much noise.
static struct method method_for(const struct section *section) {
    bool is_large = section->bytes.length > PIECE_BYTES;
    switch (section->packing) {
    case PACK_SHORT_NAMES:
        return (struct method){Z_BEST_SPEED, is_large ? Z_HUFFMAN_ONLY : Z_DEFAULT_STRATEGY};
    case PACK_NOISE:
        return (struct method){is_large ? Z_NO_COMPRESSION : Z_BEST_SPEED, Z_HUFFMAN_ONLY};
    case PACK_NUMBERS:
        return (struct method){Z_BEST_SPEED, Z_RLE};
    default:
        return (struct method){Z_BEST_SPEED, Z_DEFAULT_STRATEGY};
    }
}

static void pack_piece(void *context, size_t index) {
    struct piece *piece = (struct piece *)context + index;
    z_stream stream = {.next_in = (const Bytef *)piece->bytes.at, .avail_in = (uInt)piece->bytes.length};
    // zlib clears tables as large as its window, which would be most of the time for a small piece.
    int bits = SMALLEST_WINDOW_BITS;
    while (bits < MAX_WBITS && (size_t)1 << bits < piece->bytes.length)
        bits++;
    piece->checksum = adler32(1, stream.next_in, stream.avail_in);
    if (deflateInit2(&stream, piece->method.level, Z_DEFLATED, -bits, bits - 7, piece->method.strategy) !=
        Z_OK) {
        piece->packed.failed = true;
        return;
    }
    stream.avail_out = (uInt)deflateBound(&stream, stream.avail_in) + FLUSH_BYTES;
    stream.next_out = (Bytef *)buffer_reserve(&piece->packed, stream.avail_out);
    int result = deflate(&stream, piece->is_last ? Z_FINISH : Z_SYNC_FLUSH);
    piece->packed.failed |= result != (piece->is_last ? Z_STREAM_END : Z_OK) || stream.avail_out == 0;
    piece->packed.length = stream.total_out;
    deflateEnd(&stream);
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

// Returns the piece after the section's last.
static struct piece *add_section(struct buffer *out, const char *name, struct piece *piece,
                                 struct buffer *stream) {
    uLong checksum = 1;
    buffer_add(buffer_clear(stream), SPAN("\x78\x01"));
    do {
        buffer_add(stream, buffer_span(&piece->packed));
        stream->failed |= piece->packed.failed;
        checksum = adler32_combine(checksum, piece->checksum, (z_off_t)piece->bytes.length);
        buffer_destroy(&piece->packed);
    } while (!piece++->is_last);
    for (int shift = 24; shift >= 0; shift -= 8)
        buffer_add_byte(stream, (int)(checksum >> shift & 0xff));
    for (struct span rest = buffer_span(stream); rest.length; rest = span_from(rest, ELEMENT_BYTES)) {
        buffer_printf(out, "<metadata class=\"" STORED_CLASS "\" data-version=\"%d\" data-section=\"%s\">",
                      STORED_VERSION, name);
        add_base64(out, span_head(rest, ELEMENT_BYTES));
        buffer_add_string(out, "</metadata>\n");
    }
    return piece;
}

static size_t cut_into_pieces(struct piece *pieces, const struct section *section) {
    size_t count = 0;
    for (struct span rest = buffer_span(&section->bytes); rest.length; rest = span_from(rest, PIECE_BYTES))
        pieces[count++] = (struct piece){.bytes = span_head(rest, PIECE_BYTES),
                                         .method = method_for(section),
                                         .is_last = rest.length <= PIECE_BYTES};
    return count;
}

bool sections_pack(struct sections *sections, struct buffer *out, unsigned jobs) {
    size_t section_count = sections->names.count, count = 0, size = 0;
    for (size_t i = 0; i < section_count; i++)
        size += sections->items[i].bytes.length;
    struct piece *pieces = array_new(size / PIECE_BYTES + section_count, sizeof *pieces);
    if (!pieces)
        return false;
    for (size_t i = 0; i < section_count; i++)
        count += cut_into_pieces(pieces + count, &sections->items[i]);
    parallel_run(count, size > PIECE_BYTES ? jobs : 1, pack_piece, pieces);
    for (size_t i = 0; i < section_count; i++)
        buffer_destroy(&sections->items[i].bytes);

    struct buffer stream = {0};
    struct piece *piece = pieces;
    for (size_t i = 0; i < section_count; i++)
        piece = add_section(out, sections->names.entries[i].text, piece, &stream);
    bool packed = !stream.failed;
    buffer_destroy(&stream);
    free(pieces);
    return packed;
}
