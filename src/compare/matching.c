// Four steps, each on what the one before left: spellings, numbers in names, numbered threads, and renamed
// roots. Names change only where that brings the sides together, so two recordings that agree keep theirs.
#include "compare/matching.h"

#include "compare/renamed_roots.h"
#include "compare/steady_names.h"

// Under this share on both sides, the comparison is more likely a mistake than a change.
#define LEAST_MATCHING_SHARE 0.5

// These stand for one thing whatever their number. An address that both sides have is better kept.
enum { TAKES_SHARED_NAMES = UNSTEADY_THREAD | UNSTEADY_LAMBDA | UNSTEADY_TIER | UNSTEADY_KERNEL_MARK };

struct matching {
    struct selection *selection;
    struct profile *profile;
    struct presence presence;
    struct steady_name steady;
    size_t renamed_count;
    unsigned removed; // from those names
};

// ---- Renaming

static bool record_renamings(struct matching *matching, const uint32_t *new_names) {
    struct id_list *renamings = &matching->selection->renamings;
    for (uint32_t name = ROOT_NAME + 1; name < matching->presence.name_count; name++)
        if (new_names[name] != ROOT_NAME) {
            id_list_push(renamings, name);
            id_list_push(renamings, new_names[name]);
        }
    return !renamings->failed;
}

// `new_names` has, for each name, another or ROOT_NAME. `any_row` is false if only the first row takes them.
static bool rename_frames(struct matching *matching, const uint32_t *new_names, bool any_row) {
    struct selection *selection = matching->selection;
    struct tree tree;
    uint32_t *places = tree_init(&tree) ? array_new(selection->node_count, sizeof *places) : NULL;
    for (size_t node = ROOT + 1; places && node < selection->node_count; node++) {
        struct node frame = selection->nodes[node];
        bool renames = new_names[frame.name] != ROOT_NAME && (any_row || frame.parent == ROOT);
        if (matching->presence.of_node[node])
            places[node] =
                tree_child(&tree, places[frame.parent], renames ? new_names[frame.name] : frame.name);
    }
    bool moved = selection_move(selection, &tree, places);
    free(places);
    return moved && record_renamings(matching, new_names) && presence_find(&matching->presence, selection);
}

// ---- Steady names

// The names that have one steady name. Its entry in the dictionary of groups has the same number.
struct group {
    unsigned sides;
    uint32_t name; // the steady one, once it is needed
};

struct member {
    uint32_t name, group;
    unsigned removed;
};

struct grouping {
    bool of_roots;
    struct dictionary texts;
    struct group *groups;
    struct member *members;
    size_t group_capacity, member_count, member_capacity;
    bool failed;
};

static struct span steady_text(struct matching *matching, uint32_t name, bool is_root) {
    struct span text = name_text(matching->selection->names, name);
    if (is_root)
        steady_name_of_root(&matching->steady, text);
    else
        steady_name_of_code(&matching->steady, text);
    return matching->steady.removed ? buffer_span(&matching->steady.text) : text;
}

static uint32_t add_group(struct grouping *grouping, struct span text) {
    if (!ARRAY_RESERVE(grouping->groups, grouping->group_capacity, grouping->texts.count + 1)) {
        grouping->failed = true;
        return NO_ITEM;
    }
    grouping->groups[grouping->texts.count] = (struct group){0};
    return dictionary_add(&grouping->texts, text, 0);
}

// An unsteady name that only one side has starts a group. Any other can only join one.
static void offer_name(struct grouping *grouping, struct matching *matching, uint32_t name, unsigned sides,
                       bool starts) {
    if (!sides || (starts && sides == ON_BOTH))
        return;
    struct span text = steady_text(matching, name, grouping->of_roots);
    unsigned removed = matching->steady.removed;
    bool can_start = removed && sides != ON_BOTH;
    if (starts != can_start || (!starts && removed && !(removed & TAKES_SHARED_NAMES)))
        return;
    uint32_t group = dictionary_find(&grouping->texts, text);
    if (group == NO_ITEM && starts)
        group = add_group(grouping, text);
    if (group == NO_ITEM || !grouping->groups)
        return;
    grouping->groups[group].sides |= sides;
    if (removed && ARRAY_RESERVE(grouping->members, grouping->member_capacity, grouping->member_count + 1))
        grouping->members[grouping->member_count++] = (struct member){name, group, removed};
    else if (removed)
        grouping->failed = true;
}

static void offer_names(struct grouping *grouping, struct matching *matching, bool starts) {
    const struct presence *presence = &matching->presence;
    for (size_t i = 0; grouping->of_roots && i < presence->roots.count; i++) {
        uint32_t frame = presence->roots.ids[i];
        offer_name(grouping, matching, matching->selection->nodes[frame].name, presence->of_node[frame],
                   starts);
    }
    for (uint32_t name = ROOT_NAME + 1; !grouping->of_roots && name < presence->name_count; name++)
        offer_name(grouping, matching, name, presence->of_name[name], starts);
}

// A function that ran in two tiers on one side, and never on the other, has nothing to be matched with.
static size_t choose_new_names(struct grouping *grouping, struct matching *matching, uint32_t *new_names) {
    struct names *names = &matching->profile->names;
    size_t count = 0;
    for (size_t i = 0; i < grouping->member_count; i++) {
        struct member member = grouping->members[i];
        struct group *group = &grouping->groups[member.group];
        if (group->sides != ON_BOTH)
            continue;
        if (group->name == ROOT_NAME) {
            profile_restore_name_index(matching->profile);
            group->name = names_intern(names, dictionary_key(&grouping->texts, member.group), KIND_UNKNOWN);
        }
        new_names[member.name] = name_add_owner(names, group->name, name_owner(names, member.name));
        matching->removed |= member.removed;
        count++;
    }
    return count;
}

static bool match_steady_names(struct matching *matching, bool of_roots) {
    struct grouping grouping = {.of_roots = of_roots};
    offer_names(&grouping, matching, true);
    bool matched = true;
    if (grouping.member_count) {
        offer_names(&grouping, matching, false);
        uint32_t *new_names = array_new(matching->presence.name_count, sizeof *new_names);
        size_t count = new_names ? choose_new_names(&grouping, matching, new_names) : 0;
        matching->renamed_count += count;
        matched = new_names && (count == 0 || rename_frames(matching, new_names, !of_roots));
        free(new_names);
    }
    matched = matched && !grouping.failed && !grouping.texts.failed;
    dictionary_destroy(&grouping.texts);
    free(grouping.groups);
    free(grouping.members);
    return matched;
}

// The kernel's read is not the C library's, so its mark goes only if the other side has no such marks at all.
static bool has_kernel_marks_on_one_side(const struct matching *matching) {
    const struct names *names = matching->selection->names;
    unsigned sides = 0;
    for (uint32_t name = ROOT_NAME + 1; name < matching->presence.name_count && sides != ON_BOTH; name++)
        if (name_kind(names, name) == KIND_KERNEL && marked_kind(name_text(names, name)) == KIND_KERNEL)
            sides |= matching->presence.of_name[name];
    return is_one_sided(sides);
}

// ---- Renamed roots

// perf calls the code in a binary that has no symbols [app].
static uint32_t bracketed_name(struct matching *matching, uint32_t name) {
    struct buffer *text = buffer_clear(&matching->steady.text);
    buffer_printf(text, "[%.*s]", SPAN_ARG(name_text(matching->selection->names, name)));
    profile_restore_name_index(matching->profile);
    return dictionary_find(&matching->selection->names->clean, buffer_span(text));
}

static bool match_renamed_roots(struct matching *matching) {
    struct selection *selection = matching->selection;
    struct renamed_roots renamed;
    if (!find_renamed_roots(&renamed, selection, &matching->presence))
        return false;
    if (renamed.count == 0)
        return true;
    uint32_t *new_names = array_new(matching->presence.name_count, sizeof *new_names);
    for (size_t i = 0; new_names && i < renamed.count; i++) {
        uint32_t old_name = selection->nodes[renamed.frames[i][BEFORE]].name;
        uint32_t new_name = new_names[old_name] = selection->nodes[renamed.frames[i][AFTER]].name;
        uint32_t old_code = bracketed_name(matching, old_name), new_code = bracketed_name(matching, new_name);
        if (old_code != NO_ITEM && new_code != NO_ITEM)
            new_names[old_code] = new_code;
        buffer_printf(&selection->matches, "%s%.*s before is %.*s after%s",
                      i ? ", " : "Matched as renamed: ", SPAN_ARG(name_text(selection->names, old_name)),
                      SPAN_ARG(name_text(selection->names, new_name)), i + 1 == renamed.count ? ".\n" : "");
    }
    bool matched = new_names && rename_frames(matching, new_names, true);
    free(new_names);
    return matched;
}

// ---- What is said

static void describe_steady_names(const struct matching *matching) {
    struct buffer *out = &matching->selection->matches;
    if (matching->renamed_count == 0)
        return;
    buffer_add_string(out, "Matched ");
    buffer_add_grouped(out, matching->renamed_count, 0);
    buffer_add_string(out, matching->renamed_count == 1 ? " name" : " names");
    buffer_add_string(out, " across the sides, ignoring ");
    add_unsteady_words(out, matching->removed);
    buffer_add_string(out, ".\n");
}

static bool has_lone_root(const struct presence *presence) {
    for (size_t i = 0; i < presence->roots.count; i++)
        if (presence->of_node[presence->roots.ids[i]] != ON_BOTH)
            return true;
    return false;
}

// Whole stacks would be too strict a test: of deep ones, few are sampled twice.
static bool describe_mismatch(const struct matching *matching) {
    struct selection *selection = matching->selection;
    const struct presence *presence = &matching->presence;
    uint32_t *root_of = has_lone_root(presence) ? root_of_each_node(selection) : NULL;
    if (!root_of && has_lone_root(presence))
        return false;
    uint64_t shared[SIDES] = {0};
    const struct stacks *stacks = &selection->stacks;
    for (size_t stack = 0; stack < stacks->count; stack++) {
        uint32_t node = stacks->leaves[stack];
        uint64_t after = stacks->weights[AFTER][stack], before = stacks->weights[BEFORE][stack];
        if ((after | before) && presence->of_name[selection->nodes[node].name] == ON_BOTH &&
            (!root_of || presence->of_node[root_of[node]] == ON_BOTH)) {
            shared[AFTER] += after;
            shared[BEFORE] += before;
        }
    }
    free(root_of);
    for (enum side side = AFTER; side <= BEFORE; side++)
        if ((double)shared[side] >= LEAST_MATCHING_SHARE * (double)selection->totals[side])
            return true;
    struct buffer *out = &selection->mismatch;
    buffer_add_string(out, "Little matches: ");
    buffer_add_percent(out, (double)shared[BEFORE], (double)selection->totals[BEFORE]);
    buffer_add_string(out, " of before and ");
    buffer_add_percent(out, (double)shared[AFTER], (double)selection->totals[AFTER]);
    buffer_add_string(out, " of after has a root and a leaf that the other side has. Check that they are of "
                           "one program, with symbols; --rename and --group-by can align them.\n");
    return true;
}

static bool match_sides(struct matching *matching) {
    struct selection *selection = matching->selection;
    if (!presence_find(&matching->presence, selection))
        return false;
    matching->steady.drops_kernel_mark = has_kernel_marks_on_one_side(matching);
    if (!match_steady_names(matching, false))
        return false;
    matching->steady.stars_numbers = true;
    if (!match_steady_names(matching, false) || !match_steady_names(matching, true) ||
        !match_renamed_roots(matching) || !describe_mismatch(matching))
        return false;
    describe_steady_names(matching);
    return !selection->matches.failed && !selection->mismatch.failed && !matching->steady.text.failed &&
           !matching->steady.scratch.failed;
}

bool selection_init_matched(struct selection *selection, struct profile *profile, const flamec_view *view,
                            struct report *report) {
    if (!selection_init(selection, profile, view, report))
        return false;
    if (!selection->differential || !profile->has_separate_sides || view->chart || view->no_matching)
        return true;
    struct matching matching = {.selection = selection, .profile = profile};
    bool matched = match_sides(&matching);
    presence_destroy(&matching.presence);
    steady_name_destroy(&matching.steady);
    return matched ? profile_check(profile, report) : report_fail(report, OUT_OF_MEMORY);
}
