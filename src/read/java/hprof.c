// The text output of the hprof agent, which came with the JDK up to version 8:
//
//     JAVA PROFILE 1.0.1, created Sat Jan  2 07:06:41 2027
//     THREAD START (obj=5000018f, id = 200001, name="main", group="main")
//     TRACE 300413: (thread=200001)
//             demo.Shop.ledger(Shop.java:12)
//             demo.Shop.main(Shop.java:20)
//     CPU SAMPLES BEGIN (total = 217) Sat Jan  2 07:06:41 2027
//     rank   self  accum   count trace method
//        1 21.66% 21.66%      47 300413 demo.Shop.ledger
//     CPU SAMPLES END
//
// A preamble in prose has lines that start with the same words, so only whole shapes are matched.
// Percentages follow the JVM's locale. A file may hold several dumps: CPU tables start from zero in each and
// are added up, whereas each SITES table describes the whole heap, so only the last counts.
#include "base/id_map.h"
#include "read/gaps.h"
#include "read/java/java_frames.h"
#include "read/lines.h"

#define MAGIC "JAVA PROFILE 1.0."

// Percentages have two decimals, so a share of the whole has four.
enum { SHARE_DECIMALS = 4, WHOLE_SHARE = 10000 };

enum table {
    NO_TABLE,
    SAMPLES, // rank, self, accum, count, trace, method
    TIMES,   // the same, and the count is of calls
    SITES    // rank, self, accum, live bytes, live objects, bytes, objects, trace, class
};

struct site {
    uint32_t node;
    uint64_t weight;
};

// How much the tables say there is, and how much of that their rows list.
struct coverage {
    uint64_t total, listed;
};

struct hprof {
    struct reading *reading;
    bool wall, counts;
    struct java_frames frames;
    struct id_map thread_names, trace_nodes;
    bool traces_have_threads;

    bool in_preamble;
    const char *passed_over_until; // the line that ends the dump in hand, if that holds no profile
    bool awaits_table;             // traces have come since the last table

    bool in_trace;
    uint64_t trace;
    uint32_t trace_root;

    enum table table; // the one in hand
    enum table drawn;
    uint64_t table_total;
    struct coverage cpu, heap;
    struct site *sites;
    size_t site_count, site_capacity;
};

static bool take_integer(struct span *text, uint64_t *value) {
    span_take(text, is_space);
    return integer_parse(span_take(text, is_digit), value);
}

// Takes 21.66% or 21,66% as 2166.
static bool take_share(struct span *text, uint64_t *share) {
    uint64_t whole, hundredths;
    if (!take_integer(text, &whole) || !(span_skip(text, ".") || span_skip(text, ",")))
        return false;
    struct span digits = span_take(text, is_digit);
    if (digits.length != 2 || !integer_parse(digits, &hundredths))
        return false;
    *share = saturating_add(saturating_multiply(whole, 100), hundredths);
    return span_skip(text, "%");
}

// Ids start again in the output of another run that was appended.
static void set_id(struct hprof *hprof, struct id_map *map, uint64_t id, uint32_t value) {
    struct id_map_entry *entry = id_map_insert(map, id, value);
    if (entry)
        entry->value = value;
    else
        reading_fail(hprof->reading, OUT_OF_MEMORY);
}

// ---- Threads and traces

static bool read_thread(struct hprof *hprof, struct span line) {
    uint64_t id;
    span_cut(&line, ',');
    if (!span_skip(&line, " id =") || !take_integer(&line, &id) || !span_skip(&line, ", name=\""))
        return false;
    struct span name = span_head(line, span_find_last(line, "\", group=\""));
    set_id(hprof, &hprof->thread_names, id, reading_name(hprof->reading, name, KIND_UNKNOWN));
    return true;
}

static uint32_t thread_root(struct hprof *hprof, uint64_t id) {
    struct reading *reading = hprof->reading;
    const struct id_map_entry *known = id_map_find(&hprof->thread_names, id);
    uint32_t name =
        known ? (uint32_t)known->value : reading_name(reading, SPAN("[unknown thread]"), KIND_UNKNOWN);
    hprof->traces_have_threads = true;
    return tree_child(&reading->profile->tree, ROOT, name);
}

static void end_trace(struct hprof *hprof) {
    if (!hprof->in_trace)
        return;
    struct profile *profile = hprof->reading->profile;
    uint32_t node = tree_descend_leaf_first(&profile->tree, hprof->trace_root, &hprof->reading->frames);
    set_id(hprof, &hprof->trace_nodes, hprof->trace, profile_node_or_no_stack(profile, &profile->tree, node));
    hprof->reading->frames.count = 0;
    hprof->in_trace = false;
}

static bool start_trace(struct hprof *hprof, struct span line) {
    uint64_t trace, thread;
    if (!take_integer(&line, &trace) || !span_skip(&line, ":"))
        return false;
    end_trace(hprof);
    hprof->in_trace = hprof->awaits_table = true;
    hprof->trace = trace;
    bool has_thread = span_skip(&line, " (thread=") && take_integer(&line, &thread);
    hprof->trace_root = has_thread && hprof->reading->options->threads ? thread_root(hprof, thread) : ROOT;
    return true;
}

static bool read_frame(struct hprof *hprof, struct span line) {
    struct reading *reading = hprof->reading;
    struct span frame = span_trim(line);
    if (span_is(frame, "<empty>"))
        id_list_push(&reading->frames, reading_name(reading, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
    else if (java_is_frame(frame))
        id_list_push(&reading->frames, java_frame_name(&hprof->frames, reading, frame));
    else
        return false;
    return true;
}

// ---- Tables

struct row {
    uint64_t share, accumulated;
    uint64_t count; // of samples, calls or live objects
    uint64_t bytes;
    uint64_t trace;
    struct span name;
};

static bool parse_row(struct span line, enum table table, struct row *row) {
    uint64_t rank, all_bytes, all_objects;
    bool parsed =
        take_integer(&line, &rank) && take_share(&line, &row->share) &&
        take_share(&line, &row->accumulated) && (table != SITES || take_integer(&line, &row->bytes)) &&
        take_integer(&line, &row->count) &&
        (table != SITES || (take_integer(&line, &all_bytes) && take_integer(&line, &all_objects))) &&
        take_integer(&line, &row->trace);
    row->name = span_trim(line);
    return parsed && row->name.length;
}

static void add_site(struct hprof *hprof, uint32_t node, const struct row *row) {
    struct reading *reading = hprof->reading;
    if (!ARRAY_RESERVE(hprof->sites, hprof->site_capacity, hprof->site_count + 1)) {
        reading_fail(reading, OUT_OF_MEMORY);
        return;
    }
    node = tree_child(&reading->profile->tree, node, java_frame_name(&hprof->frames, reading, row->name));
    hprof->sites[hprof->site_count++] = (struct site){node, hprof->counts ? row->count : row->bytes};
    hprof->heap.listed = row->accumulated;
}

static void add_cpu_row(struct hprof *hprof, uint32_t node, const struct row *row) {
    uint64_t amount =
        hprof->table == TIMES ? saturating_multiply(hprof->table_total, row->share) : row->count;
    tree_add(&hprof->reading->profile->tree, node, hprof->counts ? row->count : amount, NULL);
    hprof->cpu.listed = saturating_add(hprof->cpu.listed, amount);
}

static void read_row(struct hprof *hprof, struct span line) {
    struct span text = span_trim(line);
    if (text.length == 0 || span_starts(text, "rank ") || span_starts(text, "percent "))
        return;
    struct row row;
    const struct id_map_entry *trace;
    if (span_is(text, "CPU SAMPLES END") || span_is(text, "CPU TIME (ms) END") || span_is(text, "SITES END"))
        hprof->table = NO_TABLE;
    else if (reading_line_is_cut(hprof->reading))
        reading_skip_line(hprof->reading, line, "the input ends in the middle of it");
    else if (!parse_row(text, hprof->table, &row))
        reading_skip_line(hprof->reading, line, "it is not a row of the table");
    else if (!(trace = id_map_find(&hprof->trace_nodes, row.trace)))
        reading_skip_line(hprof->reading, line, "its TRACE is not in the file");
    else
        (hprof->table == SITES ? add_site : add_cpu_row)(hprof, (uint32_t)trace->value, &row);
}

static bool start_cpu_table(struct hprof *hprof, enum table table, struct span total) {
    if (!take_integer(&total, &hprof->table_total))
        return false;
    if (hprof->drawn != NO_TABLE && hprof->drawn != table)
        reading_fail_at_line(hprof->reading, "CPU SAMPLES and CPU TIME tables cannot be added up");
    hprof->table = hprof->drawn = table;
    hprof->cpu.total = saturating_add(
        hprof->cpu.total, saturating_multiply(hprof->table_total, table == TIMES ? WHOLE_SHARE : 1));
    return true;
}

static void start_sites(struct hprof *hprof) {
    hprof->table = SITES;
    hprof->site_count = 0;
    hprof->heap = (struct coverage){.total = WHOLE_SHARE};
}

static bool start_other_dump(struct hprof *hprof, struct span line) {
    static const char *const dumps[][2] = {{"HEAP DUMP BEGIN", "HEAP DUMP END"},
                                           {"MONITOR DUMP BEGIN", "MONITOR DUMP END"},
                                           {"MONITOR TIME BEGIN", "MONITOR TIME END"}};
    for (size_t i = 0; i < COUNT_OF(dumps); i++)
        if (span_starts(line, dumps[i][0]))
            hprof->passed_over_until = dumps[i][1];
    return hprof->passed_over_until;
}

static bool start_table(struct hprof *hprof, struct span line) {
    if (span_skip(&line, "CPU SAMPLES BEGIN (total ="))
        return start_cpu_table(hprof, SAMPLES, line);
    if (span_skip(&line, "CPU TIME (ms) BEGIN (total ="))
        return start_cpu_table(hprof, TIMES, line);
    if (!span_starts(line, "SITES BEGIN ("))
        return start_other_dump(hprof, line);
    start_sites(hprof);
    return true;
}

// Returns whether the line starts a record.
static bool start_record(struct hprof *hprof, struct span line) {
    if (span_skip(&line, "TRACE "))
        return start_trace(hprof, line);
    if (span_skip(&line, "THREAD START ("))
        return read_thread(hprof, line);
    if (!start_table(hprof, line))
        return span_starts(line, "THREAD END (");
    end_trace(hprof);
    hprof->awaits_table = false;
    return true;
}

static void read_line(struct hprof *hprof, struct span line) {
    if (line.length == 0 || (hprof->in_trace && is_space(line.at[0]) && read_frame(hprof, line)))
        return;
    if (span_starts(line, MAGIC)) {
        hprof->in_preamble = true;
    } else if (hprof->passed_over_until) {
        if (span_is(line, hprof->passed_over_until))
            hprof->passed_over_until = NULL;
    } else if (start_record(hprof, line)) {
        hprof->in_preamble = false;
    } else if (hprof->table != NO_TABLE) {
        read_row(hprof, line);
    } else if (!hprof->in_preamble) {
        reading_skip_line(hprof->reading, line, "it belongs to no record");
    }
}

// ---- The result

static void note_unlisted(struct reading *reading, struct coverage coverage) {
    if (coverage.listed >= coverage.total)
        return;
    struct buffer *share = buffer_clear(&reading->scratch);
    buffer_add_percent(share, (double)coverage.listed, (double)coverage.total);
    reading_note(reading, "hprof lists only its heaviest stacks: %s of its total.", buffer_string(share));
}

static void set_measure(struct hprof *hprof) {
    struct profile *profile = hprof->reading->profile;
    if (hprof->drawn == SAMPLES)
        profile_measure(profile, "samples", 0, hprof->wall ? "all threads" : "running threads");
    else if (hprof->drawn == SITES)
        profile_measure(profile, hprof->counts ? "objects" : "bytes", 0, "live heap");
    else if (hprof->counts)
        profile_measure(profile, "calls", 0, "invocations");
    else
        profile_measure(profile, "ms", SHARE_DECIMALS, "method time");
}

// Only samples have events: for the other tables, --event has nothing to choose from.
static bool apply_event(struct hprof *hprof) {
    struct reading *reading = hprof->reading;
    if (hprof->drawn != SAMPLES)
        return !reading->options->event ||
               reading_fail(reading, "--event cannot apply: it needs cpu=samples, and this file has %s",
                            hprof->drawn == TIMES ? "cpu=times" : "only heap=sites");
    if (!reading_choose_cpu_or_wall(reading, &hprof->wall))
        return false;
    if (!hprof->wall)
        reading_drop_waits(reading);
    return true;
}

static bool finish(struct hprof *hprof) {
    struct reading *reading = hprof->reading;
    if (hprof->drawn == NO_TABLE && hprof->heap.total == 0)
        return reading_fail_empty(reading,
                                  "there is no table of CPU SAMPLES, CPU TIME or SITES. hprof writes one "
                                  "when the JVM exits, given cpu=samples, cpu=times or heap=sites");
    if (hprof->drawn == NO_TABLE) {
        hprof->drawn = SITES;
        for (size_t i = 0; i < hprof->site_count; i++)
            tree_add(&reading->profile->tree, hprof->sites[i].node, hprof->sites[i].weight, NULL);
    }
    if (!apply_event(hprof))
        return false;
    set_measure(hprof);
    note_unlisted(reading, hprof->drawn == SITES ? hprof->heap : hprof->cpu);
    if (hprof->table != NO_TABLE || hprof->passed_over_until)
        report_truncation(reading, "the last table has no end");
    else if (hprof->awaits_table)
        report_truncation(reading, "no table follows the last traces");
    if (reading->options->threads && !hprof->traces_have_threads)
        reading_warn(reading, "--threads has no effect: hprof ran without thread=y");
    warn_of_missing_details(reading, HONOURS_LINES, hprof->frames.found);
    reading_describe(reading, "traces", "%zu", hprof->trace_nodes.count);
    return true;
}

// Returns the byte after the version, or -1 if the input does not start with one.
static int byte_after_version(struct span head) {
    span_take(&head, is_space);
    return span_skip(&head, MAGIC) && span_take(&head, is_digit).length && head.length ? head.at[0] : -1;
}

static bool read_hprof(struct reading *reading) {
    if (byte_after_version(source_peek(reading->source, sizeof MAGIC + 1)) == '\0')
        return reading_fail(reading, "this is a binary heap dump, which holds no profile. Open it in a heap "
                                     "analyser; for a flame graph, run hprof with format=a");
    struct hprof hprof = {.reading = reading, .counts = reading->options->weight == FLAMEC_WEIGHT_COUNT};
    for (struct span line; reading_next_line(reading, &line);)
        read_line(&hprof, line);
    bool read = !reading->failed && finish(&hprof);
    java_frames_destroy(&hprof.frames);
    id_map_destroy(&hprof.thread_names);
    id_map_destroy(&hprof.trace_nodes);
    free(hprof.sites);
    return read;
}

static enum bid bid_hprof(struct span head) {
    int next = byte_after_version(head);
    return next == '\0' ? BID_CERTAIN : next == ',' || next == '\r' || next == '\n' ? BID_LIKELY : BID_NONE;
}

const struct reader hprof_reader = {
    .format = {"hprof", "the hprof agent's text: cpu=samples, cpu=times or heap=sites"},
    .bid = bid_hprof,
    .read = read_hprof,
    .honours = HONOURS_EVENT | HONOURS_WEIGHT_COUNT | HONOURS_THREADS | HONOURS_LINES,
};
