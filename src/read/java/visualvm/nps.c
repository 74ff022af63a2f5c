// .nps, the snapshots of VisualVM and the NetBeans profiler. All is big-endian, and a `str` is a u16 length
// and Java's modified UTF-8.
//
//     file:    "nBpRoFiLeR", u8 major, u8 minor, u32 type, u32 packed size, u32 unpacked size,
//              the body as a zlib stream, u32 n, n bytes of settings, str comment (from version 1.2)
//     body:    u32 version, u64 start ms, u64 end ms, u8 has CPU times,
//              u32 count, the methods (str class, str name, str descriptor), u32 count, the threads
//     thread:  u32 id, str name, u8 has CPU times, u32 n, n bytes of nodes, u32 node size, 73 bytes of totals
//     node:    u16 method, u32 calls, u40 total, u40 self, [u40 CPU total, u40 CPU self], u16 count,
//              the children's offsets from the first node: 3 bytes each, or 4 if n needs 4
//
// Times are microseconds. The first node is the thread itself. The nodes may be followed by unused space.
#include "base/cursor.h"
#include "io/decode.h"
#include "read/gaps.h"
#include "read/java/java_frames.h"
#include "read/java/java_names.h"
#include "read/java/visualvm/measure.h"

#include <inttypes.h>

#define MAGIC "nBpRoFiLeR"
#define PROFILING_TYPE "profiler.settings.cpu.profiling.type="
#define SAMPLED "2"

enum { TYPE_CPU = 1, TYPE_CODE_FRAGMENT = 2, TYPE_JDBC = 32, TYPES_OF_MEMORY = 4 | 8 | 16 };

enum {
    TIME_BYTES = 5,
    NODE_BYTES = 18,
    NODE_WITH_CPU_BYTES = 28,
    THREAD_TOTALS_BYTES = 73,
    MAX_SHORT_OFFSET = 0xffffff,
    MAX_METHODS = 1 << 16, // that a node can name
    MAX_SETTINGS_BYTES = 1 << 20
};

struct snapshot {
    struct reading *reading;
    struct measures measures;
    bool has_cpu, has_comment, is_instrumented;
    struct id_list methods; // their names
    bool has_descriptors;
    struct buffer text, class_name, method_name;

    // The thread in hand.
    struct buffer nodes;
    uint32_t labels;
    bool nodes_have_cpu;
    uint8_t *reached;       // a bit for each offset
    struct id_list pending; // pairs: a node's offset, and its parent in the tree
};

static bool fail_damaged(struct snapshot *snapshot, const char *fault) {
    return reading_fail(snapshot->reading, "the snapshot is damaged: %s", fault);
}

// The bytes are valid until the next read. Past the end there are none, and reading has failed.
static struct span take_bytes(struct reading *reading, size_t size) {
    struct span bytes = source_peek(reading->source, size);
    source_skip(reading->source, bytes.length);
    if (bytes.length == size)
        return bytes;
    reading_fail(reading, "the snapshot is truncated");
    return SPAN("");
}

static uint64_t take_number(struct reading *reading, size_t size) {
    struct cursor cursor = cursor_over(take_bytes(reading, size));
    return cursor_big_endian(&cursor, size);
}

static struct span take_string(struct reading *reading, struct buffer *into) {
    java_add_utf8(buffer_clear(into), take_bytes(reading, take_number(reading, 2)));
    reading->scratch.failed |= into->failed;
    return buffer_span(into);
}

// ---- Methods

static uint32_t read_method(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    struct span class_name = take_string(reading, &snapshot->class_name);
    struct span written = take_string(reading, &snapshot->method_name);
    struct span descriptor = take_string(reading, &snapshot->text);
    // Some samplers leave the descriptor empty and put an argument list in the name.
    struct span method = span_head(written, span_find_byte(written, '('));
    snapshot->has_descriptors |= descriptor.length || method.length < written.length;

    struct buffer *name = buffer_clear(&reading->scratch);
    if (reading->options->return_types)
        java_add_return_type(name, descriptor);
    size_t class_start = name->length;
    java_add_class(name, class_name);
    size_t class_end = name->length;
    buffer_add_string(name, class_name.length && method.length ? "." : "");
    buffer_add(name, reading->options->signatures && !descriptor.length ? written : span_trim_end(method));
    if (reading->options->signatures)
        java_add_parameters(name, descriptor);
    struct span cleaned_class = span_from(span_head(buffer_span(name), class_end), class_start);
    struct origin origin = {.file = SPAN(""), .module = java_package_of(cleaned_class)};
    return builder_name_at(reading->builder, buffer_span(name), KIND_JAVA, &origin);
}

static bool read_methods(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    uint64_t count = take_number(reading, 4);
    if (count > MAX_METHODS)
        return reading_fail(reading,
                            "the snapshot lists %" PRIu64 " methods, and its nodes can tell only %d apart",
                            count, MAX_METHODS);
    for (uint64_t i = 0; i < count && !reading->failed; i++)
        id_list_push(&snapshot->methods, read_method(snapshot));
    return snapshot->methods.failed ? reading_fail(reading, OUT_OF_MEMORY) : !reading->failed;
}

// ---- Threads

// Takes a node's figures, and returns those that are its own.
static struct figures take_figures(const struct snapshot *snapshot, struct cursor *node) {
    struct figures figures = {0};
    figures.of[MEASURE_COUNT] = cursor_big_endian(node, 4);
    cursor_bytes(node, TIME_BYTES);
    figures.of[MEASURE_WALL] = cursor_big_endian(node, TIME_BYTES);
    if (snapshot->nodes_have_cpu) {
        cursor_bytes(node, TIME_BYTES);
        figures.of[MEASURE_CPU] = cursor_big_endian(node, TIME_BYTES);
    }
    return figures;
}

// Since no node may be reached twice, a damaged file can neither loop nor multiply its nodes.
static bool queue_node(struct snapshot *snapshot, uint64_t offset, uint32_t parent) {
    uint8_t bit = (uint8_t)(1 << offset % 8);
    if (offset >= snapshot->nodes.length)
        return fail_damaged(snapshot, "a node lies outside its thread");
    if (snapshot->reached[offset / 8] & bit)
        return fail_damaged(snapshot, "a node has two parents");
    snapshot->reached[offset / 8] |= bit;
    id_list_push(&snapshot->pending, (uint32_t)offset);
    id_list_push(&snapshot->pending, parent);
    return !snapshot->pending.failed || reading_fail(snapshot->reading, OUT_OF_MEMORY);
}

static bool read_node(struct snapshot *snapshot, uint32_t offset, uint32_t parent) {
    struct cursor cursor = cursor_over(span_from(buffer_span(&snapshot->nodes), offset));
    uint64_t method = cursor_big_endian(&cursor, 2);
    struct figures figures = take_figures(snapshot, &cursor);
    uint64_t child_count = cursor_big_endian(&cursor, 2);
    size_t offset_bytes = snapshot->nodes.length > MAX_SHORT_OFFSET ? 4 : 3;
    if (cursor.overrun || child_count * offset_bytes > cursor_left(&cursor))
        return fail_damaged(snapshot, "a node runs past the end of its thread");
    if (offset && method >= snapshot->methods.count)
        return fail_damaged(snapshot, "a node names a method that is not listed");

    uint32_t node = ROOT;
    if (offset) {
        node = builder_child(snapshot->reading->builder, parent, snapshot->methods.ids[method]);
        measures_add(&snapshot->measures, node, snapshot->labels, figures);
    }
    for (uint64_t i = 0; i < child_count; i++)
        if (!queue_node(snapshot, cursor_big_endian(&cursor, offset_bytes), node))
            return false;
    return true;
}

static bool read_nodes(struct snapshot *snapshot) {
    struct id_list *pending = &snapshot->pending;
    snapshot->reached = array_new(snapshot->nodes.length / 8 + 1, 1);
    if (!snapshot->reached)
        return reading_fail(snapshot->reading, OUT_OF_MEMORY);
    bool read = queue_node(snapshot, 0, ROOT);
    while (read && pending->count) {
        pending->count -= 2;
        read = read_node(snapshot, pending->ids[pending->count], pending->ids[pending->count + 1]);
    }
    free(snapshot->reached);
    return read;
}

static bool read_thread(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    take_number(reading, 4);
    snapshot->labels = thread_root_labels(reading, take_string(reading, &snapshot->text), SPAN(""));
    snapshot->nodes_have_cpu = take_number(reading, 1);
    source_append(reading->source, buffer_clear(&snapshot->nodes), take_number(reading, 4));
    uint64_t node_size = take_number(reading, 4);
    take_bytes(reading, THREAD_TOTALS_BYTES);
    if (reading->failed || snapshot->nodes.length == 0)
        return !reading->failed;
    if (node_size != (snapshot->nodes_have_cpu ? NODE_WITH_CPU_BYTES : NODE_BYTES))
        return fail_damaged(snapshot, "a thread's nodes have an unknown size");
    return read_nodes(snapshot);
}

// ---- The file

static bool check_type(struct reading *reading, uint64_t type) {
    if (type == TYPE_CPU)
        return true;
    return refuse_export(reading, type == TYPE_JDBC            ? "a JDBC snapshot"
                                  : type == TYPE_CODE_FRAGMENT ? "the snapshot of a code fragment"
                                  : type & TYPES_OF_MEMORY     ? "a memory snapshot"
                                                               : "a snapshot of an unknown type");
}

static bool read_header(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    if (!span_is(take_bytes(reading, strlen(MAGIC)), MAGIC))
        return reading_fail(reading, "not an .nps snapshot: it does not start with " MAGIC);
    uint64_t major = take_number(reading, 1), minor = take_number(reading, 1), type = take_number(reading, 4);
    take_bytes(reading, 8);
    snapshot->has_comment = minor >= 2;
    if (major != 1)
        return reading_fail(reading, "the snapshot has version %" PRIu64 ".%" PRIu64 "; only 1.x is known",
                            major, minor);
    return !reading->failed && check_type(reading, type) && decode_zlib(&reading->source);
}

static bool read_body(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    uint64_t version = take_number(reading, 4), start = take_number(reading, 8),
             end = take_number(reading, 8);
    snapshot->has_cpu = take_number(reading, 1);
    if (version != 1)
        return reading_fail(reading, "the CPU data has version %" PRIu64 "; only 1 is known", version);
    if (!read_methods(snapshot))
        return false;
    uint64_t thread_count = take_number(reading, 4);
    for (uint64_t i = 0; i < thread_count; i++)
        if (!read_thread(snapshot))
            return false;
    if (start && end > start)
        reading_describe(reading, "duration", "%" PRIu64 " ms", end - start);
    reading_describe(reading, "threads", "%" PRIu64, thread_count);
    // Reading on to the end also has zlib check the body's checksum.
    if (source_peek(reading->source, 1).length)
        return fail_damaged(snapshot, "data follows the last thread");
    return !reading->failed;
}

// The settings and the user's comment follow the body, outside the zlib stream.
static void read_trailer(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    if (!leave_packed_part(reading))
        return;
    uint64_t size = take_number(reading, 4);
    if (size > MAX_SETTINGS_BYTES) {
        fail_damaged(snapshot, "its settings are too long");
        return;
    }
    struct span settings = take_bytes(reading, size);
    size_t at = span_find(settings, PROFILING_TYPE);
    snapshot->is_instrumented =
        at != NOT_FOUND && !span_starts(span_from(settings, at), PROFILING_TYPE SAMPLED);
    if (snapshot->has_comment)
        take_string(reading, &snapshot->text);
}

static bool read_snapshot(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    snapshot->methods.count = 0;
    if (!read_header(snapshot) || !read_body(snapshot))
        return false;
    read_trailer(snapshot);
    measures_add_offer(&snapshot->measures,
                       (struct offer){{true, snapshot->has_cpu, true}, snapshot->is_instrumented});
    reading_describe(reading, "recorded", "by %s", snapshot->is_instrumented ? "instrumenting" : "sampling");
    return !reading->failed;
}

// Joined files add up.
static bool read_snapshots(struct snapshot *snapshot) {
    struct reading *reading = snapshot->reading;
    do {
        if (!read_snapshot(snapshot))
            return false;
    } while (span_is(source_peek(reading->source, strlen(MAGIC)), MAGIC));
    report_unread_rest(reading, "snapshot");
    warn_of_missing_details(reading, HONOURS_SIGNATURES,
                            (struct java_details){.signatures = snapshot->has_descriptors});
    if (reading->options->return_types && !snapshot->has_descriptors)
        reading_warn(reading, "--return-types has no effect: this file has no method descriptors");
    return true;
}

static bool read_nps(struct reading *reading) {
    struct snapshot snapshot = {.reading = reading};
    measures_init(&snapshot.measures, reading);
    bool read = read_snapshots(&snapshot) && measures_finish(&snapshot.measures);
    buffer_destroy(&snapshot.text);
    buffer_destroy(&snapshot.class_name);
    buffer_destroy(&snapshot.method_name);
    buffer_destroy(&snapshot.nodes);
    free(snapshot.methods.ids);
    free(snapshot.pending.ids);
    return read;
}

static enum bid bid_nps(struct span head) {
    return span_skip(&head, MAGIC) && (head.length == 0 || (unsigned char)head.at[0] < '\t') ? BID_CERTAIN
                                                                                             : BID_NONE;
}

const struct reader nps_reader = {
    .format = {"nps", "a VisualVM or NetBeans CPU snapshot"},
    .bid = bid_nps,
    .read = read_nps,
    .honours = HONOURS_SIGNATURES | HONOURS_RETURN_TYPES,
    .is_binary = true,
};
