#include "support.h"

static void expect_demangled(const char *name, const char *arguments, const char *expected) {
    struct buffer input = {0}, output = {0}, options = {0};
    buffer_printf(&input, "main;%s 1\n", name);
    buffer_printf(&output, "main;%s 1\n", expected);
    buffer_printf(&options, "--demangle %s", arguments);
    expect_folded(keep(&input), keep(&options), keep(&output));
}

Test(demangle, knows_each_form) {
    static const char *const cases[][2] = {
        {"_ZN4shop3addEi", "shop::add"},
        {"__ZN4shop3addEi", "shop::add"},
        {"_ZN4shop3addEi.isra.0", "shop::add"},
        {"app`_ZN4shop3addEi@plt_[k]", "app`shop::add@plt_[k]"},
        {"_ZN4shop3addEi_[i]", "shop::add_[i]"},
        {"_ZN4shop3add17h5f1e2d3c4b5a6978E.llvm.123", "shop::add"},
        {"_ZThn16_N4shop3addEi", "non-virtual thunk to shop::add"},
        {"_RNvCs1234_4shop3add", "shop::add"},
        {"_$LT$shop..Cart$u20$as$u20$Add$GT$::add::h5f1e2d3c4b5a6978", "<shop::Cart as Add>::add"},
        {"shop::run::_$u7b$$u7b$closure$u7d$$u7d$", "shop::run::{{closure}}"},
        {"<T as Add>::add::h5f1e2d3c4b5a6978:12", "<T as Add>::add:12"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_demangled(cases[i][0], "", cases[i][1]);
}

Test(demangle, leaves_other_names_alone) {
    static const char *const names[] = {
        "_Z", "_Rotate", "_Zero", "ZNode.get", "shop::hash", "a::h5f1e2d3c4b5a6978z", "Cart$Line.add"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        expect_demangled(names[i], "", names[i]);
}

Test(demangle, is_the_default_for_all_but_folded_input) {
    const char *perf = "app 7 1.0: cycles:\n\t10 _ZN4shop3addEi+0x1 (/app)\n\napp 7 1.1: cycles:\n\t20 "
                       "_ZN4shop3addEl (/app)\n";
    expect_folded(perf, "", "app;shop::add 2\n");
    expect_folded(perf, "--signatures", "app;shop::add(int) 1\napp;shop::add(long) 1\n");
    expect_folded(perf, "--no-demangle", "app;_ZN4shop3addEi 1\napp;_ZN4shop3addEl 1\n");
    expect_folded("_ZN4shop3addEi 1\n", "", "_ZN4shop3addEi 1\n");
    cr_expect_str_eq(output_of(run("flamec input | flamec -f folded")), "_ZN4shop3addEi 1\n",
                     "a graph stays as it was");
}

Test(demangle, gives_up_on_a_symbol_that_explodes) {
    // Each template takes the one before it twice, so the name doubles thirty times.
    struct buffer symbol = {0};
    buffer_add_string(&symbol, "_Z1fI1A1BIS0_S0_E");
    for (const char *digit = "23456789ABCDEFGHIJKLMNOPQRSTUV"; *digit; digit++)
        buffer_printf(&symbol, "S1_IS%c_S%c_E", *digit, *digit);
    buffer_add_string(&symbol, "Evv");
    const char *name = keep(&symbol);
    expect_demangled(name, "", name);
}
