// --event off-cpu on the output of perf script.
#include "support.h"

#define OFF_CPU "--event off-cpu"

// Thread 7 sleeps for 2 us and is preempted for 10. Thread 8 waits for 5 us, and then until the end.
#define RECORDS                                                                                              \
    "a 7 1.000000: 1 context-switches:\n\t1 sleep (/a)\n\n"                                                  \
    "a 7 1.000001: PERF_RECORD_SWITCH OUT\n"                                                                 \
    "b 8 1.000001: 1 context-switches:\n\t1 lock (/a)\n\n"                                                   \
    "b 8 1.000001: PERF_RECORD_SWITCH_CPU_WIDE OUT  next pid/tid: 0/0\n"                                     \
    "a 7 1.000002: PERF_RECORD_SWITCH IN\n"                                                                  \
    "b 8 1.000006: PERF_RECORD_SWITCH_CPU_WIDE IN  prev pid/tid: 0/0\n"                                      \
    "a 7 1.000010: 1 context-switches:\n\t1 spin (/a)\n\n"                                                   \
    "a 7 1.000010: PERF_RECORD_SWITCH OUT preempt\n"                                                         \
    "b 8 1.000011: 1 context-switches:\n\t1 lock (/a)\n\n"                                                   \
    "a 7 1.000020: PERF_RECORD_SWITCH IN\n"

Test(off_cpu, from_switch_records) {
    expect_folded(RECORDS, OFF_CPU, "a;sleep 2000\nb;lock 5000\n");
    expect_folded(RECORDS, OFF_CPU " --start @1.000003", "b;lock 3000\n");
    expect_contains(run_on(RECORDS, "-f folded").err, "off-cpu");
}

Test(off_cpu, from_the_tracepoint_in_both_spellings) {
    expect_folded(
        "a 7 1.0: sched:sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=D ==> "
        "next_comm=swapper next_pid=0 next_prio=120\n\t1 read (/a)\n\n"
        "swapper 0 1.5: sched:sched_switch: swapper/0:0 [120] R ==> kworker/0:1:8 [120]\n\t1 idle (/a)\n\n"
        "kworker/0:1 8 2.0: sched:sched_switch: kworker/0:1:8 [120] R+ ==> a:7 [120]\n\t1 work (/a)\n\n"
        "a 7 3.0: sched:sched_switch: prev_comm=a prev_pid=7 prev_prio=120 prev_state=X ==> "
        "next_comm=kworker/0:1 next_pid=8 next_prio=120\n",
        OFF_CPU, "a;read 1000000000\n");
}

Test(off_cpu, switches_without_returns_are_refused) {
    expect_failure(run_on("a 7 1.0: sched:sched_switch: a:7 [120] S ==> b:8 [120]\nb 8 2.0: "
                          "sched:sched_switch: b:8 [120] S ==> a:7 [120]\n"
                          "b 8 3.0: sched:sched_switch: b:8 [120] S ==> swapper:0 [120]\n",
                          OFF_CPU),
                   1, "when threads came back");
    expect_failure(run_on("a 7 1.0: 5 cycles:\n", OFF_CPU), 1, "--switch-events");
}

Test(off_cpu, from_perfs_own_samples) {
    const char *text = "a 7 1.0: 5 cycles:\n\t1 f (/a)\n\n" RECORDS
                       "a 7 18446744069.414584: 900 offcpu-time:\n\t1 poll (/a)\n\n";
    expect_folded(text, OFF_CPU, "a;poll 900\n");
    expect_folded(text, "--event cycles --end 1", "a;f 5\n");
    cr_expect_str_eq(rect_attribute(run_on(text, OFF_CPU), "all (900 ns", "x"), "10");
    expect_folded("a 7 1.0: 5 cycles:\na 7 4.0: 2000000000 offcpu-time:\n", OFF_CPU " --end 2",
                  "a 1000000000\n");
}
