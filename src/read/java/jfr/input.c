#include "read/java/jfr/input.h"

#include "read/java/jfr/records.h"
#include "read/java/jfr/skim.h"

// Offsets within a chunk are held in 32 bits.
#define MAX_CHUNK_BYTES ((uint64_t)2 << 30)

#define TRUNCATED "is truncated"
#define UNFINISHED "is unfinished: the process was killed, or is still recording"

const char jfr_foreign_bytes[] = "is not a JFR chunk: it does not start with FLR";

enum {
    VERSION_END = 8,
    SPAN_OFFSET = 32,
    LEGACY_HEADER_BYTES = 16,
    LEGACY_SIZE_BYTES = 4,
    FLAG_VARINTS = 1,
    SEARCHED_BYTES = 1 << 16, // at a time
    // Each search may put the rest of the input back, so their number bounds the work.
    MAX_SEARCHES = 16,
    // A JDK's chunks are smaller, and are mostly constants, which a skim would have to keep anyway.
    LEAST_SKIMMED_BYTES = 16 << 20
};

// ---- Finding chunks

static bool is_known_version(unsigned major, unsigned minor) {
    return major == 1 || major == 2 || (major == 0 && minor == 9);
}

static bool starts_header(struct span bytes) {
    struct cursor header = cursor_over(bytes);
    bool has_magic = span_equal(cursor_bytes(&header, JFR_MAGIC.length), JFR_MAGIC);
    unsigned major = (unsigned)cursor_big_endian(&header, 2), minor = (unsigned)cursor_big_endian(&header, 2);
    return has_magic && !header.overrun && is_known_version(major, minor);
}

size_t jfr_find_header(struct span bytes) {
    for (size_t at = 0, distance; (distance = span_find(span_from(bytes, at), "FLR")) != NOT_FOUND; at++) {
        at += distance;
        if (starts_header(span_from(bytes, at)))
            return at;
    }
    return NOT_FOUND;
}

// Whether the bytes that follow a chunk are what they should be: none, or the start of another.
static bool is_boundary(struct span next) {
    return span_equal(span_head(next, JFR_MAGIC.length), span_head(JFR_MAGIC, next.length));
}

// Returns how many bytes there were before the next header, or the end.
static uint64_t skip_to_header(struct source *source) {
    for (uint64_t skipped = 0;;) {
        struct span bytes = source_peek(source, SEARCHED_BYTES);
        size_t found = jfr_find_header(bytes);
        bool goes_on = found == NOT_FOUND && bytes.length == SEARCHED_BYTES;
        // A header may lie across the end of these bytes.
        size_t step = goes_on ? bytes.length - VERSION_END : span_head(bytes, found).length;
        source_skip(source, step);
        skipped += step;
        if (!goes_on)
            return skipped;
    }
}

// When a file that was cut short is joined to another, the next chunk begins inside the last one's size.
static void end_at_inner_header(struct jfr_input *input, struct jfr_chunk *chunk) {
    if (chunk->bytes.length == 0 || input->search_count++ >= MAX_SEARCHES)
        return;
    size_t found = jfr_find_header(span_from(buffer_span(&chunk->bytes), 1));
    if (found == NOT_FOUND)
        return;
    source_unread(input->source, span_from(buffer_span(&chunk->bytes), 1 + found));
    chunk->bytes.length = 1 + found;
    chunk->fault = TRUNCATED;
}

// Makes a piece of all that there is up to the next header.
static void take_damage(struct source *source, struct jfr_chunk *chunk) {
    if (chunk->bytes.length == 0)
        source_append(source, &chunk->bytes, 1);
    chunk->size = chunk->bytes.length + skip_to_header(source);
}

// ---- Headers

static struct window take_span(struct cursor *header) {
    uint64_t start = cursor_big_endian(header, 8), duration = cursor_big_endian(header, 8);
    return (struct window){clamp_time((int64_t)start), clamp_time((int64_t)(start + duration))};
}

// Returns false unless it is a header that states the span, as that of format 0.9 does not.
static bool read_span(struct span header, struct window *span) {
    struct cursor cursor = cursor_over(span_from(header, SPAN_OFFSET));
    *span = take_span(&cursor);
    return starts_header(header) && header.at[JFR_MAGIC.length + 1] != 0 && !cursor.overrun;
}

bool jfr_is_next_chunk(struct span header, struct span next_header) {
    struct window span, next;
    return read_span(header, &span) && read_span(next_header, &next) && jfr_spans_meet(span, next);
}

static bool check_size(struct jfr_chunk *chunk, uint64_t size) {
    return size <= MAX_CHUNK_BYTES || jfr_fail(chunk, "is larger than the limit of 2 GiB");
}

// Reads until the chunk's buffer holds that many bytes. A size that is only claimed costs no memory.
static bool fill(struct jfr_chunk *chunk, struct source *source, uint64_t size) {
    if (!check_size(chunk, size))
        return false;
    size_t missing = (size_t)size - chunk->bytes.length;
    return source_append(source, &chunk->bytes, missing) == missing || jfr_fail(chunk, TRUNCATED);
}

// Leaves the reading for later, if the chunk lies in a plain file and ends where it should.
static bool claim(struct jfr_chunk *chunk, struct source *source) {
    uint64_t left = source_file_left(source);
    if (chunk->size > left || chunk->size > MAX_CHUNK_BYTES)
        return false;
    char next[VERSION_END];
    size_t next_length = left - chunk->size < sizeof next ? (size_t)(left - chunk->size) : sizeof next;
    uint64_t position = source_file_position(source);
    if (!source_file_read(source, next, next_length, position + chunk->size) ||
        !is_boundary((struct span){next, next_length}))
        return false;
    chunk->file = source;
    chunk->file_position = position;
    source_file_claim(source, (size_t)chunk->size);
    return true;
}

// The header's state byte is ignored: a killed JVM leaves it set on a chunk that is sound up to its size.
static bool take_modern(struct jfr_chunk *chunk, struct source *source, struct cursor *header) {
    uint64_t size = cursor_big_endian(header, 8);
    uint64_t checkpoint_offset = cursor_big_endian(header, 8), metadata_offset = cursor_big_endian(header, 8);
    chunk->clock.span = take_span(header);
    chunk->clock.start_ticks = cursor_big_endian(header, 8);
    chunk->clock.ticks_per_second = (int64_t)cursor_big_endian(header, 8);
    uint64_t flags = cursor_big_endian(header, 4);
    if (header->overrun)
        return jfr_fail(chunk, TRUNCATED);
    if (size < JFR_HEADER_BYTES || checkpoint_offset == 0 || metadata_offset == 0)
        return jfr_fail(chunk, UNFINISHED);
    if (metadata_offset < JFR_HEADER_BYTES || metadata_offset >= size || checkpoint_offset >= size)
        return jfr_fail(chunk, "is damaged: its header points outside it");
    if (!(flags & FLAG_VARINTS))
        return jfr_fail(chunk, "has uncompressed integers, which are not supported");
    chunk->size = size;
    chunk->records_offset = JFR_HEADER_BYTES;
    chunk->metadata_offset = (uint32_t)metadata_offset;
    return claim(chunk, source) || fill(chunk, source, size);
}

// The metadata record comes last, and only it tells the chunk's size and clock.
static bool take_legacy(struct jfr_chunk *chunk, struct source *source, struct cursor *header) {
    uint64_t metadata_offset = cursor_big_endian(header, 8);
    if (header->overrun)
        return jfr_fail(chunk, TRUNCATED);
    if (metadata_offset < LEGACY_HEADER_BYTES)
        return jfr_fail(chunk, UNFINISHED);
    if (!check_size(chunk, metadata_offset) || !fill(chunk, source, metadata_offset + LEGACY_SIZE_BYTES))
        return false;
    chunk->records_offset = LEGACY_HEADER_BYTES;
    chunk->metadata_offset = (uint32_t)metadata_offset;
    struct cursor metadata = jfr_cursor_at(chunk, chunk->metadata_offset);
    chunk->size = metadata_offset + cursor_big_endian(&metadata, LEGACY_SIZE_BYTES);
    if (chunk->size < chunk->bytes.length)
        return jfr_fail(chunk, UNFINISHED);
    return fill(chunk, source, chunk->size);
}

static bool take_by_header(struct jfr_chunk *chunk, struct source *source, struct span bytes) {
    if (!is_boundary(bytes))
        return jfr_fail(chunk, jfr_foreign_bytes);
    struct cursor header = cursor_over(span_from(bytes, JFR_MAGIC.length));
    chunk->major = (unsigned)cursor_big_endian(&header, 2);
    chunk->minor = (unsigned)cursor_big_endian(&header, 2);
    if (header.overrun)
        return jfr_fail(chunk, TRUNCATED);
    if (!is_known_version(chunk->major, chunk->minor))
        return jfr_fail(chunk, "has an unsupported version: it is not 0.9, 1.x or 2.x");
    return jfr_is_legacy(chunk) ? take_legacy(chunk, source, &header) : take_modern(chunk, source, &header);
}

bool jfr_take_chunk(struct jfr_input *input, struct jfr_chunk *chunk) {
    struct source *source = input->source;
    struct span header = source_peek(source, JFR_HEADER_BYTES);
    if (header.length == 0)
        return false;
    if (!take_by_header(chunk, source, header) || !is_boundary(source_peek(source, JFR_MAGIC.length)))
        end_at_inner_header(input, chunk);
    if (chunk->fault)
        take_damage(source, chunk);
    chunk->position = input->position;
    input->position += chunk->size;
    return true;
}

bool jfr_open_chunk(struct jfr_chunk *chunk, unsigned jobs) {
    jfr_allow(chunk, chunk->size);
    if (chunk->file && chunk->size >= LEAST_SKIMMED_BYTES)
        return jfr_skim(chunk, jobs) && jfr_index_records(chunk);
    if (chunk->file && !jfr_read_file(chunk, &chunk->bytes, 0, (size_t)chunk->size))
        return false;
    return jfr_read_schema(chunk, chunk->metadata_offset) && jfr_index_records(chunk);
}
