// callgrind and cProfile, and the paths that are inferred from them.
#include "support.h"

#include "base/number.h"

#define HEAD "events: Ir\n"
#define CALL(callee, cost) "cfn=" #callee "\ncalls=1 0\n0 " #cost "\n"
#define FUNCTION(name, cost) "fn=" #name "\n0 " #cost "\n"

// The weight of the folded stacks that hold the text.
static uint64_t weight_with(const char *folded, const char *part) {
    uint64_t total = 0, weight;
    for (struct span rest = span_of(folded), line; span_next_line(&rest, &line);) {
        cr_assert(integer_parse(span_take_last(&line, is_digit), &weight));
        total += span_has(line, part) ? weight : 0;
    }
    return total;
}

Test(call_graph, a_callee_is_shared_out_by_the_calls_costs) {
    const char *graph = HEAD FUNCTION(main, 1) CALL(a, 30) CALL(b, 10) FUNCTION(a, 0) CALL(shared, 30)
        FUNCTION(b, 0) CALL(shared, 10) FUNCTION(shared, 8) CALL(leaf, 32) FUNCTION(leaf, 32);
    expect_folded(graph, "",
                  "main 1\nmain;a;shared 6\nmain;a;shared;leaf 24\nmain;b;shared 2\nmain;b;shared;leaf 8\n");
    expect_contains(output_of(run_on(graph, "")), "Paths are inferred");
}

Test(call_graph, a_cycle_is_cut_at_the_call_that_returns) {
    expect_folded(HEAD FUNCTION(odd, 40) CALL(even, 70) CALL(odd, 9) FUNCTION(even, 60) CALL(odd, 90)
                      FUNCTION(main, 0) CALL(even, 100),
                  "", "main;even 60\nmain;even;odd 40\n");
    expect_folded(HEAD FUNCTION(b, 4) CALL(a, 3) FUNCTION(a, 6) CALL(b, 7), "", "a 6\na;b 4\n");
}

Test(call_graph, what_no_caller_accounts_for_is_a_root) {
    expect_folded(HEAD FUNCTION(main, 0) CALL(work, 10) FUNCTION(work, 100), "", "main;work 10\nwork 90\n");
}

Test(call_graph, diamonds_stay_bounded_and_keep_their_shares) {
    enum { LEVELS = 40 };
    struct buffer graph = {0};
    buffer_add_string(&graph, HEAD);
    for (int i = 0; i < LEVELS; i++) {
        buffer_printf(&graph, "fn=j%d\ncfn=l%d\ncalls=1 0\n0 750000000\ncfn=r%d\ncalls=1 0\n0 250000000\n", i,
                      i, i);
        buffer_printf(&graph, "fn=l%d\ncfn=j%d\ncalls=1 0\n0 750000000\n", i, i + 1);
        buffer_printf(&graph, "fn=r%d\ncfn=j%d\ncalls=1 0\n0 250000000\n", i, i + 1);
    }
    buffer_printf(&graph, "fn=j%d\n0 1000000000\n", LEVELS);
    const char *folded = output_of(run_on(keep(&graph), "-f folded"));
    cr_expect_eq(weight_with(folded, "j0;"), BILLION);
    uint64_t left = weight_with(folded, ";l0;");
    cr_expect(left > 720000000 && left < 780000000, "%.0f", (double)left);
}

Test(call_graph, self_costs_are_exact_in_any_graph) {
    enum { FUNCTIONS = 12, CALLS = 3 };
    for (uint64_t seed = 1, state = 1; seed <= 20; seed++) {
        struct buffer graph = {0};
        uint64_t costs[FUNCTIONS];
        buffer_add_string(&graph, HEAD);
        for (int i = 0; i < FUNCTIONS; i++) {
            costs[i] = 1 + random_below(&state, 1000);
            buffer_printf(&graph, "fn=%c\n0 %d\n", 'a' + i, (int)costs[i]);
            for (uint64_t call = random_below(&state, CALLS + 1); call > 0; call--) {
                int callee = 'a' + (int)random_below(&state, FUNCTIONS);
                buffer_printf(&graph, "cfn=%c\ncalls=1 0\n0 %d\n", callee,
                              (int)random_below(&state, 3) * 700);
            }
        }
        const char *folded = output_of(run_on(keep(&graph), "-f folded"));
        for (int i = 0; i < FUNCTIONS; i++)
            cr_expect_eq(weight_with(folded, (char[]){(char)('a' + i), ' ', '\0'}), costs[i]);
    }
}

Test(callgrind, a_recording_has_every_event_and_the_calls) {
    const char *path = "samples/call-graphs/callgrind.out";
    const char *folded = output_of(run("flamec -f folded %s", path));
    expect_contains(folded, "main;price;add 30013\n");
    expect_contains(folded, "main;depth;depth;add 2260\n");
    expect_contains(output_of(run("flamec -f folded --event Bc %s", path)), "main;price;add 3001\n");
    cr_expect_eq(weight_with(output_of(run("flamec -f folded --event calls %s", path)), "add "), 23);
    expect_contains(run("grep -v ^totals %s | flamec -f folded", path).err, "truncated");
}

Test(callgrind, positions_jumps_and_abbreviations) {
    expect_folded(
        "positions: instr line\nevents: Ir Dr\nfn=(1) main\n0x10 3 5\njfn=(2) add\njump=1 +4 *\n* *\n"
        "cfn=(2)\ncalls=1 0x20 9\n+2 -1 16 2\nfn=(2)\n0x20 9 0x10 2\n",
        "", "main 5\nmain;add 16\n");
}

Test(callgrind, namesakes_in_two_files_make_no_cycle) {
    expect_folded(HEAD "fl=a.c\n" FUNCTION(init, 1) "cfi=b.c\n" CALL(init, 2) "fl=b.c\n" FUNCTION(init, 2),
                  "", "init 1\ninit;init 2\n");
    // This writer does not say where the callee is.
    expect_folded(HEAD "fl=a.c\n" FUNCTION(main, 1) CALL(add, 2) "fl=b.c\n" FUNCTION(add, 2), "",
                  "main 1\nmain;add 2\n");
}

Test(callgrind, each_thread_is_a_graph) {
    expect_folded("thread: 1\n" HEAD "fn=(1) work\n0 5\nthread: 2\n" HEAD "fn=(1)\n0 7\n", "--threads",
                  "1;work 5\n2;work 7\n");
}

Test(callgrind, xdebug_times_become_nanoseconds) {
    expect_folded(
        "creator: xdebug 3.2.0\nevents: Time_(10ns) Memory_(bytes)\nfn={main}\n1 7 64\nsummary: 7 64\n", "",
        "{main} 70\n");
    const char *old = "creator: xdebug 2.9.8\nevents: Time Memory\nfn={main}\n1 7 -64\nsummary: 7\n";
    expect_folded(old, "", "{main} 7000\n");
    expect_contains(output_of(run_on(old, "")), "Negative costs");
}

Test(cprofile, a_recording_has_times_and_calls) {
    const char *path = "samples/call-graphs/cprofile.prof";
    const char *calls = output_of(run("flamec -f folded --event calls %s", path));
    expect_contains(calls, "<built-in method builtins.exec>;<module>;fib 1973\n");
    expect_contains(calls, ";<module>;price;add 1\n");
    cr_expect_eq(weight_with(output_of(run("flamec -f folded %s", path)), ""), 22154616);
    expect_failure(run("head -c 300 %s | flamec", path), 1, "truncated");
}

// Python 2 interns strings by `t` and `R`, and the module `profile` gives only counts for callers.
Test(cprofile, the_oldest_form) {
#define INT(byte) "i" byte "\0\0\0"
#define KEY(file, name) "(\3\0\0\0" file INT("\1") "s\1\0\0\0" name
#define OWN(self, total) "(\5\0\0\0" INT("\1") INT("\1") INT(self) INT(total)
    write_file("old", SPAN("{" KEY("t\1\0\0\0x", "m") OWN("\1", "\3") "{0" KEY("R\0\0\0\0", "n")
                               OWN("\2", "\2") "{" KEY("R\0\0\0\0", "m") INT("\1") "00"));
    cr_expect_str_eq(output_of(run("flamec -f folded old")), "m 1000000000\nm;n 2000000000\n");
}
