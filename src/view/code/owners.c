#include "view/code/owners.h"

#include "base/parallel.h"
#include "base/pattern.h"
#include "profile/function_names.h"
#include "view/code/guess.h"
#include "view/code/whereabouts.h"

// With less than the first share of the weight under code of the user's, the program is taken to be a library
// or a runtime itself. Layers then count as the user's until they cover the second.
#define LEAST_OWN_SHARE 0.01
#define WANTED_OWN_SHARE 0.5

enum { NAMES_A_TASK = 2048 };

struct guessing {
    struct profile *profile;
    size_t count;          // of names
    struct guess *guesses; // by name
    bool has_yours;        // some frame is the user's by more than default
    bool has_runtime;      // a virtual machine runs the program
    bool has_unknown;      // some frame gives no clue
    bool has_closed;       // some frame calls only its own layer
};

// A stored graph has its verdicts, and --own may have given some.
static struct guess guess_unless_settled(const struct known *known, const struct names *names,
                                         uint32_t name) {
    enum owner owner = name_owner(names, name);
    if (owner == OWNER_UNKNOWN)
        return guess_frame(known, names, name);
    return (struct guess){owner == OWNER_USER ? LAYER_YOURS : LAYER_PACKAGE, CALLS_ANYTHING};
}

struct name_tasks {
    const struct guessing *guessing;
    const struct known *known;
};

static void guess_some_names(void *context, size_t task) {
    const struct name_tasks *tasks = context;
    const struct guessing *guessing = tasks->guessing;
    size_t first = ROOT_NAME + 1 + task * NAMES_A_TASK;
    for (size_t name = first; name < first + NAMES_A_TASK && name < guessing->count; name++)
        guessing->guesses[name] =
            guess_unless_settled(tasks->known, &guessing->profile->names, (uint32_t)name);
}

static bool guess_each_name(struct guessing *guessing, unsigned jobs) {
    struct known known;
    bool ready = known_init(&known);
    size_t tasks = guessing->count / NAMES_A_TASK + 1;
    if (ready)
        parallel_run(tasks, tasks > 1 ? parallel_jobs(jobs) : 1, guess_some_names,
                     &(struct name_tasks){guessing, &known});
    for (uint32_t name = ROOT_NAME + 1; ready && name < guessing->count; name++) {
        struct guess guess = guessing->guesses[name];
        guessing->has_yours |= guess.layer == LAYER_YOURS;
        guessing->has_unknown |= guess.layer == LAYER_UNKNOWN;
        guessing->has_closed |= guess.calls == CALLS_OWN_LAYER;
        guessing->has_runtime |= guess.calls == CALLS_OWN_LAYER && guess.layer == LAYER_RUNTIME;
    }
    known_destroy(&known);
    return ready;
}

// In V8's profiles every function of a script has a file, so one without is built in.
static void find_built_ins(struct guessing *guessing) {
    const struct names *names = &guessing->profile->names;
    bool has_node = false;
    for (uint32_t name = ROOT_NAME + 1; names->has_definitions && !has_node && name < guessing->count; name++)
        has_node = span_starts(name_origin(names, name).file, "node:");
    for (uint32_t name = ROOT_NAME + 1; has_node && name < guessing->count; name++)
        if (guessing->guesses[name].layer == LAYER_UNKNOWN && name_origin(names, name).file.length == 0)
            guessing->guesses[name].layer = LAYER_RUNTIME;
}

// How often a name is called from inside a closed layer, less how often it is not. Counting keeps one badly
// unwound stack from deciding.
struct votes {
    int32_t balance;
    uint8_t layer; // the outermost that it was called from
};

static void count_votes(const struct guess *guesses, const struct tree *tree, struct votes *votes,
                        uint8_t *inside) {
    const struct node *nodes = tree->nodes;
    for (size_t node = ROOT + 1, count = tree->node_count; node < count; node++) {
        uint32_t name = nodes[node].name;
        struct guess guess = guesses[name];
        if (guess.calls == CALLS_ANYTHING)
            continue;
        uint8_t layer = inside[nodes[node].parent];
        inside[node] = guess.calls == CALLS_OWN_LAYER ? guess.layer : layer;
        if (guess.layer != LAYER_UNKNOWN)
            continue;
        votes[name].balance += layer ? 1 : -1;
        if (layer > votes[name].layer)
            votes[name].layer = layer;
    }
}

// Frames that nothing else is known of belong to the kernel or the runtime that calls them.
static bool guess_by_callers(struct guessing *guessing) {
    struct votes *votes = array_new(guessing->count, sizeof *votes);
    // For each node the closed layer that it is in, or 0. Not array_new, which touches every page.
    uint8_t *inside = calloc(guessing->profile->tree.node_count, sizeof *inside);
    bool ready = votes && inside;
    if (ready)
        count_votes(guessing->guesses, &guessing->profile->tree, votes, inside);
    for (uint32_t name = ROOT_NAME + 1; ready && name < guessing->count; name++)
        if (guessing->guesses[name].layer == LAYER_UNKNOWN && votes[name].balance > 0)
            guessing->guesses[name].layer = votes[name].layer;
    free(votes);
    free(inside);
    return ready;
}

// How near a frame is to being the user's. Under a virtual machine, the root and `main` are only the names of
// the process and of its launcher.
static uint8_t nearness(const struct guessing *guessing, struct node node) {
    uint8_t layer = guessing->guesses[node.name].layer;
    if (layer != LAYER_UNKNOWN)
        return layer == LAYER_MARKER ? LAYER_UNNAMED : layer;
    bool is_launcher =
        guessing->has_runtime &&
        (node.parent == ROOT || span_is(name_shown(&guessing->profile->names, node.name), "main"));
    return is_launcher ? LAYER_UNNAMED : LAYER_YOURS;
}

// Adds each sample's share of its metric to the layer in its stack that is nearest to the user's.
static bool weigh_layers(const struct guessing *guessing, double shares[LAYER_COUNT]) {
    const struct profile *profile = guessing->profile;
    uint8_t *nearest = array_new(profile->tree.node_count, sizeof *nearest);
    if (!nearest)
        return false;
    nearest[ROOT] = LAYER_UNNAMED;
    for (uint32_t node = ROOT + 1; node < profile->tree.node_count; node++) {
        uint8_t own = nearness(guessing, profile->tree.nodes[node]),
                above = nearest[profile->tree.nodes[node].parent];
        nearest[node] = own < above ? own : above;
    }
    const struct series *series = &profile->series[0];
    uint64_t weights[LAYER_COUNT] = {0};
    for (size_t row = 0; row < series->row_count; row++)
        weights[nearest[series->nodes[row]]] += series->weights[row];
    for (int layer = 0; series->total.weight && layer < LAYER_COUNT; layer++)
        shares[layer] = (double)weights[layer] / (double)series->total.weight;
    free(nearest);
    return true;
}

// Mostly the innermost frames of a few samples settle it, which spares a walk through the tree.
static bool leaves_are_enough(const struct guessing *guessing) {
    const struct series *series = &guessing->profile->series[0];
    double wanted = LEAST_OWN_SHARE * (double)series->total.weight;
    uint64_t own = 0;
    for (size_t row = 0; row < series->row_count && (double)own <= wanted; row++)
        if (series->nodes[row] != ROOT &&
            nearness(guessing, guessing->profile->tree.nodes[series->nodes[row]]) == LAYER_YOURS)
            own += series->weights[row];
    return (double)own > wanted;
}

// Finds the outermost layer that counts as the user's.
static bool find_own_layer(const struct guessing *guessing, enum layer *own) {
    *own = LAYER_YOURS;
    double shares[LAYER_COUNT] = {0};
    if (guessing->has_yours || guessing->profile->series_count == 0 || leaves_are_enough(guessing))
        return true;
    if (!weigh_layers(guessing, shares))
        return false;
    double covered = shares[LAYER_YOURS];
    if (covered < LEAST_OWN_SHARE)
        while (covered < WANTED_OWN_SHARE && *own < LAYER_UNNAMED)
            covered += shares[++*own];
    return true;
}

// Gives all the frames of a function the layer that is nearest to the user's, of those that are known.
static bool agree_by_function(struct guessing *guessing) {
    struct guess *guesses = guessing->guesses;
    struct function_names functions;
    bool ready = function_names_init(&functions, &guessing->profile->names);
    for (uint32_t name = ROOT_NAME + 1; ready && name < guessing->count; name++) {
        uint8_t layer = guesses[name].layer, *agreed = &guesses[functions.ids[name]].layer;
        if (layer != LAYER_UNKNOWN && (*agreed == LAYER_UNKNOWN || layer < *agreed))
            *agreed = layer;
    }
    for (uint32_t name = ROOT_NAME + 1; ready && name < guessing->count; name++)
        guesses[name].layer = guesses[functions.ids[name]].layer;
    function_names_destroy(&functions);
    return ready;
}

static void set_owners(const struct guessing *guessing, enum layer own) {
    for (uint32_t name = ROOT_NAME + 1; name < guessing->count; name++)
        name_set_owner(&guessing->profile->names, name,
                       guessing->guesses[name].layer <= own ? OWNER_USER : OWNER_LIBRARY);
    guessing->profile->knows_owners = true;
}

static struct guessing guessing_for(struct profile *profile) {
    size_t count = names_count(&profile->names);
    return (struct guessing){
        .profile = profile, .count = count, .guesses = array_new(count, sizeof(struct guess))};
}

void guess_owners(struct profile *profile, unsigned jobs) {
    if (profile->knows_owners)
        return;
    struct guessing guessing = guessing_for(profile);
    enum layer own;
    bool guessed = guessing.guesses && guess_each_name(&guessing, jobs);
    if (guessed)
        find_built_ins(&guessing);
    if (guessed && (!guessing.has_closed || !guessing.has_unknown || guess_by_callers(&guessing)) &&
        agree_by_function(&guessing) && find_own_layer(&guessing, &own))
        set_owners(&guessing, own);
    else
        profile_fail(profile, OUT_OF_MEMORY);
    free(guessing.guesses);
}

// ---- By pattern

static bool is_named_by(struct pattern *pattern, const struct names *names, uint32_t name) {
    struct span shown = name_shown(names, name);
    struct origin origin = origin_with_name(name_origin(names, name), shown);
    return pattern_matches(pattern, shown) || (origin.file.length && pattern_matches(pattern, origin.file)) ||
           (origin.module.length && pattern_matches(pattern, origin.module));
}

static bool claim_matches(struct guessing *guessing, const char *text, struct report *report) {
    struct pattern pattern;
    pattern_init(&pattern, "--own", text, report);
    bool matched = false;
    for (uint32_t name = ROOT_NAME + 1; !pattern.failed && name < guessing->count; name++)
        if (is_named_by(&pattern, &guessing->profile->names, name)) {
            guessing->guesses[name].layer = LAYER_YOURS;
            matched = true;
        }
    pattern_destroy(&pattern);
    guessing->has_yours |= matched;
    if (!matched && !pattern.failed && profile_has_samples(guessing->profile))
        report_warn(report, "--own '%s' matches no frame's name, file or module, so it changes nothing",
                    text);
    return !pattern.failed;
}

bool choose_owners(struct profile *profile, flamec_strings patterns, struct report *report) {
    struct guessing guessing = guessing_for(profile);
    if (!guessing.guesses)
        return report_fail(report, OUT_OF_MEMORY);
    bool chosen = true;
    for (uint32_t name = ROOT_NAME + 1; name < guessing.count; name++)
        guessing.guesses[name].layer =
            is_marker(name_shown(&profile->names, name)) ? LAYER_MARKER : LAYER_PACKAGE;
    for (size_t i = 0; chosen && i < patterns.count; i++)
        chosen = claim_matches(&guessing, patterns.items[i], report);
    chosen = chosen && (agree_by_function(&guessing) || report_fail(report, OUT_OF_MEMORY));
    if (chosen && guessing.has_yours)
        set_owners(&guessing, LAYER_YOURS);
    free(guessing.guesses);
    return chosen;
}
