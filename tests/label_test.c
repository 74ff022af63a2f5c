#include "support.h"

#include "base/text.h"
#include "layout/label.h"

static void expect_label(const char *name, size_t columns, const char *expected) {
    struct buffer out = {0};
    buffer_add_string(&out, ">");
    size_t width = label_fit(&out, span_of(name), columns);
    cr_expect_str_eq(buffer_string(&out) + 1, expected, "%s in %zu columns gave %s", name, columns,
                     out.data + 1);
    cr_expect_eq(width, text_width(span_of(expected)));
    buffer_destroy(&out);
}

// Takes a name and then its shorter forms. Each must fit exactly, and give way to the next in one column
// less.
#define EXPECT_FORMS(...) expect_forms((const char *const[]){__VA_ARGS__, NULL})

static void expect_forms(const char *const *forms) {
    for (size_t i = 0; forms[i]; i++) {
        size_t columns = text_width(span_of(forms[i]));
        expect_label(forms[0], columns, forms[i]);
        if (forms[i + 1])
            expect_label(forms[0], columns - 1, forms[i + 1]);
    }
}

Test(label, the_least_telling_parts_go_first) {
    EXPECT_FORMS("src/ui::Menu::draw<Dark>(int)", "ui::Menu::draw<Dark>(int)", "ui::Menu::draw(int)",
                 "Menu::draw(int)", "Menu::draw", "draw", "dr…");
}

Test(label, java) {
    EXPECT_FORMS("java.util.HashMap.get", "HashMap.get", "get");
    EXPECT_FORMS("java/util/HashMap.get", "HashMap.get", "get");
    EXPECT_FORMS("void org.shop.Cart.add(org.shop.Item)", "Cart.add(org.shop.Item)", "Cart.add", "add");
    EXPECT_FORMS("org.shop.Cart.<init>", "shop.Cart.<init>", "Cart.<init>", "Cart.<ini…");
}

Test(label, cpp_and_rust) {
    EXPECT_FORMS("std::map<int, std::pair<A, B>>::find", "std::map::find", "map::find", "find");
    EXPECT_FORMS("void ns::Job::run<auto (*)() -> int>()", "void ns::Job::run()", "Job::run()", "Job::run",
                 "run");
    EXPECT_FORMS("Log::operator<<(char)", "operator<<(char)", "operator<<(cha…");
    EXPECT_FORMS("Task::operator()(int)", "Task::operator()", "operator()");
    EXPECT_FORMS("(anonymous namespace)::parse", "parse");
    EXPECT_FORMS("<T as core::fmt::Debug>::fmt", "fmt");
    EXPECT_FORMS("app::main::{{closure}}", "main::{{closure}}", "main::{{closure…");
    EXPECT_FORMS("app::main::h0123456789abcdef", "main::h0123456789abcdef", "main::h0123456789abcd…");
}

Test(label, other_languages) {
    EXPECT_FORMS("net/http.(*conn).serve", "http.(*conn).serve", "(*conn).serve", "serve");
    EXPECT_FORMS("load (/srv/app/config.py:12)", "load (config.py:12)", "load (config.py:1…");
    EXPECT_FORMS("Parser.next /srv/parser.js:7", "Parser.next parser.js:7", "next parser.js:7");
    EXPECT_FORMS("genunix`lookuppnvp", "lookuppnvp");
    EXPECT_FORMS("Shop::Cart#total", "Cart#total", "total");
}

Test(label, what_only_looks_qualified_is_cut_at_its_end) {
    EXPECT_FORMS("tcp_send.constprop.0", "tcp_send.constprop…");
    EXPECT_FORMS("libc.so.6", "libc.so…");
    EXPECT_FORMS("kworker/0:1", "kworker/0…");
    EXPECT_FORMS("select o.id", "select o.…");
    EXPECT_FORMS("vector<unclosed", "vector<unclos…");
}

Test(label, wide_characters_take_two_columns_and_stay_whole) {
    EXPECT_FORMS("模块.函数名", "函数名", "函数…", "函…");
    expect_label("e\u0301e\u0301e\u0301e\u0301", 3, "e\u0301e\u0301…");
}

// A step that went back over the text would take hours here.
Test(label, names_of_megabytes) {
    static const char *const cases[][3] = {
        {"a<", "", "a<a<…"}, {"a/", "end", "end"}, {"a.", "end", "a.end"}, {"f()", "", "ffff…"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer name = {0};
        buffer_repeat(&name, cases[i][0], 2000000);
        buffer_add_string(&name, cases[i][1]);
        expect_label(buffer_string(&name), 5, cases[i][2]);
        buffer_destroy(&name);
    }
}
