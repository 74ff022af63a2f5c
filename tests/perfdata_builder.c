#include "perfdata_builder.h"

enum { HEADER_BYTES = 104, SECTION_BYTES = 16, FIRST_TYPE_OF_PERF = 64 };

static void add_bytes(struct buffer *out, const void *bytes, size_t size) {
    buffer_add(out, (struct span){bytes, size});
}

static void add_pair(struct buffer *out, uint32_t first, uint32_t second) {
    add_bytes(out, (uint32_t[]){first, second}, 2 * sizeof first);
}

static void add_padded(struct buffer *out, const char *text) {
    buffer_add_string(out, text);
    add_bytes(out, "\0\0\0\0\0\0\0", 8 - strlen(text) % 8);
}

static void add_string(struct buffer *out, const char *text) {
    add_bytes(out, &(uint32_t){(uint32_t)(strlen(text) / 8 * 8 + 8)}, sizeof(uint32_t));
    add_padded(out, text);
}

static void add_header(struct buffer *out, uint32_t type, uint16_t misc, size_t body_size) {
    struct perf_event_header header = {type, misc, (uint16_t)(sizeof header + body_size)};
    add_bytes(out, &header, sizeof header);
}

void add_perf_event(struct built *built, const char *name, struct perf_event_attr attributes) {
    attributes.size = sizeof attributes;
    attributes.sample_id_all = 1;
    attributes.sample_type |= PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                              PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
    built->names[built->event_count] = name;
    built->attributes[built->event_count++] = attributes;
}

struct built shop_recording(void) {
    struct built built = {.pid = 7, .tid = 7, .time = 1000};
    add_perf_event(&built, "cpu-clock", (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE});
    add_comm(&built, "app", 0);
    map_shop(&built, BINARIES "/shop");
    return built;
}

void add_record(struct built *built, uint32_t type, uint16_t misc, struct span body) {
    bool has_trailer = type < FIRST_TYPE_OF_PERF && type != PERF_RECORD_SAMPLE;
    add_header(&built->records, type, misc, body.length + (has_trailer ? 24 : 0));
    buffer_add(&built->records, body);
    if (has_trailer) {
        add_pair(&built->records, built->pid, built->tid);
        buffer_add(&built->records, WORDS(built->time, built->event + 1));
    }
}

static void add_and_free(struct built *built, uint32_t type, uint16_t misc, struct buffer *body) {
    add_record(built, type, misc, buffer_span(body));
    buffer_destroy(body);
}

void add_comm(struct built *built, const char *comm, uint16_t misc) {
    struct buffer body = {0};
    add_pair(&body, built->pid, built->tid);
    add_padded(&body, comm);
    add_and_free(built, PERF_RECORD_COMM, misc, &body);
}

void add_fork(struct built *built, uint32_t parent_pid) {
    struct buffer body = {0};
    add_pair(&body, built->pid, parent_pid);
    add_pair(&body, built->tid, parent_pid);
    buffer_add(&body, WORDS(built->time));
    add_and_free(built, PERF_RECORD_FORK, 0, &body);
}

void add_mapping(struct built *built, uint64_t start, uint64_t size, uint64_t offset, const char *path,
                 uint64_t inode) {
    struct buffer body = {0};
    add_pair(&body, built->pid, built->tid);
    buffer_add(&body, WORDS(start, size, offset, 0, inode, 0, 0));
    add_padded(&body, path);
    add_and_free(built, PERF_RECORD_MMAP2,
                 built->pid == UINT32_MAX ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, &body);
}

void add_build_id(struct built *built, const char *path, struct span id) {
    enum { HAS_SIZE = 1 << 15 };
    char pid_and_id[28] = {0};
    memcpy(pid_and_id + 4, id.at, id.length);
    pid_and_id[24] = (char)id.length;
    add_header(&built->build_ids, 0, HAS_SIZE | PERF_RECORD_MISC_USER,
               sizeof pid_and_id + strlen(path) / 8 * 8 + 8);
    add_bytes(&built->build_ids, pid_and_id, sizeof pid_and_id);
    add_padded(&built->build_ids, path);
}

void map_shop(struct built *built, const char *path) {
    add_mapping(built, SHOP + 0x1000, 0x1000, 0x1000, path, 0);
    add_build_id(built, path, SHOP_ID);
}

void add_sample_with(struct built *built, uint64_t period, struct span chain, struct span after_chain) {
    struct buffer body = {0};
    buffer_add(&body, WORDS(built->event + 1));
    add_pair(&body, built->pid, built->tid);
    buffer_add(&body, WORDS(built->time, period));
    built->time++;
    // Counters come before the chain.
    bool has_counters = built->attributes[built->event].sample_type & PERF_SAMPLE_READ;
    buffer_add(&body, has_counters ? after_chain : SPAN(""));
    buffer_add(&body, WORDS(chain.length / 8));
    buffer_add(&body, chain);
    buffer_add(&body, has_counters ? SPAN("") : after_chain);
    bool in_kernel = span_equal(span_head(chain, 8), WORDS(KERNEL_PART));
    add_and_free(built, PERF_RECORD_SAMPLE, in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
                 &body);
}

void add_sample(struct built *built, uint64_t period, struct span chain) {
    add_sample_with(built, period, chain, SPAN(""));
}

static void add_features(struct buffer *file, const struct built *built) {
    struct buffer features[4] = {{0}};
    buffer_add_string(&features[0], built->tracing_data ? built->tracing_data : "");
    buffer_add(&features[1], buffer_span(&built->build_ids));
    add_string(&features[2], built->architecture ? built->architecture : "x86_64");
    add_pair(&features[3], (uint32_t)built->event_count, sizeof *built->attributes);
    for (size_t i = 0; i < built->event_count; i++) {
        add_bytes(&features[3], &built->attributes[i], sizeof *built->attributes);
        add_bytes(&features[3], &(uint32_t){1}, sizeof(uint32_t));
        add_string(&features[3], built->names[i]);
        buffer_add(&features[3], WORDS(i + 1));
    }
    size_t offset = file->length + COUNT_OF(features) * SECTION_BYTES;
    for (size_t i = 0; i < COUNT_OF(features); offset += features[i++].length)
        buffer_add(file, WORDS(offset, features[i].length));
    for (size_t i = 0; i < COUNT_OF(features); i++)
        buffer_move(file, &features[i]);
}

void write_recording(struct built *built, const char *name) {
    const uint64_t features = 1 << 1 | 1 << 2 | 1 << 6 | 1 << 12 | (uint64_t)built->is_folder << 24;
    const size_t entry_bytes = sizeof *built->attributes + SECTION_BYTES, count = built->event_count;
    const size_t entries_at = HEADER_BYTES + 8 * count, records_at = entries_at + count * entry_bytes;
    struct buffer file = {0};
    buffer_add_string(&file, "PERFILE2");
    buffer_add(&file, WORDS(HEADER_BYTES, entry_bytes, entries_at, count * entry_bytes, records_at,
                            built->records.length, 0, 0, features, 0, 0, 0));
    for (size_t i = 0; i < count; i++)
        buffer_add(&file, WORDS(i + 1));
    for (size_t i = 0; i < count; i++) {
        add_bytes(&file, &built->attributes[i], sizeof *built->attributes);
        buffer_add(&file, WORDS(HEADER_BYTES + 8 * i, 8));
    }
    buffer_move(&file, &built->records);
    add_features(&file, built);
    write_file(name, buffer_span(&file));
    buffer_destroy(&file);
    buffer_destroy(&built->build_ids);
}

struct result run_recording(struct built *built, const char *arguments) {
    write_recording(built, "perf.data");
    return run("flamec -f folded %s perf.data", arguments);
}
