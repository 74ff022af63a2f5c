// Backtraces from gdb or pstack, as many as were appended. Each weighs 1.
//
//     Thread 3 (Thread 0x7f2b7f93c6c0 (LWP 626) "worker 12"):
//     #0  0x000055dd957dd524 in spin (n=30000) at shapes.cc:22
//     #1  0x00007f2b804d44a3 in ?? () from /lib/libstdc++.so.6
//
// Other lines, such as the locals of `bt full`, do not end a stack.
#include "read/blocks.h"
#include "read/native/symbol.h"

struct worker {
    uint32_t thread; // the name from the last Thread line; ROOT_NAME if the stack had none
    uint64_t sequence;
};

// Removes `#N  0xADDR in `.
static bool skip_frame_number(struct span *line) {
    struct span rest = *line;
    if (!span_skip(&rest, "#") || !span_take(&rest, is_digit).length || !span_take(&rest, is_space).length)
        return false;
    *line = rest;
    if (span_skip(&rest, "0x") && span_take(&rest, is_hex).length && span_skip(&rest, " in "))
        *line = rest;
    return true;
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

static void push_frame(struct reading *reading, struct span text) {
    struct span name = symbol_trim(function_of(text));
    struct span number =
        reading->options->lines && span_has(text, " at ") ? span_line_number(text) : SPAN("");
    if (number.length) {
        buffer_printf(buffer_clear(&reading->scratch), "%.*s:%.*s", SPAN_ARG(name), SPAN_ARG(number));
        name = buffer_span(&reading->scratch);
    }
    id_list_push(&reading->frames, reading_name(reading, name, KIND_UNKNOWN));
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

static void end_stack(struct reading *reading, struct worker *worker) {
    if (reading->frames.count == 0)
        return;
    if (reading->options->threads)
        id_list_push(&reading->frames, worker->thread != ROOT_NAME
                                           ? worker->thread
                                           : reading_name(reading, SPAN("[unknown thread]"), KIND_UNKNOWN));
    reading_add_frames(reading, 1, &(struct moment){.sequence = worker->sequence});
    worker->thread = ROOT_NAME;
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    (void)shared;
    struct worker *worker = state;
    worker->thread = ROOT_NAME;
    for (struct span line; reading_next_line(reading, &line);) {
        struct span thread = thread_name(line);
        if (thread.length || span_starts(line, "#0 ")) {
            end_stack(reading, worker);
            worker->sequence = reading_sequence(reading);
        }
        if (skip_frame_number(&line))
            push_frame(reading, line);
        else if (reading->frames.count == 0) // a name holds only for a stack that follows it directly
            worker->thread = thread.length ? reading_name(reading, thread, KIND_UNKNOWN) : ROOT_NAME;
    }
    end_stack(reading, worker);
}

static bool starts_stack(struct span previous_line, struct span line) {
    return thread_name(line).length || (span_starts(line, "#0 ") && !thread_name(previous_line).length);
}

static bool read_gdb(struct reading *reading) {
    static const struct block_parser parser = {sizeof(struct worker), starts_stack, parse_block, NULL};
    return read_in_parallel(reading, &parser, NULL);
}

static enum bid bid_gdb(struct span head) {
    for (struct span line; span_next_line(&head, &line);)
        if (span_starts(line, "#0  ") && skip_frame_number(&line) && function_of(line).length < line.length)
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader gdb_reader = {
    .format = {"gdb", "backtraces from gdb or pstack"},
    .bid = bid_gdb,
    .read = read_gdb,
    .honours = HONOURS_WEIGHT_COUNT | HONOURS_ORDER | HONOURS_THREADS | HONOURS_LINES,
};
