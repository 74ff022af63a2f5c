// A frame has a symbol, and by tool and option any of these around it:
//
//     read+0x12 [libc.so.6]                               profile, memleak
//     0x00007f12 read+0x12 [libc.so.6]                    profile -A, memleak
//     ffffffff81785085 schedule+0x5                       wakeuptime, stackcount -v
//     #1  0x00007f12 read+0x12 (/lib/libc.so.6+0xf812)    libbpf-tools with -v
//     1 [<00007f12>] grow+0x17 /src/app.c:14              libbpf-tools' memleak
#include "read/native/bcc_frame.h"

#include "read/native/native_frame.h"

// Old versions print a name as Python's b'name'.
static struct span unquoted(struct span text) {
    struct span rest = text;
    return span_skip(&rest, "b'") && span_skip_last(&rest, "'") ? rest : text;
}

// Removes a final number that stands between the two texts, and returns it.
static struct span take_id(struct span *text, const char *before, const char *after) {
    struct span rest = *text;
    struct span id = span_skip_last(&rest, after) ? span_take_last(&rest, is_digit) : SPAN("");
    if (id.length == 0 || !span_skip_last(&rest, before))
        return SPAN("");
    *text = rest;
    return id;
}

bool bcc_parse_task(struct span line, bool roles_have_ids, struct bcc_task *task) {
    struct span text = span_trim(line);
    task->has_role = span_skip(&text, "waker:") || span_skip(&text, "target:");
    if (task->has_role && text.length && !is_space(text.at[0]))
        return false;
    if (task->has_role)
        task->id = roles_have_ids ? take_id(&text, " ", "") : SPAN("");
    else if (span_skip(&text, "- "))
        task->id = take_id(&text, "(", ")");
    else
        task->id = take_id(&text, " [", "]");
    task->comm = unquoted(span_trim(text));
    return task->has_role || task->id.length;
}

// Removes the frame's number and address, and returns the address.
static struct span take_address(struct span *text) {
    enum { LEAST_BARE_DIGITS = 8 };
    struct span rest = *text;
    if (span_skip(&rest, "#") || span_has(rest, " [<")) {
        span_take(&rest, is_digit);
        span_take(&rest, is_space);
    }
    bool is_marked = span_skip(&rest, "[<") || span_skip(&rest, "0x");
    struct span address = span_take(&rest, is_hex);
    span_skip(&rest, ">]");
    size_t spaces = span_take(&rest, is_space).length;
    // A short address without a mark is padded, which tells it from the first word of a symbol.
    if (address.length == 0 || spaces == 0 ||
        (!is_marked && address.length < LEAST_BARE_DIGITS && spaces == 1))
        return SPAN("");
    *text = rest;
    return address;
}

// Removes what follows the symbol.
static void take_place(struct span *text, struct native_frame *frame) {
    size_t last_space = span_find_last_byte(*text, ' ');
    struct span word = span_from(*text, last_space + 1),
                before = span_head(*text, last_space == NOT_FOUND ? 0 : last_space);
    struct span module, symbol = symbol_take_module(*text, &module);
    if (symbol_without_offset(module).length < module.length) {
        frame->module = symbol_without_offset(module);
        *text = symbol;
    } else if ((before.length || frame->address.length) && !span_is(*text, "[unknown]") &&
               span_skip(&word, "[") && span_skip_last(&word, "]")) {
        frame->module = word;
        *text = before;
    } else if (symbol_without_offset(before).length < before.length &&
               source_place_parse(word, &frame->place)) {
        *text = before;
    }
}

// DTrace's frames and probe lines, and SystemTap's frames, stand above a count too.
static bool is_of_another_tracer(struct span text) {
    struct span rest = text;
    bool is_probe = span_take(&rest, is_digit).length && span_take(&rest, is_space).length &&
                    span_take(&rest, is_digit).length && span_starts(rest, " ");
    return is_probe || span_has(text, "`") || (span_starts(text, "0x") && span_has(text, " : "));
}

static void push_plain(struct reading *reading, struct span name) {
    id_list_push(&reading->frames, reading_name(reading, name, KIND_UNKNOWN));
}

bool bcc_parse_frame(struct reading *reading, struct span line) {
    struct span text = span_trim(line);
    if (span_starts(text, "-- ") && span_ends(text, " --")) { // between the waker and the woken
        push_plain(reading, SPAN("--"));
    } else if (span_is(text, "--") || span_is(text, "-")) { // between the kernel and the user
        push_plain(reading, SPAN("-"));
    } else if (span_starts(text, "[Missed ")) { // an error code may follow
        push_plain(reading, span_head(text, span_find_byte(text, ']') + 1));
    } else if (symbol_is_prose(text) || is_of_another_tracer(text)) {
        return false;
    } else {
        struct native_frame frame = {.address = take_address(&text)};
        text = unquoted(text);
        take_place(&text, &frame);
        frame.symbol = span_is(text, "<null sym>") ? SPAN("") : symbol_without_offset(text);
        native_frame_push(reading, frame);
    }
    return true;
}
