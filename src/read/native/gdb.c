// Backtraces from gdb or pstack, as many as were appended. Each weighs 1.
//
//     Thread 3 (Thread 0x7f2b7f93c6c0 (LWP 626) "worker 12"):
//     #0  0x000055dd957dd524 in spin (n=30000) at shapes.cc:22
//     #1  0x00007f2b804d44a3 in ?? () from /lib/libstdc++.so.6
//
// Other lines, such as the locals of `bt full`, do not end a stack.
#include "read/blocks.h"
#include "read/native/backtrace.h"

struct worker {
    struct dictionary names; // from a function and its file or module to their name
    struct backtrace backtrace;
    bool in_locals;
    bool ends_in_frame; // and without a newline
};

// Removes `#N  0xADDR in `.
static bool take_frame_number(struct span *line, uint64_t *number) {
    struct span rest = *line;
    if (!span_skip(&rest, "#") || !integer_parse(span_take(&rest, is_digit), number) ||
        !span_take(&rest, is_space).length)
        return false;
    *line = rest;
    if (span_skip(&rest, "0x") && span_take(&rest, is_hex).length && span_skip(&rest, " in"))
        *line = span_trim(rest);
    return true;
}

// Removes the indent, and the prompts that a copy from a terminal has in front of the next line.
static struct span without_prompts(struct span line) {
    static const char *const prompts[] = {"--Type <RET> for more, q to quit, c to continue without paging--c",
                                          "--Type <RET> for more, q to quit, c to continue without paging--",
                                          "---Type <return> to continue, or q <return> to quit---",
                                          "--More--"};
    line = span_trim(line);
    for (size_t i = 0; span_starts(line, "--") && i < COUNT_OF(prompts); i++)
        span_skip(&line, prompts[i]);
    return span_trim(line);
}

// What gdb prints as it starts, attaches, stops and leaves.
static bool is_chatter(struct span line) {
    static const char *const starts[] = {"(gdb)",
                                         "[New ",
                                         "[Thread ",
                                         "[Switching ",
                                         "[Current thread ",
                                         "[Inferior ",
                                         "[Detaching ",
                                         "Attaching to ",
                                         "Detaching from ",
                                         "Reading symbols ",
                                         "Loaded symbols ",
                                         "Using host libthread_db ",
                                         "warning: ",
                                         "Missing separate debuginfo",
                                         "(No debugging symbols ",
                                         "Download",
                                         "Debuginfod ",
                                         "Enable debuginfod ",
                                         "This GDB ",
                                         "To make this setting ",
                                         "Core was generated ",
                                         "Program ",
                                         "Breakpoint ",
                                         "Continuing.",
                                         "Starting program: ",
                                         "Thread ",
                                         "No locals.",
                                         "No symbol table info ",
                                         "Backtrace stopped: ",
                                         "GNU gdb ",
                                         "Copyright (C) ",
                                         "License GPL",
                                         "This is free software",
                                         "There is NO WARRANTY",
                                         "Type \"",
                                         "and \"show warranty\"",
                                         "For bug reporting ",
                                         "For help, ",
                                         "Find the GDB manual ",
                                         "<http"};
    if (starts_with_any(line, starts, COUNT_OF(starts)))
        return true;
    // Where the program stopped, and the source text there, which follows its line number and a tab.
    struct span rest = line;
    if (span_take(&rest, is_digit).length && span_starts(rest, "\t"))
        return true;
    return (span_starts(line, "0x") && span_has(line, " in ")) || span_has(line, ") at ") ||
           span_has(line, ") from ");
}

static bool is_argument_name_part(char c) {
    return is_word(c) || c == '@';
}

// Whether this, which follows " (", is the arguments and not part of a C++ name.
static bool starts_arguments(struct span text) {
    if (text.length == 0 || span_starts(text, "...)"))
        return true;
    if (span_skip(&text, ")"))
        return text.length == 0 || span_starts(text, " at ") || span_starts(text, " from ");
    return span_take(&text, is_argument_name_part).length && span_starts(text, "=");
}

static struct span function_of(struct span text) {
    for (struct span rest = text; rest.length;) {
        span_cut(&rest, '(');
        size_t bracket = text.length - rest.length - 1;
        if (bracket > 0 && span_starts(span_from(text, bracket - 1), " (") && starts_arguments(rest))
            return span_head(text, bracket - 1);
    }
    return text;
}

// On a terminal gdb wraps a frame before its name, an argument or its file, and indents the rest. If the
// text goes on so, this puts the next line in its place.
static bool take_wrapped_line(struct reading *reading, struct span *text) {
    struct span ahead = reading->unread;
    if (!span_take(&ahead, is_plain_space).length)
        return false;
    bool is_open =
        text->length == 0 || span_ends(*text, ",") || span_ends(*text, "(") || span_starts(ahead, "(");
    bool lacks_file = span_ends(*text, ")") && (span_starts(ahead, "at ") || span_starts(ahead, "from "));
    return (is_open || lacks_file) && reading_next_line(reading, text);
}

// A frame ends in ` at FILE:LINE`, in ` from MODULE`, or with its arguments.
static void take_origin(struct span text, struct native_frame *frame) {
    if (span_ends(text, ")"))
        return;
    size_t at = span_line_number(text).length ? span_find_last(text, " at ") : NOT_FOUND;
    if (at != NOT_FOUND)
        source_place_parse(span_from(text, at + strlen(" at ")), &frame->place);
    else if ((at = span_find_last(text, " from ")) != NOT_FOUND)
        frame->module = span_from(text, at + strlen(" from "));
}

// Arguments make most lines distinct, so it is not lines that are remembered.
static void push_remembered(struct reading *reading, struct dictionary *names, struct native_frame frame) {
    struct buffer *key = buffer_clear(&reading->scratch);
    buffer_add(key, frame.symbol);
    buffer_add_byte(key, frame.module.length ? '\n' : '\0');
    buffer_add(key, frame.module.length ? frame.module : frame.place.file);
    uint32_t entry = dictionary_find(names, buffer_span(key));
    if (entry != NO_ITEM && names->entries[entry].value != NO_ITEM) {
        id_list_push(&reading->frames, names->entries[entry].value);
        return;
    }
    if (entry == NO_ITEM)
        entry = dictionary_add(names, buffer_span(key), NO_ITEM);
    size_t depth = reading->frames.count;
    native_frame_push(reading, frame);
    if (entry != NO_ITEM && reading->frames.count == depth + 1)
        names->entries[entry].value = reading->frames.ids[depth];
}

static void push_frame(struct reading *reading, struct worker *worker, struct span text) {
    if (text.length == 0 && take_wrapped_line(reading, &text))
        text = span_trim(text);
    struct native_frame frame = {.symbol = function_of(text)};
    while (take_wrapped_line(reading, &text))
        continue;
    take_origin(text, &frame);
    if (native_frame_keeps_line(reading))
        native_frame_push(reading, frame);
    else
        push_remembered(reading, &worker->names, frame);
}

// Returns the quoted name in a Thread line, or else `Thread N`; an empty span for any other line.
static struct span thread_name(struct span line) {
    struct span rest = line;
    if (!span_skip(&rest, "Thread ") || !span_take(&rest, is_digit).length || !span_ends(rest, "):"))
        return SPAN("");
    size_t first = span_find_byte(line, '"'), last = span_find_last_byte(line, '"');
    return first + 1 < last && last != NOT_FOUND ? span_from(span_head(line, last), first + 1)
                                                 : span_head(line, span_find(line, " ("));
}

static uint32_t thread_labels(struct reading *reading, struct span line) {
    struct span tid = span_from(line, span_find(line, "LWP "));
    span_skip(&tid, "LWP ");
    struct label labels[] = {{SPAN(LABEL_THREAD), thread_name(line), false},
                             {SPAN(LABEL_TID), span_take(&tid, is_digit), false}};
    return builder_labels(reading->builder, labels, COUNT_OF(labels));
}

static bool is_complete(struct span frame) {
    return function_of(frame).length < frame.length &&
           (span_ends(frame, ")") || span_has(frame, ") at ") || span_has(frame, ") from "));
}

static void take_frame(struct reading *reading, struct worker *worker, struct span line, struct span text,
                       uint64_t number) {
    if (!backtrace_expect(&worker->backtrace, line, number))
        return;
    if (reading_line_is_cut(reading) && !is_complete(text)) {
        reading_skip_line(reading, line, "the input ends in mid-line, so its last backtrace is left out");
        reading->frames.count = 0;
    } else {
        push_frame(reading, worker, text);
        worker->ends_in_frame = reading_line_is_cut(reading);
    }
}

static void parse_line(struct reading *reading, struct worker *worker, struct span line) {
    struct span text = without_prompts(line), thread = thread_name(text);
    uint64_t number;
    if (thread.length) {
        backtrace_end(&worker->backtrace);
        worker->backtrace.labels = thread_labels(reading, text);
    } else if (take_frame_number(&text, &number)) {
        take_frame(reading, worker, line, text, number);
    } else if (span_is(text, "(More stack frames follow...)") && reading->frames.count) {
        id_list_push(&reading->frames, reading_name(reading, SPAN("[truncated]"), KIND_UNKNOWN));
    } else if (text.length && !is_chatter(text)) {
        // The locals of `bt full` are `NAME = VALUE`, and a structure takes several lines.
        bool is_local =
            is_space(line.at[0]) && reading->frames.count && (worker->in_locals || span_has(text, " = "));
        worker->in_locals = is_local;
        if (!is_local)
            reading_skip_line(reading, line, "it is not part of a backtrace");
        return;
    }
    worker->in_locals = false;
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    (void)shared;
    struct worker *worker = state;

    *worker = (struct worker){.names = worker->names, .backtrace = backtrace_start(reading)};
    for (struct span line; reading_next_line(reading, &line);)
        parse_line(reading, worker, line);
    backtrace_end(&worker->backtrace);
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)shared;
    struct worker *worker = state;
    dictionary_destroy(&worker->names);
    if (worker->ends_in_frame)
        reading_warn(
            reading,
            "the last line has no newline; if the input was cut there, its last backtrace lacks callers");
}

static bool starts_stack(struct span previous_line, struct span line) {
    line = span_trim(line);
    return thread_name(line).length ||
           (span_starts(line, "#0 ") && !thread_name(without_prompts(previous_line)).length);
}

static bool read_gdb(struct reading *reading) {
    static const struct block_parser parser = {.state_size = sizeof(struct worker),
                                               .starts_record = starts_stack,
                                               .parse = parse_block,
                                               .collect = collect};
    return read_in_parallel(reading, &parser, NULL);
}

static enum bid bid_gdb(struct span head) {
    uint64_t number;
    for (struct span line; span_next_line(&head, &line);) {
        line = span_trim(line);
        if (span_starts(line, "#0 ") && take_frame_number(&line, &number) &&
            function_of(line).length < line.length)
            return BID_LIKELY;
    }
    return BID_NONE;
}

const struct reader gdb_reader = {
    .format = {"gdb", "backtraces from gdb or pstack"},
    .bid = bid_gdb,
    .read = read_gdb,
    .honours = HONOURS_LINES | HONOURS_SIGNATURES,
    .keeps_order = true,
};
