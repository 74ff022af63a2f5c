// The formats of VisualVM, hprof and jstack. The readers in src/read describe them.
#include "workload.h"

#include "base/dictionary.h"
#include "base/number.h"

#include <inttypes.h>
#include <zlib.h>

enum { SAMPLE_MS = 100, THREADS = 32 };

// The name up to its last dot, and after it.
static struct span class_of(const char *name) {
    return span_head(span_of(name), span_find_last_byte(span_of(name), '.'));
}

static const char *method_of(const char *name) {
    return name + class_of(name).length + 1;
}

static void print_frames(FILE *out, struct workload *workload, const char *prefix) {
    struct stack stack;
    workload_next_stack(workload, &stack);
    for (size_t i = stack.depth; i-- > 0;) {
        const char *name = workload_name(workload, stack.functions[i]);
        struct span file = span_from(class_of(name), span_find_last_byte(class_of(name), '.') + 1);
        fprintf(out, "%s%s(%.*s.java:%" PRIu32 ")\n", prefix, name, SPAN_ARG(file),
                stack.functions[i] % 900 + 1);
    }
}

void generate_jstack(FILE *out, struct workload *workload) {
    while (workload_wants_more(workload, out)) {
        fputs("2024-05-01 12:00:00\nFull thread dump OpenJDK 64-Bit Server VM (17.0.2+8 mixed mode):\n\n",
              out);
        for (int thread = 1; thread <= THREADS; thread++) {
            bool runs = workload_random(workload, 4) > 0;
            fprintf(out,
                    "\"pool-1-thread-%d\" #%d prio=5 os_prio=0 tid=0x00007f587c01%04x nid=0x%x %s\n   "
                    "java.lang.Thread.State: %s\n",
                    thread, thread, thread, thread, runs ? "runnable" : "waiting on condition",
                    runs ? "RUNNABLE" : "WAITING (parking)");
            print_frames(out, workload, "\tat ");
            fputc('\n', out);
        }
    }
}

void generate_hprof(FILE *out, struct workload *workload) {
    enum { FIRST_TRACE = 300000 };
    fputs("JAVA PROFILE 1.0.1, created Wed May  1 12:00:00 2024\n\n", out);
    size_t count = 0;
    for (; workload_wants_more(workload, out); count++) {
        fprintf(out, "TRACE %zu:\n", FIRST_TRACE + count);
        print_frames(out, workload, "\t");
    }
    fprintf(out, "CPU SAMPLES BEGIN (total = %zu) Wed May  1 12:10:00 2024\n", count);
    fputs("rank   self  accum   count trace method\n", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%4zu %5.2f%% %5.2f%%       1 %zu %s\n", i + 1, 100.0 / (double)count,
                100.0 * (double)(i + 1) / (double)count, FIRST_TRACE + i, workload_name(workload, 0));
    fputs("CPU SAMPLES END\n", out);
}

// ---- Text exports

static const char *const headings[] = {"Name", "Total Time", "Total Time (CPU)", "Hits"};

struct export {
    FILE *out;
    void (*print_row)(struct export * export, int depth, const char *const *cells);
    int open_nodes;
    struct buffer name, time;
};

static void print_csv_row(struct export *export, int depth, const char *const *cells) {
    fprintf(export->out, "\"%*s%s\",\"%s\",\"%s\",\"%s\"\n", depth, "", cells[0], cells[1], cells[2],
            cells[3]);
}

static void close_xml_nodes(struct export *export, int depth) {
    while (export->open_nodes > depth)
        fprintf(export->out, "  %*s</node>\n", --export->open_nodes, "");
}

static void print_xml_row(struct export *export, int depth, const char *const *cells) {
    close_xml_nodes(export, depth);
    fprintf(export->out, "  %*s<node>\n", export->open_nodes++, "");
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        fprintf(export->out, "   %*s<property name=\"%s\" value=\"%s\" />\n", depth, "", headings[i],
                cells[i]);
}

static void print_html_row(struct export *export, int depth, const char *const *cells) {
    fputs("   <tr>\n", export->out);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        fputs("    <td><pre>", export->out);
        for (; depth > 0; depth--)
            fputc('.', export->out);
        fprintf(export->out, "%s</pre></td>\n", cells[i]);
    }
    fputs("   </tr>\n", export->out);
}

static void export_row(struct export *export, uint32_t depth, const char *name, const char *brackets,
                       uint64_t samples) {
    buffer_printf(buffer_clear(&export->name), "%s%s", name, brackets);
    buffer_add_grouped(buffer_clear(&export->time), samples * SAMPLE_MS, 0);
    buffer_add_string(&export->time, samples ? " ms (-0%)" : ".0 ms (0%)");
    const char *time = buffer_string(&export->time);
    export->print_row(export, (int)depth,
                      (const char *const[]){buffer_string(&export->name), time, time, "1"});
}

static uint64_t total_of(const struct row *rows, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += rows[i].self;
    return total;
}

// Nearly every method has callees, and so a Self time row too.
static void export_tree(struct export *export, struct workload *workload) {
    size_t count = workload->size / 2;
    struct row *rows = workload_tree(workload, &count);
    export_row(export, 0, "main", "", total_of(rows, count));
    for (const struct row *row = rows; row < rows + count; row++) {
        export_row(export, row->depth + 1, workload_name(workload, row->function), " ()", row->total);
        if (row->children)
            export_row(export, row->depth + 2, "Self time", "", row->self);
    }
    close_xml_nodes(export, 0);
    buffer_destroy(&export->name);
    buffer_destroy(&export->time);
    free(rows);
}

void generate_visualvm_csv(FILE *out, struct workload *workload) {
    struct export export = {.out = out, .print_row = print_csv_row};
    print_csv_row(&export, 0, headings);
    export_tree(&export, workload);
}

void generate_visualvm_xml(FILE *out, struct workload *workload) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<dataview name=\"Forward Calls\" type=\"tree\">\n "
          "<tree>\n",
          out);
    export_tree(&(struct export){.out = out, .print_row = print_xml_row}, workload);
    fputs(" </tree>\n</dataview>\n", out);
}

void generate_visualvm_html(FILE *out, struct workload *workload) {
    fputs("<html>\n <head>\n  <title>Forward Calls</title>\n </head>\n <body>\n  <table>\n   <tr>\n", out);
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        fprintf(out, "    <th>%s</th>\n", headings[i]);
    fputs("   </tr>\n", out);
    export_tree(&(struct export){.out = out, .print_row = print_html_row}, workload);
    fputs("  </table>\n </body>\n</html>\n", out);
}

// ---- Binary formats

static void add_string(struct buffer *out, struct span text) {
    add_big_endian(out, text.length, 2);
    buffer_add(out, text);
}

static void add_deflated(struct buffer *out, struct buffer *data, bool as_gzip) {
    z_stream stream = {.next_in = must(data->failed ? NULL : data->data), .avail_in = (uInt)data->length};
    int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + (as_gzip ? 16 : 0), 8,
                              Z_DEFAULT_STRATEGY);
    must(status == Z_OK ? &stream : NULL);
    stream.avail_out = (uInt)deflateBound(&stream, data->length);
    stream.next_out = must(buffer_reserve(out, stream.avail_out));
    deflate(&stream, Z_FINISH);
    out->length += stream.total_out;
    deflateEnd(&stream);
}

enum { NODE_BYTES = 28 };

// Returns where the offsets of its children go.
static size_t add_node(struct buffer *nodes, uint32_t method, const struct row *row, size_t offset_bytes) {
    add_big_endian(nodes, method, 2);
    add_big_endian(nodes, 1, 4);
    for (int clock = 0; clock < 2; clock++) {
        add_big_endian(nodes, row->total * SAMPLE_MS * 1000, 5);
        add_big_endian(nodes, row->self * SAMPLE_MS * 1000, 5);
    }
    add_big_endian(nodes, row->children, 2);
    size_t offsets = nodes->length;
    buffer_repeat(nodes, " ", row->children * offset_bytes);
    return offsets;
}

static void add_thread_of_nodes(struct buffer *body, const struct row *rows, size_t count) {
    size_t offset_bytes = NODE_BYTES + count * (NODE_BYTES + 3) > 0xffffff ? 4 : 3;
    struct row thread = {.total = total_of(rows, count)};
    for (size_t i = 0; i < count; i++)
        thread.children += rows[i].depth == 0;
    struct buffer nodes = {0};
    size_t next_offset[MAX_DEPTH + 1] = {add_node(&nodes, 0, &thread, offset_bytes)};
    for (const struct row *row = rows; row < rows + count; row++) {
        store_big_endian((char *)must(nodes.failed ? NULL : nodes.data) + next_offset[row->depth],
                         nodes.length, offset_bytes);
        next_offset[row->depth] += offset_bytes;
        next_offset[row->depth + 1] = add_node(&nodes, row->function + 1, row, offset_bytes);
    }
    add_big_endian(body, 1, 4);
    add_string(body, SPAN("main"));
    add_big_endian(body, true, 1);
    add_big_endian(body, nodes.length, 4);
    buffer_add(body, buffer_span(&nodes));
    add_big_endian(body, NODE_BYTES, 4);
    add_big_endian(body, 0, 73);
    buffer_destroy(&nodes);
}

void generate_nps(FILE *out, struct workload *workload) {
    struct buffer body = {0}, packed = {0}, file = {0};
    add_big_endian(&body, 1, 4);
    add_big_endian(&body, 0, 16);
    add_big_endian(&body, true, 1);
    add_big_endian(&body, workload->function_count + 1, 4);
    for (uint32_t i = 0; i <= workload->function_count; i++) {
        const char *name = i ? workload_name(workload, i - 1) : "Thread.";
        add_string(&body, class_of(name));
        add_string(&body, span_of(method_of(name)));
        add_string(&body, SPAN(""));
    }
    size_t count = workload->size;
    struct row *rows = workload_tree(workload, &count);
    add_big_endian(&body, 1, 4);
    add_thread_of_nodes(&body, rows, count);
    add_deflated(&packed, &body, false);

    buffer_add_string(&file, "nBpRoFiLeR\1\1");
    add_big_endian(&file, 1, 4);
    add_big_endian(&file, packed.length, 4);
    add_big_endian(&file, body.length, 4);
    buffer_add(&file, buffer_span(&packed));
    add_big_endian(&file, 0, 4);
    write_and_destroy(out, &file);
    buffer_destroy(&body);
    buffer_destroy(&packed);
    free(rows);
}

// Java serialization. Its tags are the letters from p: null, reference, class, object, string, array, and
// w and x around a block of data.
struct objects {
    struct buffer bytes;
    struct dictionary handles; // of strings and classes
    uint32_t handle_count;
};

// Refers to what was written under that key before, or else gives it a handle and returns false.
static bool refer(struct objects *objects, struct span key) {
    enum { FIRST_HANDLE = 0x7e0000 };
    uint32_t handle = dictionary_value(&objects->handles, key);
    if (handle == NO_ITEM) {
        dictionary_add(&objects->handles, key, objects->handle_count++);
        return false;
    }
    buffer_add_byte(&objects->bytes, 'q');
    add_big_endian(&objects->bytes, FIRST_HANDLE + handle, 4);
    return true;
}

static void add_java_string(struct objects *objects, struct span text) {
    if (!refer(objects, text)) {
        buffer_add_byte(&objects->bytes, 't');
        add_string(&objects->bytes, text);
    }
}

// Starts an object or array of a class that has one field of that type, or none and a writeObject method.
static void start_object(struct objects *objects, const char *class_name, const char *field_type) {
    struct buffer *bytes = &objects->bytes;
    buffer_add_byte(bytes, class_name[0] == '[' ? 'u' : 's');
    if (!refer(objects, span_of(class_name))) {
        buffer_add_byte(bytes, 'r');
        add_string(bytes, span_of(class_name));
        add_big_endian(bytes, 0, 8);
        add_big_endian(bytes, field_type ? 2 : 3, 1);
        add_big_endian(bytes, field_type != NULL, 2);
        if (field_type) {
            buffer_add_byte(bytes, field_type[0]);
            add_string(bytes, field_type[0] == 'L' ? SPAN("contents") : SPAN("value"));
            if (field_type[0] == 'L')
                add_java_string(objects, span_of(field_type));
        }
        buffer_add_string(bytes, "xp");
    }
    objects->handle_count++;
}

static void start_block(struct buffer *bytes, size_t size) {
    buffer_add_byte(bytes, 'w');
    add_big_endian(bytes, size, 1);
}

static void start_map(struct objects *objects, size_t entries) {
    start_object(objects, "javax.management.openmbean.CompositeDataSupport", "Ljava/util/SortedMap;");
    start_object(objects, "java.util.TreeMap", NULL);
    start_block(&objects->bytes, 4);
    add_big_endian(&objects->bytes, entries, 4);
}

static void add_entry(struct objects *objects, const char *key, struct span text) {
    add_java_string(objects, span_of(key));
    add_java_string(objects, text);
}

static void add_number_entry(struct objects *objects, const char *key, uint64_t value, size_t size) {
    add_java_string(objects, span_of(key));
    start_object(objects, size == 8 ? "java.lang.Long" : "java.lang.Integer", size == 8 ? "J" : "I");
    add_big_endian(&objects->bytes, value, size);
}

static void add_frame_object(struct objects *objects, const char *name, uint32_t line) {
    start_map(objects, 7);
    add_entry(objects, "classLoaderName", SPAN("app"));
    add_entry(objects, "className", class_of(name));
    add_entry(objects, "fileName", SPAN("Source.java"));
    add_number_entry(objects, "lineNumber", line, 4);
    add_entry(objects, "methodName", span_of(method_of(name)));
    add_entry(objects, "moduleName", SPAN("shop"));
    add_entry(objects, "moduleVersion", SPAN("1.0"));
    buffer_add_byte(&objects->bytes, 'x');
}

static void add_thread_object(struct objects *objects, struct workload *workload, uint64_t id) {
    struct stack stack;
    workload_next_stack(workload, &stack);
    start_map(objects, 4);
    add_java_string(objects, SPAN("stackTrace"));
    start_object(objects, "[Ljavax.management.openmbean.CompositeData;", NULL);
    add_big_endian(&objects->bytes, stack.depth, 4);
    for (size_t i = stack.depth; i-- > 0;)
        add_frame_object(objects, workload_name(workload, stack.functions[i]), stack.functions[i] % 900 + 1);
    add_number_entry(objects, "threadId", id, 8);
    add_entry(objects, "threadName", SPAN("pool"));
    add_entry(objects, "threadState", SPAN("RUNNABLE"));
    buffer_add_byte(&objects->bytes, 'x');
}

void generate_npss(FILE *out, struct workload *workload) {
    struct objects objects = {0};
    add_big_endian(&objects.bytes, 0xaced0005, 4);
    for (uint64_t sample = 0; sample < 2 || objects.bytes.length < workload->size; sample++) {
        start_block(&objects.bytes, 16);
        add_big_endian(&objects.bytes, sample * SAMPLE_MS * 1000000, 8);
        add_big_endian(&objects.bytes, 0, 4);
        add_big_endian(&objects.bytes, THREADS, 4);
        for (uint64_t id = 1; id <= THREADS; id++)
            add_thread_object(&objects, workload, id);
    }
    struct buffer file = {0};
    buffer_add_string(&file, "NPSS\1");
    add_deflated(&file, &objects.bytes, true);
    write_and_destroy(out, &file);
    buffer_destroy(&objects.bytes);
    dictionary_destroy(&objects.handles);
}
