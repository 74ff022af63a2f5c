// Call graphs by DWARF and by the processor's record of branches, on x86-64 and ARM64.
#include "perfdata_builder.h"

#include <elf.h>

enum { STACK = 0x7ff000, FRAME_INDEX_SECTION = 9 }; // in `shop`, .eh_frame follows that section

static struct built unwinding_recording(const char *architecture, uint64_t registers, uint64_t more_fields) {
    struct built built = {.pid = 7, .tid = 7, .time = 1000, .architecture = architecture};
    add_perf_event(&built, "cycles",
                   (struct perf_event_attr){.sample_type = PERF_SAMPLE_REGS_USER | more_fields,
                                            .sample_regs_user = registers});
    add_comm(&built, "app", 0);
    return built;
}

static void add_sample_with_stack(struct built *built, struct span registers, struct span stack) {
    struct buffer fields = {0};
    buffer_add(&fields, WORDS(PERF_SAMPLE_REGS_ABI_64));
    buffer_add(&fields, registers);
    buffer_add(&fields, WORDS(stack.length));
    buffer_add(&fields, stack);
    buffer_add(&fields, WORDS(stack.length));
    add_sample_with(built, 1, SPAN(""), buffer_span(&fields));
    buffer_destroy(&fields);
}

// Its samples have the frame pointer, the stack pointer and the instruction pointer.
static struct built x86_recording(void) {
    struct built built = unwinding_recording("x86_64", 7 << 6, PERF_SAMPLE_STACK_USER);
    map_shop(&built, BINARIES "/shop");
    return built;
}

#define X86_STACK WORDS(BACK_IN_CHECKOUT, STACK + 40, BACK_IN_SERVE, 0, 0, 0, BACK_IN_START, 0)

Test(perfdata_stacks, unwind_through_a_leaf_without_a_frame) {
    struct built built = x86_recording();
    add_sample_with_stack(&built, WORDS(STACK + 8, STACK, IN_WEIGH), X86_STACK);
    cr_expect_str_eq(output_of(run_recording(&built, "")),
                     "app;_start;serve;shop::checkout;shop::Cart::add;shop::weigh 1\n");
    cr_expect_str_eq(output_of(run("flamec -f folded --no-inline perf.data")),
                     "app;_start;serve;shop::checkout;shop::Cart::add 1\n");
}

Test(perfdata_stacks, unwind_with_the_index_after_the_frames_as_gold_has_it) {
    struct buffer binary = {0};
    buffer_add(&binary, read_file(BINARIES "/shop"));
    size_t size = binary.length;
    char *bytes = (char *)keep(&binary);
    Elf64_Ehdr header;
    Elf64_Shdr sections[2];
    memcpy(&header, bytes, sizeof header);
    char *pair = bytes + header.e_shoff + FRAME_INDEX_SECTION * sizeof *sections;
    memcpy(sections, pair, sizeof sections);
    memcpy(pair, (Elf64_Shdr[]){sections[1], sections[0]}, sizeof sections);
    write_file("shop", (struct span){bytes, size});

    struct built built = x86_recording();
    add_sample_with_stack(&built, WORDS(STACK + 8, STACK, IN_WEIGH), X86_STACK);
    cr_expect_str_eq(output_of(run_recording(&built, "--symfs .")),
                     "app;_start;serve;shop::checkout;shop::Cart::add;shop::weigh 1\n");
}

Test(perfdata_stacks, unwind_from_a_stub_by_its_expression) {
    struct built built = x86_recording();
    add_sample_with_stack(&built, WORDS(0, STACK, IN_STUB), WORDS(BACK_IN_START, 0));
    add_sample_with_stack(&built, WORDS(0, STACK, IN_STUB + 11), WORDS(0, BACK_IN_START));
    cr_expect_str_eq(output_of(run_recording(&built, "")), "app;_start;tax@plt 2\n");
}

Test(perfdata_stacks, follow_the_frame_pointer_where_there_is_no_rule) {
    struct built built = x86_recording();
    add_sample_with_stack(&built, WORDS(STACK + 8, STACK, 0x9000), X86_STACK);
    // This frame pointer leads to itself.
    add_sample_with_stack(&built, WORDS(STACK, STACK, 0x9000), WORDS(STACK, 0x9000));
    cr_expect_str_eq(output_of(run_recording(&built, "")),
                     "app;[unknown];[unknown] 1\napp;_start;serve;[unknown] 1\n");
}

Test(perfdata_stacks, say_when_too_little_was_copied) {
    struct built built = x86_recording();
    add_sample_with_stack(&built, WORDS(STACK + 8, STACK, IN_WEIGH), span_head(X86_STACK, 16));
    struct result result = run_recording(&built, "--no-inline");
    cr_expect_str_eq(result.out, "app;[unknown];shop::checkout;shop::Cart::add 1\n");
    expect_contains(result.err, "100.00% of the stacks lack their outer callers");
}

Test(perfdata_stacks, of_other_processors_are_left_to_perf) {
    struct built built = unwinding_recording("riscv64", 1, PERF_SAMPLE_STACK_USER);
    add_sample_with_stack(&built, WORDS(0), WORDS(0));
    expect_failure(run_recording(&built, ""), 1, "run: perf script -i perf.data | flamec");
}

Test(perfdata_stacks, come_from_the_processors_calls) {
    enum { HARDWARE_INDEX = 1 << 17 };
    struct built built = shop_recording();
    add_perf_event(
        &built, "cycles",
        (struct perf_event_attr){.sample_type = PERF_SAMPLE_BRANCH_STACK,
                                 .branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK | HARDWARE_INDEX});
    built.event = 1;
    add_sample_with(&built, 1, WORDS(USER_PART, IN_WEIGH, 0xbad),
                    WORDS(2, 0, SHOP + 0x108d, SHOP + 0x1030, 0, SHOP + 0x10b5, SHOP + 0x1060, 0));
    cr_expect_str_eq(output_of(run_recording(&built, "")), "app;serve;shop::checkout;shop::Cart::add 1\n");
}

// ---- ARM64

enum {
    ARM_IN_ADD = SHOP + 0x1598,
    ARM_IN_CHECKOUT = SHOP + 0x1514,
    ARM_IN_STUB = SHOP + 0x15d4,
    ARM_BACK_IN_START = SHOP + 0x14d4,
    ARM_BACK_IN_CHECKOUT = SHOP + 0x150c,
    ARM_BACK_IN_SERVE = SHOP + 0x1554
};

#define SIGNED(address) (UINT64_C(0x35) << 48 | (address))

static struct built arm_recording(uint64_t registers, uint64_t more_fields) {
    struct built built = unwinding_recording("aarch64", registers, more_fields);
    add_mapping(&built, SHOP + 0x1000, 0x1000, 0, BINARIES "/shop-arm64", 0);
    add_build_id(&built, BINARIES "/shop-arm64", SHOP_ARM64_ID);
    return built;
}

Test(perfdata_stacks, unwind_on_arm64_with_signed_return_addresses) {
    struct built built = arm_recording(UINT64_C(0xf) << 29, PERF_SAMPLE_STACK_USER);
    struct span stack =
        WORDS(0, 0, STACK + 32, SIGNED(ARM_BACK_IN_SERVE), 0, SIGNED(ARM_BACK_IN_START), 0, 0, 0, 0);
    add_sample_with_stack(&built, WORDS(STACK + 16, ARM_BACK_IN_CHECKOUT, STACK, ARM_IN_ADD), stack);
    add_sample_with_stack(&built, WORDS(STACK + 32, ARM_BACK_IN_SERVE + 8, STACK + 32, ARM_IN_STUB),
                          span_from(stack, 32));
    cr_expect_str_eq(
        output_of(run_recording(&built, "")),
        "app;_start;serve;shop::checkout;shop::Cart::add;shop::weigh 1\napp;_start;serve;tax@plt 1\n");
}

Test(perfdata_stacks, on_arm64_take_a_leafs_caller_from_the_link_register) {
    struct built built = arm_recording(UINT64_C(1) << 30, 0);
    struct span registers = WORDS(PERF_SAMPLE_REGS_ABI_64, ARM_BACK_IN_CHECKOUT);
    add_sample_with(&built, 1, WORDS(USER_PART, ARM_IN_ADD, ARM_BACK_IN_SERVE), registers);
    // Here the register is left over from a call that has returned.
    add_sample_with(&built, 2, WORDS(USER_PART, ARM_IN_CHECKOUT, ARM_BACK_IN_SERVE), registers);
    cr_expect_str_eq(output_of(run_recording(&built, "")),
                     "app;serve;shop::checkout 2\napp;serve;shop::checkout;shop::Cart::add 1\n");
}
