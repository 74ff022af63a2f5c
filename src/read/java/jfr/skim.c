#include "read/java/jfr/skim.h"

#include "base/pipeline.h"
#include "read/java/jfr/records.h"

// A block is read with this much of the next, so that nearly every event that starts in it is whole.
enum { OVERLAP_BYTES = 1024 };

// Of each type with stacks. Holding so many costs less than reading the chunk again would.
enum { MOST_HELD_EVENTS = 50000 };

struct skim {
    struct jfr_chunk *chunk;
    struct jfr_chunk pattern; // for views, since the chunk changes while threads read
    uint32_t *held_counts;    // of each type's events
    uint64_t next_block;
    _Atomic uint64_t next_record;
};

struct block {
    uint64_t offset;
    struct jfr_chunk view;
};

static size_t bounded_length(const struct jfr_chunk *chunk, uint64_t offset, uint64_t length) {
    return (size_t)(length < chunk->size - offset ? length : chunk->size - offset);
}

static bool read_schema(struct jfr_chunk *chunk) {
    uint32_t offset = chunk->metadata_offset;
    if (!jfr_read_file(chunk, &chunk->bytes, offset, bounded_length(chunk, offset, OVERLAP_BYTES)))
        return false;
    struct cursor start = jfr_cursor_at(chunk, 0);
    size_t length = bounded_length(chunk, offset, jfr_read_record_header(chunk, &start).size);
    bool read =
        jfr_read_file(chunk, buffer_clear(&chunk->bytes), offset, length) && jfr_read_schema(chunk, 0);
    buffer_clear(&chunk->bytes);
    return read;
}

static enum taken take_block(void *shared, void *worker) {
    struct skim *skim = shared;
    struct block *block = worker;
    // A checkpoint may cover many blocks.
    uint64_t next_record = skim->next_record;
    if (next_record > skim->next_block)
        skim->next_block = next_record - next_record % JFR_BATCH_BYTES;
    if (skim->next_block >= skim->pattern.size)
        return TAKEN_NOTHING;
    block->offset = skim->next_block;
    skim->next_block += JFR_BATCH_BYTES;
    return TAKEN_WANTS_HELP;
}

static bool read_block(void *shared, void *worker) {
    const struct skim *skim = shared;
    struct block *block = worker;
    size_t length = bounded_length(&skim->pattern, block->offset, JFR_BATCH_BYTES + OVERLAP_BYTES);
    jfr_view_part(&block->view, &skim->pattern, block->offset, length);
    return true;
}

static inline bool is_held(struct skim *skim, struct jfr_type *type) {
    if (!type || !type->roles[ROLE_STACK])
        return true;
    uint32_t *count = &skim->held_counts[type - skim->pattern.schema.types];
    if (*count < MOST_HELD_EVENTS)
        ++*count;
    else
        type->is_left_in_file = true;
    return !type->is_left_in_file;
}

// For a record that ends beyond its block, as checkpoints mostly do. Returns its size.
static uint64_t hold_from_file(struct jfr_chunk *chunk, struct cursor start, uint64_t offset) {
    struct cursor body = start;
    uint64_t size = jfr_read_record_header(chunk, &body).size;
    if (body.overrun || size < (uint64_t)(body.at - start.at) || size > chunk->size - offset)
        return jfr_fail(chunk, JFR_IMPOSSIBLE_SIZE);
    return jfr_read_file(chunk, &chunk->bytes, offset, (size_t)size) ? size : 0;
}

// Walks the records that start in the block, and returns the offset in it of the next.
static uint64_t walk_records(struct skim *skim, struct block *block, uint32_t first) {
    struct jfr_chunk *view = &block->view;
    struct cursor cursor = jfr_cursor_at(view, first);
    const uint8_t *limit = jfr_cursor_at(view, JFR_BATCH_BYTES).at;
    while (cursor.at < limit) {
        struct cursor start = cursor;
        uint64_t type_id;
        struct cursor body = jfr_take_record(view, &cursor, &type_id);
        if (body.overrun) {
            uint32_t offset = jfr_offset_of(view, &start);
            return offset + hold_from_file(skim->chunk, start, block->offset + offset);
        }
        struct jfr_type *type = jfr_event_type(&view->schema, type_id);
        if (is_held(skim, type))
            buffer_add(&skim->chunk->bytes, cursor_bytes(&start, (uint64_t)(cursor.at - start.at)));
        else
            jfr_count_event(view, type, body);
    }
    return jfr_offset_of(view, &cursor);
}

static bool walk_block(void *shared, void *worker) {
    struct skim *skim = shared;
    struct block *block = worker;
    struct jfr_chunk *chunk = skim->chunk;
    uint64_t first = skim->next_record - block->offset;
    if (!block->view.fault && first < JFR_BATCH_BYTES && skim->next_record < chunk->size) {
        id_list_push(&chunk->batch_starts, (uint32_t)skim->next_record);
        skim->next_record = block->offset + walk_records(skim, block, (uint32_t)first);
    }
    if (chunk->bytes.failed)
        jfr_abort(chunk, OUT_OF_MEMORY);
    return jfr_take_fault(chunk, &block->view) && !chunk->fault;
}

static void free_blocks(void *shared, void *const *workers, size_t count) {
    (void)shared;
    for (size_t i = 0; i < count; i++)
        buffer_destroy(&((struct block *)workers[i])->view.bytes);
}

bool jfr_skim(struct jfr_chunk *chunk, unsigned jobs) {
    static const struct pipeline pipeline = {sizeof(struct block), take_block, read_block, walk_block,
                                             free_blocks};
    chunk->is_skimmed = true;
    // Room that is not used costs nothing, and growing into it would touch all twice. It may well fail.
    (void)ARRAY_RESERVE(chunk->bytes.data, chunk->bytes.capacity, (size_t)chunk->size);
    if (!read_schema(chunk))
        return false;
    struct skim skim = {.chunk = chunk,
                        .pattern = *chunk,
                        .held_counts = array_new(chunk->schema.type_count, sizeof *skim.held_counts),
                        .next_record = chunk->records_offset};
    if (!skim.held_counts || !pipeline_run(&pipeline, &skim, jobs))
        jfr_abort(chunk, OUT_OF_MEMORY);
    free(skim.held_counts);
    chunk->records_offset = 0;
    return !chunk->fault;
}
