// Two shortcuts spare most frames a search for the semicolon and a hash. Frames that the previous stack
// also began with are skipped, which is most of a sorted file. For the others, the two callees that
// usually follow the caller are tried first, with a memcmp each.
#include "read/folded/stack.h"

struct guess {
    const char *text;
    uint32_t length; // 0 if there is no guess yet
    uint32_t name;
};

// A name gets in as the second, and moves up when it is right.
struct guesses {
    struct guess first, second;
};

struct step {
    uint32_t end; // where the frame's name ends in the text
    uint32_t name;
    uint32_t node;
};

void stack_parser_destroy(struct stack_parser *parser) {
    free(parser->guesses);
    free(parser->steps);
}

static size_t shared_prefix(struct span a, struct span b) {
    enum { STRIDE = 256, WORD = 8 };
    size_t limit = a.length < b.length ? a.length : b.length, same = 0;
    while (same + STRIDE <= limit && memcmp(a.at + same, b.at + same, STRIDE) == 0)
        same += STRIDE;
    while (same + WORD <= limit && memcmp(a.at + same, b.at + same, WORD) == 0)
        same += WORD;
    while (same < limit && a.at[same] == b.at[same])
        same++;
    return same;
}

static bool has_open_bracket(struct span text, size_t *open) {
    for (size_t i = 0; i < text.length; i++)
        if (text.at[i] == '[')
            ++*open;
        else if (text.at[i] == ']' && *open > 0)
            --*open;
    return *open > 0;
}

// A name runs to the next semicolon, unless that stands before a space and inside brackets: [u8; 4].
static struct span first_name(struct span text) {
    struct span rest = text;
    struct span piece = span_cut(&rest, ';');
    for (size_t open = 0; span_starts(rest, " ") && has_open_bracket(piece, &open);)
        piece = span_cut(&rest, ';');
    return span_head(text, (size_t)(span_end(piece) - text.at));
}

static inline bool guess_fits(const struct guess *guess, struct span text) {
    size_t length = guess->length;
    bool ends_there = length + 1 < text.length ? text.at[length] == ';' && text.at[length + 1] != ' '
                                               : length == text.length;
    return ends_there && length && memcmp(text.at, guess->text, length) == 0;
}

static bool have_guess_for(struct stack_parser *parser, uint32_t name) {
    if (name < parser->guess_count)
        return true;
    if (!ARRAY_RESERVE(parser->guesses, parser->guess_capacity, (size_t)name + 1))
        return false;
    while (parser->guess_count <= name)
        parser->guesses[parser->guess_count++] = (struct guesses){0};
    return true;
}

static uint32_t look_up_name(struct stack_parser *parser, struct builder *builder, uint32_t caller,
                             struct span text, size_t *length) {
    text = first_name(text);
    *length = text.length;
    if (text.length == 0)
        return ROOT_NAME;
    uint32_t name = builder_name(builder, text, KIND_UNKNOWN);
    if (!have_guess_for(parser, name))
        return NO_ITEM;
    struct guesses *guesses = &parser->guesses[caller];
    struct span stored = name_text(&builder->profile.names, name);
    *(guesses->first.length ? &guesses->second : &guesses->first) =
        (struct guess){stored.at, (uint32_t)stored.length, name};
    return name;
}

// Returns the name that the text starts with, and sets its length there; 0 if it is empty.
// Returns NO_ITEM when memory has run out.
static inline uint32_t next_name(struct stack_parser *parser, struct builder *builder, uint32_t caller,
                                 struct span text, size_t *length) {
    struct guesses *guesses = &parser->guesses[caller];
    if (!guess_fits(&guesses->first, text)) {
        if (!guess_fits(&guesses->second, text))
            return look_up_name(parser, builder, caller, text, length);
        *guesses = (struct guesses){guesses->second, guesses->first};
    }
    *length = guesses->first.length;
    return guesses->first.name;
}

// Names and nodes are found in one loop, so that the processor waits for the memory of both at once.
// Returns NULL, or why it failed.
static const char *add_steps(struct stack_parser *parser, struct builder *builder, struct span stack) {
    struct step last =
        parser->step_count ? parser->steps[parser->step_count - 1] : (struct step){0, ROOT_NAME, ROOT};
    for (size_t offset = last.end + (parser->step_count > 0), length; offset < stack.length;
         offset += length + 1) {
        uint32_t name = next_name(parser, builder, last.name,
                                  (struct span){stack.at + offset, stack.length - offset}, &length);
        if (length == 0)
            continue;
        if (parser->step_count == MAX_STACK_DEPTH)
            return TOO_DEEP;
        if (name == NO_ITEM || !ARRAY_RESERVE(parser->steps, parser->step_capacity, parser->step_count + 1))
            return OUT_OF_MEMORY;
        last = (struct step){(uint32_t)(offset + length), name, builder_child(builder, last.node, name)};
        parser->steps[parser->step_count++] = last;
    }
    return NULL;
}

uint32_t stack_parse(struct stack_parser *parser, struct builder *builder, struct span stack) {
    // A frame is the same as before if its semicolon, and the byte after that, are the same too.
    size_t same = shared_prefix(stack, parser->previous), kept = parser->step_count;
    while (kept > 0 && parser->steps[kept - 1].end + 1 >= same)
        kept--;
    parser->step_count = kept;
    parser->previous = stack;

    const char *fault = have_guess_for(parser, ROOT_NAME) ? add_steps(parser, builder, stack) : OUT_OF_MEMORY;
    if (fault)
        builder_fail(builder, fault);
    return parser->step_count ? parser->steps[parser->step_count - 1].node : ROOT;
}
