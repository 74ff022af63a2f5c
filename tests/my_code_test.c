// Telling the user's code from libraries: --hide-libraries, --own, --granularity and the palette.
#include "support.h"

// Each frame of the list, called from `mine`, must stay or go.
static void expect_verdicts(const char *frames, bool stay) {
    struct span rest = span_of(frames);
    for (struct span frame; span_next_line(&rest, &frame);) {
        struct buffer stack = {0};
        buffer_printf(&stack, "app;mine;%.*s 1\n", SPAN_ARG(frame));
        const char *text = keep(&stack);
        expect_folded(text, "--from folded --hide-libraries", stay ? text : "app;mine 1\n");
    }
}

Test(my_code, libraries_are_known_by_name) {
    expect_verdicts(
        "java.util.HashMap.get\njava/util/HashMap.get_[j]\nLjava/lang/String:::hashCode\n"
        "int java.lang.String.hashCode()\nio/netty/Channel:.write_[i]\nclojure.core$map$fn__5.invoke\n"
        "itable stub\nmalloc\n__memcmp_evex_movbe\nmemcmp@plt\noperator new(unsigned long)\n"
        "void std::sort<Money*>(Money*, Money*)\n_M_invoke<0>\n_ZNSt6vectorIiE5clearEv\n"
        "vfs_read_[k]\n[libc.so.6]\nlibc.so.1`foo\n/usr/lib/libfoo.so.1\n[unknown]\n0x7f00\n??\n"
        "runtime.mallocgc\nnet/http.(*conn).serve\nsync.Mutex.Lock\ngolang.org/x/net/http2.parse\n"
        "<alloc::vec::Vec<T> as core::ops::Drop>::drop\n<u64 as core::iter::Sum>::sum\ntokio::spawn\n"
        "dumps (json/__init__.py:231)\nf (/venv/lib/python3.12/site-packages/x/y.py:1)\n"
        "f (<frozen importlib._bootstrap>:1)\npy::f:/usr/lib/python3.12/re.py\nre.py:compile:3\n"
        "JS:~f node:fs:1:2\nJS:*f /app/node_modules/a/b.js:1:2\nBuiltins_ArraySort\n",
        false);
}

Test(my_code, what_only_looks_like_a_library_stays) {
    expect_verdicts(
        "com.acme.Shop.buy\nnet.acme.Shop.buy\nio/acme/Shop.buy_[j]\njavalike.Shop.buy\n"
        "com.sun.tools.javac.Main.compile\nread_config\nfree_list\nsort.part.0\ncore::Engine::run\n"
        "std::vector<int> load<int>(int)\nrun<std::string>\nIndex::find(std::string const&)\n"
        "__physics_MOD_step\n__init__\nlibmine.so`work\nmain.(*Server).Handle\n"
        "github.com/acme/shop.Buy\n<shop::Cart as core::fmt::Display>::fmt\n<u64 as shop::Price>::get\n"
        "read (app.py:3)\nf (shop/json.py:1)\nf (requests_shop.py:1)\nJS:*read /app/a.js:1:2\n"
        "[truncated]\n--\n",
        true);
}

Test(my_code, cost_falls_on_the_nearest_caller_and_a_stack_keeps_its_root) {
    expect_folded("_start;main;qsort;compare;strcmp 5\n_start;_dl_start 2\nclone3;start_thread;malloc 1\n",
                  "--hide-libraries", "_start 2\nclone3 1\nmain;compare 5\n");
}

Test(my_code, the_kernel_and_runtimes_are_known_by_their_callers) {
    expect_folded("app;save;write;do_syscall_64;ksys_write;ext4_write 5\napp;save;flush 2\n"
                  "app;Thread::call_run;PhaseIdealLoop::build 3\n"
                  "app;JavaMain;call_stub;Shop.main;my_helper 4\n",
                  "--hide-libraries", "app 3\napp;Shop.main;my_helper 4\napp;save 5\napp;save;flush 2\n");
}

#define SAMPLE(frames) "app 1 1.0: 1 cycles:\n" frames "\n"
#define PERF                                                                                                 \
    SAMPLE("\t1 inflate (/usr/lib/libzip5.so)\n\t2 std::copy<int> (/opt/app)\n\t3 load (/opt/libmine.so)\n"  \
           "\t4 main (/opt/app)\n")                                                                          \
    SAMPLE("\tffffffff81000000 idle ([kernel.kallsyms])\n")

Test(my_code, modules_tell_and_a_thread_is_a_root) {
    expect_folded(PERF, "--hide-libraries", "app 1\napp;main;load 1\n");
    expect_folded(PERF, "--hide-libraries --group-by none", "idle 1\nmain;load 1\n");
}

Test(my_code, a_program_that_is_a_library_itself_is_left) {
    expect_folded("java.lang.Thread.run;org.apache.kafka.Log.append;java.io.File.write 9\n",
                  "--hide-libraries", "org.apache.kafka.Log.append 9\n");
    expect_folded("node;main;node::Start;v8::Script::Run;scan;memcpy 9\n", "--hide-libraries",
                  "node;main;node::Start;v8::Script::Run;scan 9\n");
}

Test(my_code, own_replaces_the_guess) {
    expect_folded(PERF, "--hide-libraries --own libzip5", "app 1\napp;inflate 1\n");
    expect_folded("a;b (x/y.py:1);c;malloc 1\n", "--hide-libraries --own '^x/' --own '^malloc$'",
                  "b (x/y.py:1);malloc 1\n");
    struct result unmatched = run_on("a;malloc 1\n", "-f folded --hide-libraries --own nothing");
    expect_contains(unmatched.err, "--own 'nothing' matches no frame");
    cr_expect_str_eq(unmatched.out, "a 1\n");
    expect_failure(run("flamec --own '(' input"), 1, "--own");
}

Test(my_code, a_graph_keeps_the_verdicts) {
    write_file("input", SPAN("a;b;java.util.List.add 1\n"));
    cr_expect_str_eq(output_of(run("flamec --own '^b$' input | flamec --hide-libraries -f folded")), "b 1\n");
    cr_expect_str_eq(output_of(run("flamec --simple-names input | flamec --hide-libraries -f folded")),
                     "a;b 1\n");
    write_file("input", SPAN(PERF));
    cr_expect_str_eq(output_of(run("flamec --stacks-only input | flamec --hide-libraries -f folded")),
                     "app 1\napp;main;load 1\n");
}

Test(my_code, libraries_are_pale_and_the_legend_says_so) {
    struct result guessed = run_on("work;malloc 1\n", ""), owned = run("flamec --own . input");
    cr_expect_str_eq(rect_attribute(guessed, "work", "fill"), rect_attribute(owned, "work", "fill"));
    cr_expect_str_neq(rect_attribute(guessed, "malloc", "fill"), rect_attribute(owned, "malloc", "fill"));
    cr_expect_str_eq(xpath(guessed, "//s:g[@class='legend']/s:text[2]"), "pale: libraries");
    expect_lacks(output_of(run("flamec --own . --static input")), "libraries");
    cr_expect_str_eq(output_of(run("flamec --colors hot --static input")),
                     output_of(run("flamec --colors hot --static --own . input")));
}

Test(my_code, an_inlined_frame_is_in_its_callers_module) {
    const char *stacks = "app`main;std::sort_[i];libc`memcmp 1\ncom.acme.Shop.buy;java.util.List.add_[i] 2\n";
    expect_folded(stacks, "--granularity module", "app;libc 1\ncom.acme;java.util 2\n");
    expect_folded(stacks, "--granularity module --include app", "app;libc 1\n");
}

Test(my_code, modules_and_files_come_from_names) {
    const char *stacks =
        "com/acme/Shop$1.run_[j];com.acme.Cart.add;java.util.List.add;read_[k];vfs_read_[k] 1\n"
        "f (app.py:1);g (app.py:9);h (/v/site-packages/numpy/a.py:2) 2\n"
        "JS:*f /a/node_modules/@x/y/z.js:1:2;libc.so.1`read;[libz.so.1] 3\n"
        "main.main;net/http.(*conn).serve;void std::sort<int>(int);plain.cold 4\n";
    expect_folded(stacks, "--granularity module",
                  "@x/y;libc.so.1;libz.so.1 3\napp.py;numpy 2\ncom.acme;java.util;[kernel] 1\n"
                  "main;net/http;std;plain.cold 4\n");
    expect_folded(stacks, "--granularity file --exclude main",
                  "/a/node_modules/@x/y/z.js;libc.so.1;libz.so.1 3\napp.py;/v/site-packages/numpy/a.py 2\n"
                  "com.acme.Shop;com.acme.Cart;java.util.List;[kernel] 1\n");
    expect_folded(stacks, "--granularity module --hide-libraries --include 'acme|py'",
                  "app.py 2\ncom.acme 1\n");
}
