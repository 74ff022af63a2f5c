// A day of a busy server, as Java Flight Recorder files hold it. src/read/java/jfr/jfr.c describes the
// format.
//
// Each pool of threads has stacks of its own, of which a few take most samples, and any of its threads may be
// in any of them. Every chunk repeats the constants that it uses.
#include "workload.h"

#include "base/number.h"

#include <math.h>

enum {
    DAY_SECONDS = 24 * 60 * 60,
    CHUNKS = 48,
    START_SECONDS = 1714521600, // 2024-05-01
    POOLS = 8,
    THREADS_A_POOL = 25,
    STACKS_A_POOL = 5000,
    STACKS = POOLS * STACKS_A_POOL,
    HEADER_BYTES = 68
};

// The ids of records and types.
enum {
    METADATA,
    CHECKPOINT,
    LONG,
    BOOLEAN,
    STRING,
    SYMBOL,
    CLASS,
    THREAD,
    STATE,
    FRAME_TYPE,
    METHOD,
    FRAME,
    STACK,
    SAMPLE,
    SETTING,
    TYPES_END
};

enum shape { INLINE, POOLED, ARRAY };

static const struct type {
    const char *name;
    struct field {
        const char *name;
        unsigned type;
        enum shape shape;
    } fields[5];
} types[TYPES_END] = {
    [LONG] = {.name = "long"},
    [BOOLEAN] = {.name = "boolean"},
    [STRING] = {.name = "java.lang.String"},
    [SYMBOL] = {"jdk.types.Symbol", {{"string", STRING, INLINE}}},
    [CLASS] = {"java.lang.Class", {{"name", SYMBOL, POOLED}}},
    [THREAD] = {"java.lang.Thread",
                {{"osThreadId", LONG, INLINE}, {"javaName", STRING, INLINE}, {"javaThreadId", LONG, INLINE}}},
    [STATE] = {"jdk.types.ThreadState", {{"name", STRING, INLINE}}},
    [FRAME_TYPE] = {"jdk.types.FrameType", {{"description", STRING, INLINE}}},
    [METHOD] = {"jdk.types.Method",
                {{"type", CLASS, POOLED}, {"name", SYMBOL, POOLED}, {"descriptor", SYMBOL, POOLED}}},
    [FRAME] = {"jdk.types.StackFrame",
               {{"method", METHOD, POOLED},
                {"lineNumber", LONG, INLINE},
                {"bytecodeIndex", LONG, INLINE},
                {"type", FRAME_TYPE, POOLED}}},
    [STACK] = {"jdk.types.StackTrace", {{"truncated", BOOLEAN, INLINE}, {"frames", FRAME, ARRAY}}},
    [SAMPLE] = {"jdk.ExecutionSample",
                {{"startTime", LONG, INLINE},
                 {"sampledThread", THREAD, POOLED},
                 {"stackTrace", STACK, POOLED},
                 {"state", STATE, POOLED}}},
    [SETTING] = {"jdk.ActiveSetting",
                 {{"startTime", LONG, INLINE},
                  {"id", LONG, INLINE},
                  {"name", STRING, INLINE},
                  {"value", STRING, INLINE}}},
};

// ---- Values and records

#define ADD_NUMBERS(out, ...)                                                                                \
    add_numbers(out, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

// None here is so large that JFR's varints would differ from the usual ones.
static void add_numbers(struct buffer *out, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        buffer_add_varint(out, numbers[i]);
}

static void add_text(struct buffer *out, struct span text) {
    enum { TAG_UTF8 = 3 };
    ADD_NUMBERS(out, TAG_UTF8, text.length);
    buffer_add(out, text);
}

// Moves the body into a record, whose size takes one byte or is padded to five.
static void add_record(struct buffer *out, struct buffer *body) {
    size_t size_bytes = body->length < 127 ? 1 : 5, size = size_bytes + body->length;
    for (size_t left = size_bytes; left > 0; left--, size >>= 7)
        buffer_add_byte(out, (int)(size & 0x7f) | (left > 1 ? 0x80 : 0));
    buffer_add(out, buffer_span(body));
    buffer_clear(body);
}

// ---- Metadata

struct metadata {
    struct buffer strings, tree;
    uint64_t string_count;
};

static void add_word(struct metadata *metadata, const char *word) {
    add_text(&metadata->strings, span_of(word));
    buffer_add_varint(&metadata->tree, metadata->string_count++);
}

// `attributes` has a key, a value and so on, and then NULL.
static void add_element(struct metadata *metadata, const char *tag, const char *const *attributes,
                        size_t children) {
    size_t count = 0;
    while (attributes[count])
        count++;
    add_word(metadata, tag);
    buffer_add_varint(&metadata->tree, count / 2);
    for (size_t i = 0; i < count; i++)
        add_word(metadata, attributes[i]);
    buffer_add_varint(&metadata->tree, children);
}

static void add_type(struct metadata *metadata, unsigned id) {
    static const char *const shapes[][2] = {
        [POOLED] = {"constantPool", "true"}, [ARRAY] = {"dimension", "1"}};
    const struct field *fields = types[id].fields;
    size_t count = 0;
    while (fields[count].name)
        count++;
    char digits[16];
    snprintf(digits, sizeof digits, "%u", id);
    add_element(metadata, "class", (const char *const[]){"id", digits, "name", types[id].name, NULL}, count);
    for (const struct field *field = fields; field->name; field++) {
        snprintf(digits, sizeof digits, "%u", field->type);
        const char *const *shape = shapes[field->shape];
        add_element(metadata, "field",
                    (const char *const[]){"name", field->name, "class", digits, shape[0], shape[1], NULL}, 0);
    }
}

static void add_metadata(struct buffer *body) {
    struct metadata metadata = {0};
    add_element(&metadata, "root", (const char *const[]){NULL}, 2);
    add_element(&metadata, "metadata", (const char *const[]){NULL}, TYPES_END - LONG);
    for (unsigned id = LONG; id < TYPES_END; id++)
        add_type(&metadata, id);
    add_element(&metadata, "region", (const char *const[]){"locale", "en", "gmtOffset", "0", NULL}, 0);
    ADD_NUMBERS(body, METADATA, 0, 0, 1, metadata.string_count);
    buffer_move(body, &metadata.strings);
    buffer_move(body, &metadata.tree);
}

// ---- Constants

struct day {
    struct workload *workload;
    struct stack stacks[STACKS];
    bool is_used[STACKS]; // in the chunk in hand
};

static void add_threads(struct buffer *body) {
    ADD_NUMBERS(body, THREAD, (uint64_t)POOLS * THREADS_A_POOL);
    for (unsigned i = 0; i < POOLS * THREADS_A_POOL; i++) {
        char name[64];
        snprintf(name, sizeof name, "pool-%u-thread-%u", i / THREADS_A_POOL + 1, i % THREADS_A_POOL + 1);
        ADD_NUMBERS(body, i + 1, i + 4000);
        add_text(body, span_of(name));
        ADD_NUMBERS(body, i + 30);
    }
}

// A function's method and class have its number plus one as their key. Its symbols follow the descriptor's.
static void add_methods(struct buffer *body, const struct workload *workload) {
    uint64_t count = workload->function_count;
    ADD_NUMBERS(body, SYMBOL, 1 + 2 * count, 1);
    add_text(body, SPAN("()V"));
    for (uint64_t key = 1; key <= count; key++) {
        struct span name = span_of(workload_name(workload, (uint32_t)key - 1));
        size_t dot = span_find_last_byte(name, '.');
        ADD_NUMBERS(body, 2 * key);
        add_text(body, span_head(name, dot));
        ADD_NUMBERS(body, 2 * key + 1);
        add_text(body, span_from(name, dot + 1));
    }
    ADD_NUMBERS(body, CLASS, count);
    for (uint64_t key = 1; key <= count; key++)
        ADD_NUMBERS(body, key, 2 * key);
    ADD_NUMBERS(body, METHOD, count);
    for (uint64_t key = 1; key <= count; key++)
        ADD_NUMBERS(body, key, key, 2 * key + 1, 1);
}

static void add_stacks(struct buffer *body, const struct day *day) {
    uint64_t count = 0;
    for (size_t i = 0; i < STACKS; i++)
        count += day->is_used[i];
    ADD_NUMBERS(body, STACK, count);
    for (size_t i = 0; i < STACKS; i++) {
        const struct stack *stack = &day->stacks[i];
        if (!day->is_used[i])
            continue;
        ADD_NUMBERS(body, i + 1, false, stack->depth);
        for (size_t frame = stack->depth; frame-- > 0;)
            ADD_NUMBERS(body, stack->functions[frame] + 1, stack->functions[frame] % 900 + 1, frame % 100, 1);
    }
}

static void add_checkpoint(struct buffer *body, const struct day *day) {
    enum { POOLS_OF_CONSTANTS = 7 };
    ADD_NUMBERS(body, CHECKPOINT, 0, 0, 0, 0, POOLS_OF_CONSTANTS, STATE, 1, 1);
    add_text(body, SPAN("STATE_RUNNABLE"));
    ADD_NUMBERS(body, FRAME_TYPE, 1, 1);
    add_text(body, SPAN("JIT compiled"));
    add_threads(body);
    add_methods(body, day->workload);
    add_stacks(body, day);
}

// ---- Chunks

// The chance of a stack falls as one over its rank.
static uint64_t pick_rank(struct workload *workload) {
    enum { STEPS = 1 << 30 };
    return (uint64_t)pow(STACKS_A_POOL + 1, (double)workload_random(workload, STEPS) / STEPS) - 1;
}

// A tick is a nanosecond since the day began.
static void add_samples(struct buffer *records, struct buffer *body, struct day *day, uint64_t start,
                        uint64_t duration) {
    ADD_NUMBERS(body, SETTING, start, SAMPLE);
    add_text(body, SPAN("period"));
    add_text(body, SPAN("10 ms"));
    add_record(records, body);
    memset(day->is_used, 0, sizeof day->is_used);
    for (uint64_t i = 0, count = (day->workload->size + CHUNKS - 1) / CHUNKS; i < count; i++) {
        uint64_t thread = workload_random(day->workload, (uint64_t)POOLS * THREADS_A_POOL);
        uint64_t stack = thread / THREADS_A_POOL * STACKS_A_POOL + pick_rank(day->workload);
        day->is_used[stack] = true;
        ADD_NUMBERS(body, SAMPLE, start + multiply_divide(duration, i, count), thread + 1, stack + 1, 1);
        add_record(records, body);
    }
}

static void write_chunk(FILE *out, struct day *day, uint64_t start, uint64_t duration) {
    struct buffer header = {0}, records = {0}, body = {0};
    add_samples(&records, &body, day, start, duration);
    uint64_t checkpoint_offset = HEADER_BYTES + records.length;
    add_checkpoint(&body, day);
    add_record(&records, &body);
    uint64_t metadata_offset = HEADER_BYTES + records.length;
    add_metadata(&body);
    add_record(&records, &body);
    must(body.failed ? NULL : &body);
    buffer_destroy(&body);

    const uint64_t fields[] = {HEADER_BYTES + records.length,
                               checkpoint_offset,
                               metadata_offset,
                               (uint64_t)START_SECONDS * BILLION + start,
                               duration,
                               start,
                               BILLION};
    buffer_add(&header, SPAN("FLR\0\0\2\0\1"));
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        add_big_endian(&header, fields[i], 8);
    add_big_endian(&header, 1, 4); // it has varints
    write_and_destroy(out, &header);
    write_and_destroy(out, &records);
}

void generate_jfr(FILE *out, struct workload *workload) {
    struct day *day = must(calloc(1, sizeof *day));
    day->workload = workload;
    for (size_t i = 0; i < STACKS; i++)
        workload_next_stack(workload, &day->stacks[i]);
    uint64_t duration = (uint64_t)DAY_SECONDS / CHUNKS * BILLION;
    for (uint64_t chunk = 0; chunk < CHUNKS && !ferror(out); chunk++)
        write_chunk(out, day, chunk * duration, duration);
    free(day);
}
