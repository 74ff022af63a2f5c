// The tree that d3-flame-graph loads, and that `-f json` writes:
//
//     {"name": "all", "value": 5, "before": 4, "children": [{"name": "main", "value": 3, …}]}
//
// Values are totals, and only a differential has `before`. Members come in any order, so a node's name may be
// known only after its children. d3-flame-graph can also be told that values are self weights; such a tree
// shows itself by a node that weighs less than its children.
#include "read/json.h"

struct branch {
    uint32_t parent, name;
    uint32_t node; // in the call tree
    bool has_value[SIDES];
    struct decimal value[SIDES];
    struct decimal below[SIDES]; // the sum of its children's totals
};

// A parent comes before its children.
struct branches {
    struct json *json;
    struct branch *items;
    size_t count, capacity;
    bool has_side[SIDES], has_delta, has_self_values;
};

static struct decimal decimal_add(struct decimal a, struct decimal b) {
    uint32_t billionths = a.billionths + b.billionths;
    uint64_t whole = saturating_add(saturating_add(a.whole, b.whole), billionths / BILLION);
    return (struct decimal){whole, billionths % BILLION};
}

// How much larger the first is; 0 if it is not.
static struct decimal decimal_excess(struct decimal a, struct decimal b) {
    bool borrows = a.billionths < b.billionths;
    if (a.whole < b.whole || (a.whole == b.whole && borrows))
        return (struct decimal){0};
    return (struct decimal){a.whole - b.whole - borrows,
                            a.billionths + (borrows ? BILLION : 0) - b.billionths};
}

// Returns NO_ITEM after a failure.
static uint32_t add_branch(struct branches *branches, uint32_t parent) {
    if (!JSON_MAKE_ROOM(branches->json, branches->items, branches->capacity, branches->count))
        return NO_ITEM;
    branches->items[branches->count] = (struct branch){.parent = parent, .name = NO_ITEM};
    return (uint32_t)branches->count++;
}

static void take_value(struct branches *branches, struct branch *branch, enum side side) {
    bool is_null = json_peek(branches->json) == JSON_VALUE_NULL;
    struct json_decimal value = json_take_decimal(branches->json);
    if (value.is_negative)
        json_fail(branches->json, "a value is negative");
    branch->value[side] = value.size;
    branch->has_value[side] = !is_null;
    branches->has_side[side] |= !is_null;
}

static uint32_t take_name(struct json *json, bool is_top) {
    struct span name = json_take_text(json);
    bool is_root = is_top && (name.length == 0 || span_is(name, "all") || span_is(name, "root"));
    return is_root ? ROOT_NAME : reading_name(json->reading, name, KIND_UNKNOWN);
}

// Returns whether the branch's children come next, and false at its end.
static bool take_members(struct branches *branches, struct branch *branch) {
    struct json *json = branches->json;
    for (struct span key; json_next_member(json, &key);) {
        if (span_is(key, "children"))
            return true;
        if (span_is(key, "name")) {
            branch->name = take_name(json, branch->parent == NO_ITEM);
        } else if (span_is(key, "value")) {
            take_value(branches, branch, AFTER);
        } else if (span_is(key, "before")) {
            take_value(branches, branch, BEFORE);
        } else {
            branches->has_delta |= span_is(key, "delta");
            json_skip(json);
        }
    }
    return false;
}

// Fractions may have been rounded, so a shortfall counts only from a whole unit or a hundredth of the value.
static bool falls_short(struct decimal value, struct decimal below) {
    struct decimal shortfall = decimal_excess(below, value);
    return shortfall.whole > 0 || shortfall.billionths > decimal_scaled(value, DECIMAL_PLACES - 2);
}

static void end_branch(struct branches *branches, const struct branch *branch) {
    for (enum side side = AFTER; side <= BEFORE; side++) {
        struct decimal total = branch->has_value[side] ? branch->value[side] : branch->below[side];
        branches->has_self_values |= falls_short(total, branch->below[side]);
        if (branch->parent != NO_ITEM) {
            struct decimal *sum = &branches->items[branch->parent].below[side];
            *sum = decimal_add(*sum, total);
        }
    }
}

static bool is_weightless(const struct branch *branch) {
    return !branch->has_value[AFTER] && !branch->has_value[BEFORE];
}

static void take_tree(struct branches *branches) {
    struct json *json = branches->json;
    for (uint32_t at = add_branch(branches, NO_ITEM); at != NO_ITEM && !json->reading->failed;) {
        if (take_members(branches, &branches->items[at])) {
            json_open(json, JSON_VALUE_ARRAY);
        } else {
            end_branch(branches, &branches->items[at]);
            bool is_leaf = at + 1 == branches->count;
            if (is_leaf && is_weightless(&branches->items[at]))
                branches->count--;
            at = branches->items[at].parent;
        }
        if (at != NO_ITEM && json_next_item(json)) {
            json_open(json, JSON_VALUE_OBJECT);
            at = add_branch(branches, at);
        }
    }
}

static void place_branches(struct branches *branches) {
    struct reading *reading = branches->json->reading;
    for (size_t i = 0; i < branches->count; i++) {
        struct branch *branch = &branches->items[i];
        if (branch->name == NO_ITEM)
            branch->name = i == 0 ? ROOT_NAME : reading_name(reading, SPAN(""), KIND_UNKNOWN);
        uint32_t parent = i == 0 ? ROOT : branches->items[branch->parent].node;
        branch->node =
            branch->name == ROOT_NAME ? parent : builder_child(reading->builder, parent, branch->name);
    }
}

static void add_side(const struct branches *branches, enum side side) {
    struct reading *reading = branches->json->reading;
    struct metric metric = reading_plain_metric(reading);
    uint32_t series = side == AFTER ? builder_metric(reading->builder, &metric)
                                    : builder_metric_before(reading->builder, &metric);
    for (size_t i = 0; i < branches->count; i++) {
        const struct branch *branch = &branches->items[i];
        struct decimal self = branches->has_self_values
                                  ? branch->value[side]
                                  : decimal_excess(branch->value[side], branch->below[side]);
        if (self.whole || self.billionths)
            builder_sample(
                reading->builder, series,
                (struct sample){.node = branch->node, .weight = self.whole, .billionths = self.billionths});
    }
}

static void add_tree(struct branches *branches) {
    struct reading *reading = branches->json->reading;
    if (branches->has_self_values)
        reading_warn(reading,
                     "a node weighs less than its children, so all values are taken as self weights");
    if (branches->has_delta && !branches->has_side[BEFORE])
        reading_warn(reading, "`delta` is not drawn: a differential needs each node's `before`");
    place_branches(branches);
    add_side(branches, AFTER);
    if (branches->has_side[BEFORE])
        add_side(branches, BEFORE);
}

static bool read_document(struct json *json, void *context) {
    (void)context;
    struct branches branches = {.json = json};
    if (json_open_document(json))
        take_tree(&branches);
    if (branches.has_side[AFTER] && !json->reading->failed)
        add_tree(&branches);
    free(branches.items);
    return branches.has_side[AFTER];
}

static bool read_d3(struct reading *reading) {
    return json_read_documents(reading, read_document, NULL);
}

// These keys are common, so the first of all must be one of them.
static enum bid bid_d3(struct span head) {
    struct span first = json_in_head(head);
    bool is_object = span_skip(&first, "{");
    first = span_trim(first);
    bool starts_well = span_starts(first, "\"name\"") || span_starts(first, "\"value\"") ||
                       span_starts(first, "\"children\"") || span_starts(first, "\"before\"");
    return is_object && starts_well && json_head_has(head, "name") && json_head_has(head, "value") &&
                   json_head_has(head, "children")
               ? BID_CERTAIN
               : BID_NONE;
}

const struct reader d3_reader = {
    .format = {"json", "the tree that d3-flame-graph loads"},
    .bid = bid_d3,
    .read = read_d3,
};
