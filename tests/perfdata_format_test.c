// The forms that perf.data takes, its events and its tasks.
#include "perfdata_builder.h"

#include <zstd.h>

enum { FINISHED_ROUND = 68, AUXTRACE_INFO = 70, COMPRESSED_ALIGNED = 83 };

#define IN_SERVE_CHAIN WORDS(USER_PART, IN_SERVE, BACK_IN_START)

static void expect_output(struct result result, const char *expected) {
    cr_expect_str_eq(output_of(result), expected);
}

// The answers are those of `perf script`.
Test(perfdata, reads_what_perf_recorded) {
    expect_output(run("flamec -f folded samples/perf-data/fp.data"),
                  "shop;_start;serve;shop::checkout;shop::checkout;shop::Cart::add 5000000\n"
                  "shop;_start;tax 4000000\n");
    expect_output(
        run("flamec -f folded samples/perf-data/dwarf-zstd.data"),
        "shop;_start;serve;shop::checkout;shop::checkout;shop::checkout;shop::Cart::add;shop::weigh 6000000\n"
        "shop;_start;serve;tax 3000000\n");
    expect_output(run("cat samples/perf-data/pipe.data | flamec -f folded"),
                  "shop;_start;serve;shop::checkout;shop::checkout;shop::Cart::add 6000000\n"
                  "shop;_start;tax 3000000\n");
}

Test(perfdata, orders_records_by_time_across_a_round) {
    struct built built = shop_recording();
    built.time = 3000;
    add_sample(&built, 5, IN_SERVE_CHAIN);
    add_record(&built, FINISHED_ROUND, 0, SPAN(""));
    built.time = 1500;
    add_sample(&built, 2, IN_SERVE_CHAIN);
    built.time = 2000;
    add_comm(&built, "new name", 0);
    add_record(&built, FINISHED_ROUND, 0, SPAN(""));
    expect_output(run_recording(&built, ""), "app;_start;serve 2\nnew_name;_start;serve 5\n");
}

Test(perfdata, a_child_keeps_its_parents_code_until_it_runs_its_own) {
    struct built built = shop_recording();
    built.pid = built.tid = 8;
    add_fork(&built, 7);
    add_sample(&built, 1, IN_SERVE_CHAIN);
    add_comm(&built, "next", PERF_RECORD_MISC_COMM_EXEC);
    add_sample(&built, 2, WORDS(KERNEL_PART, USER_PART, IN_SERVE));
    add_sample(&built, 4, WORDS(USER_PART, IN_SERVE));
    built.pid = built.tid = 7;
    add_sample(&built, 8, IN_SERVE_CHAIN);
    expect_output(run_recording(&built, "--pid"),
                  "app-7;_start;serve 8\napp-8;_start;serve 1\nnext-8;[unknown] 4\nnext-8;serve 2\n");
}

Test(perfdata, a_mapping_replaces_only_what_it_covers) {
    struct built built = shop_recording();
    add_sample(&built, 1, WORDS(USER_PART, IN_CHECKOUT, BACK_IN_SERVE, BACK_IN_START));
    add_mapping(&built, SHOP + 0x1060, 0x40, 0, "[other]", 0);
    add_sample(&built, 2, WORDS(USER_PART, IN_CHECKOUT, BACK_IN_SERVE, BACK_IN_START));
    expect_output(run_recording(&built, ""),
                  "app;_start;serve;[[other]] 2\napp;_start;serve;shop::checkout 1\n");
}

static struct built hybrid_recording(void) {
    struct built built = {.pid = 7, .tid = 7, .time = 1000};
    add_perf_event(&built, "page-faults", (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = 2});
    add_perf_event(&built, "cpu_atom/cycles/P", (struct perf_event_attr){.config = UINT64_C(10) << 32});
    add_perf_event(&built, "cpu_core/cycles/P", (struct perf_event_attr){.config = UINT64_C(4) << 32});
    map_shop(&built, BINARIES "/shop");
    for (built.event = 0; built.event < built.event_count; built.event++)
        add_sample(&built, 1 << built.event, IN_SERVE_CHAIN);
    return built;
}

Test(perfdata, each_event_is_a_metric_and_both_kinds_of_core_are_one) {
    struct built built = hybrid_recording();
    struct result main_event = run_recording(&built, "");
    cr_expect_str_eq(main_event.out, ":7;_start;serve 6\n");
    expect_contains(main_event.err, "page-faults");
    expect_output(run("flamec -f folded --event page-faults perf.data"), ":7;_start;serve 1\n");
}

Test(perfdata, a_leader_samples_for_its_group) {
    struct built built = {.pid = 7, .tid = 7, .time = 1000};
    struct perf_event_attr group = {.sample_type = PERF_SAMPLE_READ,
                                    .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID};
    add_perf_event(&built, "cycles", group);
    add_perf_event(&built, "instructions", group);
    map_shop(&built, BINARIES "/shop");
    add_sample_with(&built, 1, WORDS(USER_PART, IN_SERVE), WORDS(2, 100, 1, 30, 2));
    add_sample_with(&built, 1, WORDS(USER_PART, IN_CHECKOUT), WORDS(2, 250, 1, 37, 2));
    expect_output(run_recording(&built, "--event instructions"), ":7;serve 30\n:7;shop::checkout 7\n");
    expect_output(run("flamec -f folded --event cycles perf.data"), ":7;serve 100\n:7;shop::checkout 150\n");
}

Test(perfdata, a_record_may_lie_across_two_compressed_ones) {
    struct built built = shop_recording();
    for (int i = 0; i < 20000; i++)
        add_sample(&built, 1, IN_SERVE_CHAIN);
    struct buffer plain = built.records;
    built.records = (struct buffer){0};
    enum { PIECE = 300001 };
    static uint64_t packed[8000];
    for (struct span rest = buffer_span(&plain); rest.length; rest = span_from(rest, PIECE)) {
        packed[0] = ZSTD_compress(packed + 1, sizeof packed - 8, rest.at, span_head(rest, PIECE).length, 1);
        cr_assert_not(ZSTD_isError(packed[0]));
        add_record(&built, COMPRESSED_ALIGNED, 0, (struct span){(char *)packed, 8 + (packed[0] + 7) / 8 * 8});
    }
    buffer_destroy(&plain);
    expect_output(run_recording(&built, ""), "app;_start;serve 20000\n");
}

Test(perfdata, merges_the_files_of_a_folder_by_time) {
    struct built built = shop_recording();
    built.is_folder = true;
    run("mkdir recording");
    write_recording(&built, "recording/data");
    expect_failure(run("flamec recording"), 1, "data.0");
    add_sample(&built, 1, IN_SERVE_CHAIN);
    built.time = 3000;
    add_sample(&built, 2, IN_SERVE_CHAIN);
    write_file("recording/data.0", buffer_span(&built.records));
    built.time = 2000;
    buffer_clear(&built.records);
    add_comm(&built, "later", 0);
    write_file("recording/data.2", buffer_span(&built.records));
    buffer_destroy(&built.records);
    expect_output(run("flamec -f folded recording"), "app;_start;serve 1\nlater;_start;serve 2\n");
}

Test(perfdata, draws_what_a_killed_recorder_left) {
    struct built built = shop_recording();
    for (int i = 0; i < 3; i++)
        add_sample(&built, 1, IN_SERVE_CHAIN);
    size_t size = 104 + 8 + sizeof *built.attributes + 16 + built.records.length - 10;
    write_recording(&built, "whole");
    // The size of the records is still 0.
    struct result result =
        run("{ head -c 48 whole; head -c 8 /dev/zero; tail -c +57 whole; } | head -c %zu >perf.data;"
            "flamec -f folded --event cpu-clock perf.data",
            size);
    cr_expect_str_eq(result.out, "app;_start;serve 2\n");
    expect_contains(result.err, "did not finish");
    expect_contains(run("flamec perf.data").out, "perf.data is incomplete");
}

Test(perfdata, counts_a_loss_once) {
    struct built built = shop_recording();
    add_sample(&built, 1, IN_SERVE_CHAIN);
    add_record(&built, PERF_RECORD_LOST, 0, WORDS(1, 4321));
    add_record(&built, PERF_RECORD_LOST_SAMPLES, 0, WORDS(4321));
    expect_contains(run_recording(&built, "").err, "lost 4321 ");
    expect_contains(run("flamec perf.data").out, "4,321");
}

Test(perfdata, reports_records_that_it_cannot_use) {
    struct built built = hybrid_recording();
    built.event = 0;
    add_record(&built, PERF_RECORD_SAMPLE, 0, WORDS(1, 0, 2000, 1, 99));
    add_record(&built, PERF_RECORD_SAMPLE, 0, WORDS(77, 0, 2000, 1, 0));
    add_record(&built, 50, 0, SPAN(""));
    buffer_add(&built.records, WORDS(0, 0));
    struct result result = run_recording(&built, "");
    cr_expect_str_eq(result.out, ":7;_start;serve 6\n");
    expect_contains(result.err, "skipped 1 record with damage");
    expect_contains(result.err, "skipped 1 record of no known event");
    expect_contains(result.err, "skipped 1 record of an unknown type");
    expect_contains(result.err, "what follows it cannot be read");
}

Test(perfdata, refuses_with_the_command_that_works) {
    struct built built = shop_recording();
    add_record(&built, AUXTRACE_INFO, 0, WORDS(1));
    expect_failure(run_recording(&built, ""), 1, "perf script -i perf.data --itrace=");
    expect_failure(run_on("2ELIFREP", ""), 1,
                   "another byte order, or from perf before 3.4; run: perf script -i input |");
    expect_failure(run_on("PERFILE2 and no more", ""), 1, "header of this perf.data is damaged");
    built = shop_recording();
    expect_failure(run_recording(&built, ""), 2, "no samples");
}

// ---- Off-CPU time

Test(perfdata, pairs_a_switch_with_the_return) {
    enum { PREEMPTED = 1 << 14 };
    struct built built = shop_recording();
    add_perf_event(&built, "context-switches",
                   (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = 3});
    built.event = 1;
    for (int preempted = 0; preempted <= PREEMPTED; preempted += PREEMPTED) {
        add_sample(&built, 1, IN_SERVE_CHAIN);
        add_record(&built, PERF_RECORD_SWITCH, (uint16_t)(PERF_RECORD_MISC_SWITCH_OUT | preempted), SPAN(""));
        built.time += 499;
        add_record(&built, PERF_RECORD_SWITCH, 0, SPAN(""));
    }
    expect_output(run_recording(&built, "--event off-cpu"), "app;_start;serve 500\n");
}

static void add_scheduling(struct built *built, uint32_t leaving, uint32_t state, uint32_t coming) {
    const uint32_t data[] = {12, leaving, state, coming};
    built->tid = leaving;
    add_sample_with(built, 1, IN_SERVE_CHAIN, (struct span){(const char *)data, sizeof data});
    built->time += 99;
}

Test(perfdata, finds_the_fields_of_sched_switch_by_their_format) {
    struct built built = shop_recording();
    built.tracing_data =
        "name: sched_switch\n\tfield:pid_t prev_pid;\toffset:0;\n\tfield:long prev_state;\toffset:4;\n"
        "\tfield:pid_t next_pid;\toffset:8;\n";
    add_perf_event(&built, "sched:sched_switch",
                   (struct perf_event_attr){.type = PERF_TYPE_TRACEPOINT, .sample_type = PERF_SAMPLE_RAW});
    built.event = 1;
    add_scheduling(&built, 7, 1, 8);
    add_scheduling(&built, 8, 0, 9);
    add_scheduling(&built, 9, 0x100, 7);
    add_scheduling(&built, 7, 0, 8);
    expect_output(run_recording(&built, "--event off-cpu"), "app;_start;serve 200\n");
}

Test(perfdata, reads_both_forms_of_off_cpu_samples) {
    struct built built = shop_recording();
    add_perf_event(&built, "offcpu-time", (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = 10});
    add_perf_event(
        &built, "offcpu-time",
        (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = 10, .sample_type = PERF_SAMPLE_RAW});
    struct buffer data = {0};
    buffer_add(&data, (struct span){(const char *)(uint32_t[]){52, 7, 7}, 12});
    buffer_add(&data, WORDS(30, 2, USER_PART, IN_CHECKOUT, 0));
    buffer_add(&data, SPAN("\0\0\0\0"));
    built.event = 2;
    built.pid = built.tid = 99;
    add_sample_with(&built, 1, SPAN(""), buffer_span(&data));
    buffer_destroy(&data);
    built.event = 1;
    built.pid = built.tid = 7;
    built.time = UINT64_MAX << 32;
    add_sample(&built, 400, IN_SERVE_CHAIN);
    expect_output(run_recording(&built, "--event off-cpu"), "app;_start;serve 400\napp;shop::checkout 30\n");
}

Test(perfdata_threads, give_the_same_graph_as_one) {
    struct built built = shop_recording();
    for (uint32_t i = 0; i < 100000; i++) {
        built.tid = 7 + i / 30000;
        add_sample(&built, 1 + i % 3,
                   WORDS(USER_PART, SHOP + 0x1000 + i / 450, BACK_IN_SERVE, BACK_IN_START));
        if (i % 1000 == 0)
            add_record(&built, FINISHED_ROUND, 0, SPAN(""));
    }
    write_recording(&built, "perf.data");
    cr_expect_str_eq(output_of(run("flamec -q -j 3 --inline --flamechart -f folded perf.data | cksum")),
                     output_of(run("flamec -q -j 1 --inline --flamechart -f folded perf.data | cksum")));
    expect_output(run("flamec -q -j 3 -f folded --group-by none --granularity module perf.data"),
                  "shop 199999\n");
}
