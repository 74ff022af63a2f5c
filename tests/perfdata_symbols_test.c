// Where the names in a perf.data's graph come from, and where they must not.
#include "perfdata_builder.h"

#include <sys/stat.h>
#include <unistd.h>

#define NAMED "app;_start;serve 1\n"
#define NAMELESS "app;[shop];[shop] 1\n"

// An absolute path in the scratch folder.
static const char *here(const char *name) {
    char folder[4096];
    enter_scratch_folder();
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", getcwd(folder, sizeof folder), name);
    return keep(&path);
}

// Runs flamec without the build-id cache that the tests otherwise have.
static struct result run_uncached(const char *arguments) {
    return run("PERF_BUILDID_DIR=none HOME=. flamec -f folded %s perf.data", arguments);
}

static void record_shop_at(const char *path, uint64_t leaf) {
    struct built built = shop_recording();
    map_shop(&built, path);
    add_sample(&built, 1, WORDS(USER_PART, leaf, BACK_IN_START));
    write_recording(&built, "perf.data");
}

static void expect_warning(struct result result, const char *output, const char *words) {
    cr_expect_str_eq(result.out, output);
    expect_contains(result.err, words);
}

Test(perfdata_symbols, never_come_from_another_build) {
    record_shop_at(here("shop"), IN_SERVE);
    expect_warning(run_uncached(""), NAMELESS, "shop (in 100.00% of samples): the file is missing");
    run("cp " BINARIES "/libtax.so shop");
    expect_warning(run_uncached(""), NAMELESS, "build id differs");
    expect_warning(run_uncached("--symfs ."), NAMELESS, "build id differs");
    expect_contains(run("PERF_BUILDID_DIR=none HOME=. flamec perf.data").out, "No symbols for shop");
    cr_expect_str_eq(output_of(run("flamec -f folded perf.data")), NAMED, "the cache has the right one");
}

Test(perfdata_symbols, are_found_under_symfs) {
    record_shop_at("/opt/app/shop", IN_SERVE);
    run("mkdir -p root/opt/app flat && cp " BINARIES "/shop root/opt/app && cp " BINARIES "/shop flat");
    cr_expect_str_eq(output_of(run_uncached("--symfs root")), NAMED);
    cr_expect_str_eq(output_of(run_uncached("--symfs flat")), NAMED);
    record_shop_at(BINARIES "/shop", IN_SERVE);
    cr_expect_str_eq(output_of(run_uncached("--symfs empty")), NAMED);
}

Test(perfdata_symbols, without_a_build_id_need_the_file_that_ran) {
    run("cp " BINARIES "/shop shop && touch -t 202001010000 shop");
    struct stat status;
    cr_assert(stat("shop", &status) == 0);
    struct built built = shop_recording();
    add_mapping(&built, SHOP + 0x1000, 0x1000, 0x1000, here("shop"), status.st_ino);
    add_sample(&built, 1, WORDS(USER_PART, IN_SERVE, BACK_IN_START));
    cr_expect_str_eq(output_of(run_recording(&built, "")), NAMED);
    run("touch -t 201901010000 perf.data");
    expect_warning(run_uncached(""), NAMELESS, "has been replaced");
    run("touch perf.data && cp -p shop new && mv new shop");
    expect_warning(run_uncached(""), NAMELESS, "has been replaced");
    cr_expect_str_eq(output_of(run_uncached("--symfs /")), NAMED);
}

Test(perfdata_symbols, one_build_id_does_not_serve_two_files_of_one_path) {
    struct built built = shop_recording();
    add_build_id(&built, here("shop"), SHOP_ID);
    for (uint64_t inode = 1; inode <= 2; inode++) {
        add_mapping(&built, SHOP + 0x1000, 0x1000, 0x1000, here("shop"), inode);
        add_sample(&built, 1, WORDS(USER_PART, IN_SERVE));
    }
    cr_expect_str_eq(run_recording(&built, "").out, "app;[shop] 2\n");
}

Test(perfdata_symbols, come_from_separate_debug_files) {
    record_shop_at("/shop", IN_WEIGH);
    run("cp " BINARIES "/shop-stripped shop");
    expect_warning(run_uncached("--symfs ."), NAMELESS, "the file is stripped");
    run("cp " BINARIES "/libtax.so shop.debug");
    cr_expect_str_eq(run_uncached("--symfs .").out, NAMELESS);
    run("cp " BINARIES "/shop.debug .");
    cr_expect_str_eq(output_of(run_uncached("--symfs . --inline")),
                     "app;_start;shop::Cart::add;shop::weigh 1\n");
    run("mkdir -p usr/lib/debug/.build-id/eb && mv shop.debug "
        "usr/lib/debug/.build-id/eb/4dfdcb8098145d0193223d39b335388924c6ab.debug");
    cr_expect_str_eq(output_of(run_uncached("--symfs .")), "app;_start;shop::Cart::add 1\n");
}

Test(perfdata_symbols, come_from_the_small_table_that_fedora_leaves) {
    record_shop_at("/shop", IN_SERVE);
    run("cp " BINARIES "/shop-mini shop");
    cr_expect_str_eq(output_of(run_uncached("--symfs .")), NAMED);
}

Test(perfdata_symbols, name_stubs) {
    record_shop_at(BINARIES "/shop", IN_STUB);
    cr_expect_str_eq(output_of(run_uncached("")), "app;_start;tax@plt 1\n");
}

Test(perfdata_symbols, give_lines_and_files_when_asked) {
    record_shop_at(BINARIES "/shop", IN_WEIGH);
    cr_expect_str_eq(output_of(run_uncached("--lines --inline")),
                     "app;_start;shop::Cart::add:28;shop::weigh:23 1\n");
    cr_expect_str_eq(output_of(run_uncached("--lines")), "app;_start;shop::Cart::add:28 1\n");
    expect_contains(output_of(run_uncached("--granularity file")), "shop.cpp 1\n");
    expect_contains(output_of(run_uncached("--signatures")), ";shop::Cart::add(int) 1\n");
    expect_contains(output_of(run_uncached("--no-demangle")), ";_ZN4shop4Cart3addEi.isra.0 1\n");
}

Test(perfdata_symbols, a_return_address_belongs_to_the_call_before_it) {
    struct built built = shop_recording();
    add_sample(&built, 1, WORDS(USER_PART, IN_SERVE, SHOP + 0x1030));
    cr_expect_str_eq(output_of(run_recording(&built, "")), NAMED);
}

Test(perfdata_symbols, open_only_regular_files) {
    record_shop_at(here("shop"), IN_SERVE);
    run("mkfifo shop");
    expect_warning(run_uncached(""), NAMELESS, "missing");
}

Test(perfdata_symbols, survive_damaged_binaries) {
    struct span whole = read_file(BINARIES "/shop");
    write_file("shop", span_head(whole, 5000));
    run("cp samples/perf-data/dwarf-zstd.data perf.data && cp " BINARIES "/libtax.so .");
    expect_contains(run_uncached("--symfs .").err, "the file is damaged");
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        struct buffer damaged = {0};
        buffer_add(&damaged, whole);
        // The tables, DWARF and the headers of the sections are in the last third.
        for (int i = 0; damaged.data && i < 12; i++)
            damaged.data[whole.length - 1 - random_below(&seed, whole.length / 3)] =
                (char)random_below(&seed, 256);
        write_file("shop", buffer_span(&damaged));
        buffer_destroy(&damaged);
        cr_expect_eq(run_uncached("--symfs . --lines").status, 0);
    }
}

Test(perfdata_symbols, come_from_a_jits_map) {
    struct built built = shop_recording();
    built.pid = built.tid = 987654321;
    add_mapping(&built, 0x7000, 0x1000, 0x7000, "//anon", 0);
    add_sample(&built, 1, WORDS(USER_PART, 0x7010, 0x7120, 0x7220));
    expect_warning(run_recording(&built, ""),
                   ":987654321;[perf-987654321.map];[perf-987654321.map];[perf-987654321.map] 1\n",
                   "--perf-basic-prof");
    run("mkdir tmp");
    write_file("tmp/perf-987654321.map", SPAN("7000 100 JS:*add a.js:1\r\n0x7100 0x80 freed\n7110 20 "
                                              "reused\nnonsense\n7200 40 Lshop/Main;::run"));
    cr_expect_str_eq(output_of(run_uncached("--symfs . --annotate")),
                     ":987654321;shop/Main:::run_[j];reused_[j];JS:*add a.js:1_[j] 1\n");
}

Test(perfdata_symbols, of_injected_java_are_spelled_as_in_java) {
    record_shop_at("/jitted-7-1.so", IN_CHECKOUT);
    run("LC_ALL=C sed 's|_ZN4shop8checkoutEi|Lshop/Till;ring(I)V|g' " BINARIES "/shop > jitted-7-1.so");
    cr_expect_str_eq(output_of(run_uncached("--symfs . --signatures --annotate")),
                     "app;_start_[j];shop.Till.ring(int)_[j] 1\n");
}

// ---- The kernel

#define MODULE UINT64_C(0xffffffffc0a00000)

static void record_kernel(uint64_t start, uint64_t module_start) {
    struct built built = shop_recording();
    built.pid = UINT32_MAX;
    add_mapping(&built, start, 0x1000, start, "[kernel.kallsyms]_text", 0);
    add_mapping(&built, module_start, 0x4000, 0, "/lib/modules/6.1.0/nf-nat.ko.xz", 0);
    add_build_id(&built, "[kernel.kallsyms]", SPAN("\1\2"));
    built.pid = 7;
    add_sample(&built, 1, WORDS(KERNEL_PART, module_start + 0x110, start + 0x210, USER_PART, IN_SERVE));
    write_recording(&built, "perf.data");
}

Test(perfdata_symbols, of_the_kernel_are_those_of_the_same_boot) {
    record_kernel(KERNEL, MODULE);
    expect_warning(run_uncached(""), "app;serve;[[kernel.kallsyms]];[nf-nat.ko.xz] 1\n", "another kernel");
    run("mkdir -p .debug/.build-id/01/02");
    write_file(
        ".debug/.build-id/01/02/kallsyms",
        SPAN("ffffffff81000000 T startup\nffffffff81000000 T _text\nffffffff81000200 t __do_sys_read\n"
             "ffffffff81000200 T sys_read\nffffffff81000208 d data\nffffffffc0a00100 t translate\t[nf_nat]\n"
             "ffffffffc0a00000 t first\t[nf_nat]\n"));
    cr_expect_str_eq(output_of(run_uncached("--annotate")), "app;serve;sys_read_[k];translate_[k] 1\n");
    record_kernel(KERNEL, MODULE + 0x1000);
    expect_warning(run_uncached(""), "app;serve;sys_read;[nf-nat.ko.xz] 1\n",
                   "nf-nat.ko.xz (in 100.00% of samples)");
    record_kernel(KERNEL + 0x100, MODULE);
    expect_warning(run_uncached(""), "app;serve;[[kernel.kallsyms]];[nf-nat.ko.xz] 1\n", "another boot");
}

Test(perfdata_symbols, of_the_kernel_may_come_from_vmlinux) {
    struct built built = shop_recording();
    built.pid = UINT32_MAX;
    add_mapping(&built, KERNEL + 0x1020, 0x1000, KERNEL + 0x1020, "[kernel.kallsyms]_start", 0);
    add_build_id(&built, "[kernel.kallsyms]", SHOP_ID);
    built.pid = 7;
    add_sample(&built, 1, WORDS(KERNEL_PART, KERNEL + (IN_SERVE - SHOP)));
    write_recording(&built, "perf.data");
    run("cp " BINARIES "/shop vmlinux");
    cr_expect_str_eq(output_of(run_uncached("--symfs . --annotate")), "app;serve_[k] 1\n");
}

Test(perfdata_symbols, of_bpf_programs_are_in_the_recording) {
    enum { KSYMBOL = 17 };
    struct built built = shop_recording();
    struct buffer body = {0};
    buffer_add(&body, WORDS(MODULE, 0x100));
    buffer_add(&body, SPAN("bpf_prog_filter\0"));
    add_record(&built, KSYMBOL, 0, buffer_span(&body));
    buffer_destroy(&body);
    add_sample(&built, 1, WORDS(KERNEL_PART, MODULE + 0x10));
    cr_expect_str_eq(output_of(run_recording(&built, "--annotate")), "app;bpf_prog_filter_[k] 1\n");
}

Test(perfdata_threads, read_the_kernels_symbols_ahead) {
    record_kernel(KERNEL, MODULE);
    cr_expect_str_eq(run_uncached("-j 3").out, run_uncached("-j 1").out);
}
