#include "stored/decoder.h"

struct tree_decoding {
    struct cursor tokens, references;
    struct recent_callees *recent; // by stored name
    uint64_t unused_name;
    size_t name_count;
    struct id_list awaiting; // in pairs: a frame, and how many of its children are still to come
};

// Returns the stored name's number, or 0 if the code is not valid.
static uint32_t decode_name(struct tree_decoding *decoding, uint32_t caller, unsigned code) {
    struct recent_callees *recent = &decoding->recent[caller];
    if (code < RECENT_CALLEES)
        return recent->names[code];
    uint64_t number = 0;
    if (code == CODE_NEW_NAME)
        number = decoding->unused_name++;
    else if (code == CODE_REFERENCE)
        number = cursor_varint(&decoding->references);
    if (number >= decoding->name_count)
        return 0;
    remember_callee(recent, (uint32_t)number);
    return (uint32_t)number;
}

static bool note_frame(struct tree_decoding *decoding, struct stored_tree *tree, uint32_t frame,
                       uint64_t token) {
    uint64_t children = token >> CHILDREN_SHIFT;
    if (token & IS_LEAF)
        id_list_push(&tree->leaves, frame);
    if (children) {
        id_list_push(&decoding->awaiting, frame);
        id_list_push(&decoding->awaiting, (uint32_t)children);
    }
    return children <= cursor_left(&decoding->tokens) && !decoding->tokens.overrun &&
           !decoding->awaiting.failed;
}

static bool decode_frames(struct tree_decoding *decoding, struct stored_tree *tree) {
    struct id_list *awaiting = &decoding->awaiting;
    bool sound = note_frame(decoding, tree, ROOT, cursor_varint(&decoding->tokens));
    while (sound && awaiting->count > 0 && !tree->frames.fault) {
        uint32_t parent = awaiting->ids[awaiting->count - 2];
        if (--awaiting->ids[awaiting->count - 1] == 0)
            awaiting->count -= 2;
        uint64_t token = cursor_varint(&decoding->tokens);
        uint32_t name = decode_name(decoding, tree->frames.nodes[parent].name, token & CODE_MASK);
        sound = name && note_frame(decoding, tree, tree_append(&tree->frames, parent, name), token);
    }
    return sound && !cursor_left(&decoding->tokens) && !cursor_left(&decoding->references) &&
           !decoding->references.overrun;
}

bool decode_tree(struct decoder *decoder, struct decoded_metric *metric) {
    struct stored_tree *tree = &metric->tree;
    struct buffer tokens = {0}, references = {0};
    bool decoded =
        section_unpack(&decoder->sections, metric->number, "tree", &tokens, decoder->report) &&
        section_unpack(&decoder->sections, metric->number, "references", &references, decoder->report);
    struct tree_decoding decoding = {.tokens = cursor_over(buffer_span(&tokens)),
                                     .references = cursor_over(buffer_span(&references)),
                                     .recent = array_new(decoder->name_count, sizeof *decoding.recent),
                                     .unused_name = metric->head->first_name,
                                     .name_count = decoder->name_count};
    if (decoded) {
        bool has_memory = tree_init(&tree->frames) && decoding.recent;
        tree_expect_nodes(&tree->frames, tokens.length);
        bool sound = has_memory && decode_frames(&decoding, tree);
        if (!has_memory || tree->frames.fault || tree->leaves.failed || decoding.awaiting.failed)
            decoded =
                report_fail(decoder->report, "%s", tree->frames.fault ? tree->frames.fault : OUT_OF_MEMORY);
        else if (!sound)
            decoded = fail_damaged(decoder, "tree");
    }
    free(decoding.recent);
    free(decoding.awaiting.ids);
    buffer_destroy(&tokens);
    buffer_destroy(&references);
    return decoded;
}

uint32_t decoded_name(struct decoder *decoder, uint32_t number) {
    struct stored_name *stored = &decoder->names[number];
    if (stored->name == ROOT_NAME) {
        struct origin origin = key_origin(stored->key);
        struct span text = span_head(stored->key, span_find_byte(stored->key, '\t'));
        stored->name = builder_name_at(decoder->builder, text, stored->kind, &origin);
        name_add_owner(&decoder->builder->profile.names, stored->name, stored->owner);
    }
    return stored->name;
}

uint32_t *add_frames(struct decoder *decoder, const struct stored_tree *tree) {
    const struct node *frames = tree->frames.nodes;
    uint32_t *nodes = array_new(tree->frames.node_count, sizeof *nodes);
    for (size_t frame = 1; nodes && frame < tree->frames.node_count; frame++)
        nodes[frame] = builder_child(decoder->builder, nodes[frames[frame].parent],
                                     decoded_name(decoder, frames[frame].name));
    return nodes;
}
