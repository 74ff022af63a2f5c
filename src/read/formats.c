#include "read/formats.h"

// Among equal bids the earlier row wins.
// clang-format off
#define READERS(ROW) \
    ROW(folded_reader) \
    ROW(diff_reader) \
    ROW(perf_reader) \
    ROW(perfdata_reader) \
    ROW(jfr_reader) \
    ROW(cprofile_reader) \
    ROW(async_html_reader) \
    ROW(flamegraph_reader) \
    ROW(visualvm_reader) \
    ROW(nps_reader) \
    ROW(npss_reader) \
    ROW(hprof_reader) \
    ROW(jstack_reader) \
    ROW(pprof_reader) \
    ROW(trace_reader) \
    ROW(speedscope_reader) \
    ROW(heapprofile_reader) \
    ROW(cpuprofile_reader) \
    ROW(firefox_reader) \
    ROW(json_dump_reader) \
    ROW(d3_reader) \
    ROW(stap_reader) \
    ROW(bcc_reader) \
    ROW(dtrace_reader) \
    ROW(bpftrace_reader) \
    ROW(gdb_reader) \
    ROW(sample_reader) \
    ROW(instruments_reader) \
    ROW(vtune_reader) \
    ROW(ljp_reader) \
    ROW(xctrace_reader) \
    ROW(eu_stack_reader) \
    ROW(lldb_reader) \
    ROW(goroutines_reader) \
    ROW(pprof_text_reader) \
    ROW(callgrind_reader) \
    ROW(async_text_reader) \
    ROW(svg_reader)
// clang-format on

#define DECLARE(name) extern const struct reader name;
#define ADDRESS(name) &(name),

READERS(DECLARE)
static const struct reader *const readers[] = {READERS(ADDRESS)};

// A program's own output may come before a thread dump, so the head grows while nobody bids.
enum { FIRST_HEAD_BYTES = 8 << 10, LAST_HEAD_BYTES = 4 << 20, HEAD_GROWTH = 8 };

const struct reader *reader_at(size_t index) {
    return index < COUNT_OF(readers) ? readers[index] : NULL;
}

const struct reader *reader_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (strcmp(readers[i]->format.name, name) == 0)
            return readers[i];
    return NULL;
}

static const struct reader *highest_bidder(struct span head) {
    const struct reader *winner = NULL;
    enum bid highest = BID_NONE;
    for (size_t i = 0; i < COUNT_OF(readers) && highest != BID_CERTAIN; i++) {
        enum bid bid = readers[i]->bid ? readers[i]->bid(head) : BID_NONE;
        if (bid > highest) {
            highest = bid;
            winner = readers[i];
        }
    }
    return winner;
}

const struct reader *reader_detect(struct source *source) {
    for (size_t size = FIRST_HEAD_BYTES;; size *= HEAD_GROWTH) {
        struct span head = source_peek(source, size);
        const struct reader *winner = highest_bidder(head);
        if (winner || head.length < size || size >= LAST_HEAD_BYTES)
            return winner;
    }
}

const struct reader *reader_detect_in(struct span text) {
    return highest_bidder(span_head(text, FIRST_HEAD_BYTES));
}

void reader_list(struct buffer *out) {
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", readers[i]->format.name);
}
