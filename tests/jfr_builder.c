#include "jfr_builder.h"

#include <stdio.h>

#define TIMED " startTime:long duration:long eventThread:*Thread stackTrace:*StackTrace"
#define INSTANT " startTime:long eventThread:*Thread stackTrace:*StackTrace"
#define SAMPLED " startTime:long sampledThread:*Thread stackTrace:*StackTrace state:*ThreadState"

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const jdk_types[] = {
    "long",
    "int",
    "short",
    "char",
    "byte",
    "boolean",
    "float",
    "double",
    "java.lang.String",
    "jdk.types.Symbol string:String",
    "java.lang.Class name:*Symbol",
    "java.lang.Thread osName:String osThreadId:long javaName:String javaThreadId:long virtual:boolean",
    "jdk.types.ThreadState name:String",
    "jdk.types.FrameType description:String",
    "jdk.types.Method type:*Class name:*Symbol descriptor:*Symbol hidden:boolean",
    "jdk.types.StackFrame method:*Method lineNumber:int bytecodeIndex:int type:*FrameType",
    "jdk.types.StackTrace truncated:boolean frames:StackFrame[]",
    "jdk.ExecutionSample" SAMPLED,
    "jdk.NativeMethodSample" SAMPLED,
    "profiler.WallClockSample" SAMPLED " samples:int",
    "jdk.CPUTimeSample startTime:long stackTrace:*StackTrace eventThread:*Thread failed:boolean",
    "jdk.ObjectAllocationInNewTLAB" INSTANT " objectClass:*Class allocationSize:long tlabSize:long",
    "jdk.ObjectAllocationOutsideTLAB" INSTANT " objectClass:*Class allocationSize:long",
    "jdk.ObjectAllocationSample" INSTANT " objectClass:*Class weight:long",
    "jdk.JavaExceptionThrow" INSTANT " message:String thrownClass:*Class",
    "jdk.JavaMonitorEnter" TIMED " monitorClass:*Class",
    "jdk.JavaMonitorWait" TIMED " monitorClass:*Class",
    "jdk.ThreadPark" TIMED " parkedClass:*Class",
    "jdk.FileRead" TIMED,
    "jdk.FileWrite" TIMED,
    "jdk.SocketRead" TIMED,
    "jdk.SocketWrite" TIMED,
    "jdk.ActiveRecording startTime:long",
    "jdk.ActiveSetting startTime:long id:long name:String value:String",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

enum { HEADER_BYTES = 68, PADDED_SIZE_BYTES = 4, METADATA_RECORD = 0, CHECKPOINT_RECORD = 1 };

// ---- Values

static void add_varint(struct buffer *out, uint64_t value) {
    for (int i = 0; i < 8 && value > 127; i++, value /= 128)
        buffer_add_byte(out, (int)(value % 128 + 128));
    buffer_add_byte(out, (int)value);
}

static void add_fixed(struct buffer *out, uint64_t value, int size) {
    while (size-- > 0)
        buffer_add_byte(out, (int)(value >> 8 * size & 255));
}

static void add_string(struct buffer *out, struct span text) {
    buffer_add_byte(out, 3);
    add_varint(out, text.length);
    buffer_add(out, text);
}

static void add_word(struct buffer *out, struct span word) {
    if (word.at[0] == 'i' || word.at[0] == 'l')
        add_fixed(out, strtoull(word.at + 1, NULL, 10), word.at[0] == 'i' ? 4 : 8);
    else if (word.at[0] != 'x')
        add_varint(out, strtoull(word.at, NULL, 10));
    for (size_t i = 1; word.at[0] == 'x' && i < word.length; i += 2)
        buffer_add_byte(out, (int)strtol((char[]){word.at[i], word.at[i + 1], '\0'}, NULL, 16));
}

static void add_formatted(struct buffer *out, const char *format, va_list arguments) {
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    for (struct span rest = span_of(buffer_string(&text)); rest.length; span_take(&rest, is_space)) {
        if (span_skip(&rest, "'")) {
            add_string(out, span_cut(&rest, '\''));
        } else if (span_skip(&rest, "\"")) {
            struct span quoted = span_cut(&rest, '"');
            add_fixed(out, quoted.length, 2);
            buffer_add(out, quoted);
        } else if (!is_space(rest.at[0])) {
            add_word(out, span_take(&rest, is_not_space));
        }
    }
    buffer_destroy(&text);
}

#define ADD_ARGUMENTS(out, format)                                                                           \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    add_formatted(out, format, arguments);                                                                   \
    va_end(arguments)

void add_values(struct buffer *out, const char *format, ...) {
    ADD_ARGUMENTS(out, format);
}

// ---- Types

static struct span name_of(const char *type) {
    struct span words = span_of(type);
    return span_cut(&words, ' ');
}

static size_t find_type(const struct chunk *chunk, struct span name) {
    for (size_t i = 0; i < chunk->type_count; i++) {
        struct span full = name_of(chunk->types[i]);
        if (span_equal(full, name) || span_equal(span_from(full, span_find_last_byte(full, '.') + 1), name))
            return i;
    }
    return chunk->type_count;
}

// A type that is not declared gets the id after the last.
static unsigned type_id(const struct chunk *chunk, struct span name) {
    return chunk->first_type_id + (unsigned)find_type(chunk, name);
}

void declare(struct chunk *chunk, const char *type) {
    size_t place = find_type(chunk, name_of(type));
    cr_assert(place < MAX_BUILT_TYPES);
    chunk->types[place] = type;
    chunk->type_count += place == chunk->type_count;
}

struct metadata {
    struct buffer strings, tree;
    unsigned string_count;
};

// Every string is written anew, and as UTF-16 units, as the JDK writes them.
static void add_index(struct metadata *metadata, struct span text) {
    add_values(&metadata->strings, "x04 %zu", text.length);
    buffer_add(&metadata->strings, text);
    add_varint(&metadata->tree, metadata->string_count++);
}

static void add_attribute(struct metadata *metadata, const char *key, struct span value) {
    add_index(metadata, span_of(key));
    add_index(metadata, value);
}

static void add_id(struct metadata *metadata, const char *key, unsigned id) {
    char digits[16];
    snprintf(digits, sizeof digits, "%u", id);
    add_attribute(metadata, key, span_of(digits));
}

static void add_field_element(struct metadata *metadata, const struct chunk *chunk, struct span field) {
    struct span name = span_cut(&field, ':');
    bool is_bytes = span_skip_last(&field, "@BYTES");
    bool pooled = span_skip(&field, "*"), array = span_skip_last(&field, "[]");
    add_index(metadata, SPAN("field"));
    add_varint(&metadata->tree, 2U + pooled + array);
    add_attribute(metadata, "name", name);
    add_id(metadata, "class", type_id(chunk, field));
    if (pooled)
        add_attribute(metadata, "constantPool", SPAN("true"));
    if (array)
        add_attribute(metadata, "dimension", SPAN("1"));
    add_varint(&metadata->tree, is_bytes);
    if (is_bytes) {
        add_index(metadata, SPAN("annotation"));
        add_varint(&metadata->tree, 1);
        add_attribute(metadata, "value", SPAN("BYTES"));
        add_varint(&metadata->tree, 0);
    }
}

static void add_class_element(struct metadata *metadata, const struct chunk *chunk, unsigned place) {
    struct span fields = span_of(chunk->types[place]), name = span_cut(&fields, ' ');
    struct buffer spelled = {0};
    if (chunk->major == 1 && span_starts(name, "jdk."))
        buffer_add_string(&spelled, span_skip(&name, "jdk.types.") ? "com.oracle.jfr.types." : "com.oracle.");
    buffer_add(&spelled, name);
    add_index(metadata, SPAN("class"));
    add_varint(&metadata->tree, 2);
    add_id(metadata, "id", chunk->first_type_id + place);
    add_attribute(metadata, "name", buffer_span(&spelled));
    buffer_destroy(&spelled);

    unsigned count = 0;
    for (struct span rest = fields; span_cut(&rest, ' ').length;)
        count++;
    add_varint(&metadata->tree, count);
    while (fields.length)
        add_field_element(metadata, chunk, span_cut(&fields, ' '));
}

// ---- Records

// The size is padded with empty groups, as real writers pad it. Frees the body.
static void add_record(struct chunk *chunk, struct buffer *body) {
    size_t size = PADDED_SIZE_BYTES + body->length;
    for (int i = 0; i < PADDED_SIZE_BYTES; i++, size /= 128)
        buffer_add_byte(&chunk->records, (int)(size % 128) + (i + 1 < PADDED_SIZE_BYTES ? 128 : 0));
    buffer_add(&chunk->records, buffer_span(body));
    buffer_destroy(body);
}

static void add_metadata(struct chunk *chunk) {
    struct metadata metadata = {0};
    add_index(&metadata, SPAN("root"));
    add_values(&metadata.tree, "0 1");
    add_index(&metadata, SPAN("metadata"));
    add_values(&metadata.tree, "0 %zu", chunk->type_count);
    for (unsigned i = 0; i < chunk->type_count; i++)
        add_class_element(&metadata, chunk, i);

    struct buffer body = {0};
    add_values(&body, "%d 0 0 1 %u", METADATA_RECORD, metadata.string_count);
    buffer_add(&body, buffer_span(&metadata.strings));
    buffer_add(&body, buffer_span(&metadata.tree));
    add_record(chunk, &body);
    buffer_destroy(&metadata.strings);
    buffer_destroy(&metadata.tree);
}

void add_event(struct chunk *chunk, const char *type, const char *format, ...) {
    struct buffer body = {0};
    add_varint(&body, type_id(chunk, span_of(type)));
    ADD_ARGUMENTS(&body, format);
    add_record(chunk, &body);
}

void add_pool(struct chunk *chunk, const char *type, const char *format, ...) {
    struct buffer body = {0};
    add_values(&body, "%d 0 0 0 x00 1 %u", CHECKPOINT_RECORD, type_id(chunk, span_of(type)));
    ADD_ARGUMENTS(&body, format);
    add_record(chunk, &body);
}

void add_class(struct chunk *chunk, unsigned key, const char *name) {
    add_pool(chunk, "Symbol", "1 %u '%s'", 10 * key, name);
    add_pool(chunk, "Class", "1 %u %u", key, 10 * key);
}

void add_method(struct chunk *chunk, unsigned key, const char *owner, const char *name,
                const char *descriptor) {
    add_class(chunk, key, owner);
    add_pool(chunk, "Symbol", "2 %u '%s' %u '%s'", 10 * key + 1, name, 10 * key + 2, descriptor);
    add_pool(chunk, "Method", "1 %u %u %u %u x00", key, key, 10 * key + 1, 10 * key + 2);
    add_pool(chunk, "StackTrace", "1 %u x00 1 %u 0 0 0", key, key);
}

void add_samples(struct chunk *chunk, unsigned stack, unsigned count) {
    while (count-- > 0)
        add_event(chunk, "ExecutionSample", "0 1 %u 1", stack);
}

void add_setting(struct chunk *chunk, const char *type, const char *name, const char *value) {
    add_event(chunk, "ActiveSetting", "0 %u '%s' '%s'", type_id(chunk, span_of(type)), name, value);
}

// ---- Chunks

struct chunk bare_chunk(unsigned first_type_id) {
    struct chunk chunk = {.major = 2,
                          .first_type_id = first_type_id,
                          .start_seconds = CHUNK_EPOCH_SECONDS,
                          .ticks_per_second = 1000};
    for (size_t i = 0; i < COUNT_OF(jdk_types); i++)
        declare(&chunk, jdk_types[i]);
    return chunk;
}

struct chunk new_chunk(void) {
    struct chunk chunk = bare_chunk(10);
    add_pool(&chunk, "Thread", "2  1 'os-1' 71 'main' 1 x00  2 'os-2' 72 'worker' 20 x00");
    add_pool(&chunk, "ThreadState", "3  0 'STATE_DEFAULT' 1 'STATE_RUNNABLE' 2 'STATE_SLEEPING'");
    add_pool(&chunk, "FrameType",
             "7  0 'Interpreted' 1 'JIT compiled' 2 'Inlined' 3 'Native' 4 'C++' 5 'Kernel' 6 'C1 compiled'");
    add_pool(&chunk, "StackTrace",
             "3  1 x00 2  2 21 0 0  1 10 0 0  2 x00 2  3 31 0 0  1 11 0 0  3 x00 1  1 12 0 0");
    add_method(&chunk, 1, "a/App", "main", "([Ljava/lang/String;)V");
    add_method(&chunk, 2, "a/App", "load", "(IJ)[[B");
    add_method(&chunk, 3, "a/App", "save", "()La/Receipt;");
    add_class(&chunk, 4, "[B");
    add_class(&chunk, 5, "java/lang/String");
    return chunk;
}

struct chunk next_chunk(struct chunk *last, struct buffer *file) {
    struct chunk chunk = new_chunk();
    chunk.start_seconds = last->start_seconds + CHUNK_SECONDS;
    chunk.start_ticks = last->start_ticks + CHUNK_SECONDS * last->ticks_per_second;
    memcpy(chunk.types, last->types, sizeof chunk.types);
    chunk.type_count = last->type_count;
    finish_chunk(last, file);
    return chunk;
}

void finish_chunk(struct chunk *chunk, struct buffer *file) {
    size_t metadata_offset = HEADER_BYTES + chunk->records.length;
    add_metadata(chunk);
    add_values(file, "x464c5200 x00%02x x0000 l%zu l%d l%zu", chunk->major,
               HEADER_BYTES + chunk->records.length, HEADER_BYTES, metadata_offset);
    const uint64_t clock[] = {chunk->start_seconds * 1000000000, CHUNK_SECONDS * (uint64_t)1000000000,
                              chunk->start_ticks, chunk->ticks_per_second};
    for (size_t i = 0; i < COUNT_OF(clock); i++)
        add_fixed(file, clock[i], 8);
    add_values(file, "x00000001");
    buffer_add(file, buffer_span(&chunk->records));
    buffer_destroy(&chunk->records);
}

void save_file(struct buffer *file) {
    write_file("input", buffer_span(file));
    buffer_destroy(file);
}

void save_chunk(struct chunk *chunk) {
    struct buffer file = {0};
    finish_chunk(chunk, &file);
    save_file(&file);
}

void expect_stacks(const char *arguments, const char *expected) {
    const char *folded = output_of(run("flamec -f folded %s input", arguments));
    cr_expect(strcmp(folded, expected) == 0, "flamec %s gave:\n%s\nnot:\n%s", arguments, folded, expected);
}

void expect_caption(const char *arguments, const char *words) {
    expect_contains(output_of(run("flamec --static %s input", arguments)), words);
}
