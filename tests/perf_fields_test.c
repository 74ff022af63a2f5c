// One made-up recording, printed as perf 6.1 prints it under every choice of fields. Each must give the
// stacks of the recording.
#include "support.h"

#include <inttypes.h>

enum {
    COMM = 1 << 0,
    PID = 1 << 1,
    TID = 1 << 2,
    CPU = 1 << 3,
    TIME = 1 << 4,
    PERIOD = 1 << 5,
    EVENT = 1 << 6,
    ADDR = 1 << 7,
    DSO = 1 << 8,
    CHAINS = 1 << 9,
    ALL_CHOICES = 1 << 10
};

struct printed_sample {
    const char *comm, *root;
    int tid;
    uint64_t period;
    const char *leaf;
};

// The names look like other fields: an id, an address or an event. The leaves are in sorted order, and so
// are the roots.
static const struct printed_sample samples[] = {
    {"2024", "2024", 7, 1, "add"},
    {"dd", "dd", 4250, 3000000, "bad"},
    {"tmux: server", "tmux:_server", 28927, 12345678901, "face"},
    {"worker 12", "worker_12", 3141592, 70000, "operator new"},
};

static void print_header(struct buffer *out, const struct printed_sample *sample, unsigned fields) {
    if (fields & COMM)
        buffer_printf(out, "%*s ", fields & CHAINS ? 0 : 16, sample->comm);
    if ((fields & PID) && (fields & TID))
        buffer_printf(out, "%5d/%-5d ", 7, sample->tid);
    else if (fields & (PID | TID))
        buffer_printf(out, "%5d ", fields & TID ? sample->tid : 7);
    if (fields & CPU)
        buffer_add_string(out, "[001] ");
    if (fields & TIME)
        buffer_add_string(out, "  612.852822: ");
    if (fields & PERIOD)
        buffer_printf(out, "%10" PRIu64 " ", sample->period);
    if (fields & EVENT)
        buffer_add_string(out, "cpu-clock:ppp: ");
    if (fields & ADDR)
        buffer_printf(out, "%16x", sample->period == 1 ? 0 : 0x7ffe10);
}

static void print_sample(struct buffer *out, const struct printed_sample *sample, unsigned fields,
                         const char *margin) {
    const char *module = fields & DSO ? " (/opt/shop)" : "";
    buffer_add_string(out, margin);
    print_header(out, sample, fields);
    if (fields & CHAINS)
        buffer_printf(out, "\n%s\t%16x %s%s\n%s\t%16x main%s\n\n", margin, 0x1190, sample->leaf, module,
                      margin, 0x11f0, module);
    else
        buffer_printf(out, " %16x %s%s\n", 0x401136, sample->leaf, module);
}

static void add_expected(struct buffer *out, const struct printed_sample *sample, unsigned fields) {
    if (fields & COMM)
        buffer_printf(out, "%s;", sample->root);
    buffer_printf(out, "%s%s %" PRIu64 "\n", fields & CHAINS ? "main;" : "", sample->leaf,
                  fields & PERIOD ? sample->period : 1);
}

static void expect_stacks(unsigned fields, const char *margin, size_t first_sample) {
    struct buffer input = {0}, expected = {0};
    for (size_t i = first_sample; i < COUNT_OF(samples); i++) {
        print_sample(&input, &samples[i], fields, margin);
        add_expected(&expected, &samples[i], fields);
    }
    const char *text = keep(&input);
    struct result result = run_on(text, "-f folded");
    cr_expect_str_eq(result.out, keep(&expected), "%s gave\n%s", text, result.out);
    cr_expect_str_empty(result.err, "%s gave\n%s", text, result.err);
}

Test(perf_fields, every_subset_agrees) {
    // The module changes nothing in a header, so it takes turns.
    for (unsigned fields = 0; fields < ALL_CHOICES; fields++)
        if (!(fields & DSO) == !(__builtin_popcount(fields & ~DSO) % 2))
            expect_stacks(fields, "", 0);
}

Test(perf_fields, an_indented_copy_agrees) {
    static const unsigned choices[] = {0,   COMM,          PERIOD,
                                       TID, COMM | PERIOD, COMM | TID | TIME | PERIOD | EVENT | DSO};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        expect_stacks(choices[i] | CHAINS, "        ", 0);
        expect_stacks(choices[i] | CHAINS, "\t", 0);
    }
}

Test(perf_fields, a_number_that_ends_every_name_is_no_id) {
    static const unsigned choices[] = {COMM, COMM | TIME, COMM | PERIOD, COMM | EVENT, COMM | TIME | PERIOD};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        expect_stacks(choices[i], "", COUNT_OF(samples) - 1);
        expect_stacks(choices[i] | CHAINS, "", COUNT_OF(samples) - 1);
    }
}

Test(perf_fields, lost_padding_is_said_to_be_ambiguous) {
    expect_contains(run_on("shop 2004008 cycles:\n 1190 add\n", "").err, "not a period");
    expect_folded("shop 4250 2004008 cycles:\n 1190 add\n", "", "shop;add 2004008\n");
}

Test(perf_fields, a_data_address_and_its_symbol_are_passed_over_without_padding) {
    expect_folded("shop 7 1.5: 3 page-faults: 7fe13cfae110 _rtld_global ffffffff8187cfb8 elf_load\n", "",
                  "shop;elf_load 3\n");
    expect_folded("shop 7 1.5: 3 page-faults: 7ffdbd34d359 [unknown] ([stack]) 401136 add (/app)\n", "",
                  "shop;add 3\n");
    expect_folded("shop 7 1.5: 3 cycles: 401136 vtable added thunk (/app)\n", "",
                  "shop;vtable added thunk 3\n");
}

Test(perf_fields, a_header_that_starts_with_an_id_is_no_frame_without_padding) {
    expect_folded("28927 [000]\n11c7 add\n891f5 main\n\n28927 [001]\n11c7 add\n891f5 main\n\n", "",
                  "main;add 2\n");
    expect_folded("28927 cycles: 0\n11c7 add\n891f5 main\n\n28927 cycles: 0\n11c7 add\n891f5 main\n\n", "",
                  "main;add 2\n");
}

Test(perf_fields, a_stripped_first_column_is_said_to_be_ambiguous) {
    expect_contains(
        run_on("1 page-faults:     7fe13cf94b70 _start\n31 page-faults:     7fe13cf957ad _dl_start\n", "")
            .err,
        "without perf's padding");
    expect_contains(run_on("0     55e6ae45f19c add\n0     55e6ae45f19c add\n", "").err,
                    "without perf's padding");
}
