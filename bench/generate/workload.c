#include "workload.h"

#include "base/number.h"
#include "profile/tree.h"

#include <math.h>

enum { MOST_CALLEES = 8, ENTRY_POINTS = 16, LONGEST_NAME = 96 };

struct function_model {
    char name[LONGEST_NAME];
    uint32_t callees[MOST_CALLEES], callee_count;
};

// Up to its trunk a stack keeps to the hot callees. After that it ends with one chance in `ending`.
static const struct {
    uint32_t functions, trunk, ending;
} styles[] = {[JAVA_NAMES] = {20000, 40, 30}, [NATIVE_NAMES] = {50000, 8, 12}};

void *must(void *pointer) {
    if (!pointer) {
        fputs("generate: " OUT_OF_MEMORY "\n", stderr);
        exit(EXIT_FAILURE);
    }
    return pointer;
}

// Knuth's MMIX generator, of which only the high bits are any good.
uint64_t workload_random(struct workload *workload, uint64_t bound) {
    workload->random_state = workload->random_state * 6364136223846793005U + 1442695040888963407U;
    return (workload->random_state >> 24) % bound;
}

// Favours small numbers: each is e^rate times as likely as the next.
static uint32_t skewed(struct workload *workload, double rate) {
    enum { STEPS = 1 << 30 };
    return (uint32_t)(-log((double)(workload_random(workload, STEPS) + 1) / STEPS) / rate);
}

static void add_words(struct workload *workload, struct buffer *name, size_t count, const char *after,
                      bool capital) {
    static const char *const words[] = {
        "account",  "adapter", "apply",  "audit",  "basket",   "binder",   "block",   "broker",
        "build",    "commit",  "config", "cursor", "decode",   "delegate", "engine",  "fetch",
        "flush",    "frame",   "gate",   "graph",  "image",    "io",       "journal", "ledger",
        "listener", "merge",   "order",  "page",   "price",    "queue",    "route",   "schema",
        "select",   "socket",  "store",  "table",  "template", "token",    "update",  "worker"};
    while (count-- > 0) {
        const char *word = words[workload_random(workload, COUNT_OF(words))];
        buffer_printf(name, "%c%s%s", capital ? word[0] - 'a' + 'A' : word[0], word + 1, after);
    }
}

static void make_name(struct workload *workload, struct buffer *name) {
    if (workload->style == NATIVE_NAMES) {
        add_words(workload, name, 1, "_", false);
        add_words(workload, name, 1, "", false);
        buffer_add_integer(name, workload_random(workload, 100));
        return;
    }
    buffer_add_string(name, "org.");
    add_words(workload, name, 3, ".", false);
    add_words(workload, name, 3, "", true);
    buffer_add_byte(name, '.');
    add_words(workload, name, 1, "", false);
    add_words(workload, name, 1, "", true);
}

void workload_init(struct workload *workload, enum name_style style, size_t size, uint64_t seed) {
    static const uint32_t callee_counts[] = {1, 1, 1, 1, 1, 2, 3, MOST_CALLEES};
    uint32_t count = styles[style].functions;
    *workload = (struct workload){size, style, count, must(calloc(count, sizeof *workload->functions)), 1};
    struct buffer name = {0};
    for (struct function_model *function = workload->functions; function < workload->functions + count;
         function++) {
        make_name(workload, buffer_clear(&name));
        snprintf(function->name, sizeof function->name, "%s", buffer_string(&name));
        function->callee_count = callee_counts[workload_random(workload, COUNT_OF(callee_counts))];
        for (uint32_t i = 0; i < function->callee_count; i++)
            function->callees[i] = (uint32_t)workload_random(workload, count);
    }
    buffer_destroy(&name);
    workload->random_state ^= seed;
}

void workload_destroy(struct workload *workload) {
    free(workload->functions);
}

const char *workload_name(const struct workload *workload, uint32_t function) {
    return workload->functions[function].name;
}

void workload_next_stack(struct workload *workload, struct stack *stack) {
    uint32_t trunk = styles[workload->style].trunk, at = skewed(workload, 0.7) % ENTRY_POINTS;
    stack->depth = 0;
    do {
        stack->functions[stack->depth++] = at;
        const struct function_model *caller = &workload->functions[at];
        at = caller->callees[skewed(workload, stack->depth < trunk ? 3.0 : 1.2) % caller->callee_count];
    } while (stack->depth < trunk ||
             (stack->depth < MAX_DEPTH && workload_random(workload, styles[workload->style].ending) > 0));
}

// Puts the rows of all nodes but the root in depth-first order. A node's parent comes before it.
static struct row *order_rows(const struct tree *tree, const struct id_list *leaves) {
    struct placed_row {
        struct row row;
        size_t descendants, next_place; // the second is where its next child goes
    } *nodes = must(calloc(tree->node_count, sizeof *nodes));
    for (size_t i = 0; i < leaves->count; i++)
        nodes[leaves->ids[i]].row.self++;
    for (size_t node = tree->node_count; node-- > ROOT + 1;) {
        struct placed_row *own = &nodes[node], *parent = &nodes[tree->nodes[node].parent];
        own->row.total += own->row.self;
        parent->row.total += own->row.total;
        parent->row.children++;
        parent->descendants += own->descendants + 1;
    }
    struct row *rows = must(calloc(tree->node_count, sizeof *rows));
    for (size_t node = ROOT + 1; node < tree->node_count; node++) {
        struct placed_row *own = &nodes[node], *parent = &nodes[tree->nodes[node].parent];
        own->row.function = tree->nodes[node].name;
        own->row.depth = parent == &nodes[ROOT] ? 0 : parent->row.depth + 1;
        rows[parent->next_place] = own->row;
        own->next_place = parent->next_place + 1;
        parent->next_place += own->descendants + 1;
    }
    free(nodes);
    return rows;
}

struct row *workload_tree(struct workload *workload, size_t *row_count) {
    struct tree tree;
    struct id_list leaves = {0};
    must(tree_init(&tree) ? &tree : NULL);
    for (struct stack stack; tree.node_count <= *row_count && !tree.fault;) {
        workload_next_stack(workload, &stack);
        uint32_t node = ROOT;
        for (size_t i = 0; i < stack.depth; i++)
            node = tree_child(&tree, node, stack.functions[i]);
        id_list_push(&leaves, node);
    }
    must(tree.fault || leaves.failed ? NULL : &tree);
    struct row *rows = order_rows(&tree, &leaves);
    *row_count = tree.node_count - 1;
    free(leaves.ids);
    tree_destroy(&tree);
    return rows;
}

bool workload_wants_more(const struct workload *workload, FILE *out) {
    return !ferror(out) && (size_t)ftello(out) < workload->size;
}

void store_big_endian(char *at, uint64_t value, size_t size) {
    for (; size-- > 0; value >>= 8)
        at[size] = (char)value;
}

void add_big_endian(struct buffer *out, uint64_t value, size_t size) {
    store_big_endian(must(buffer_reserve(out, size)), value, size);
    out->length += size;
}

void write_and_destroy(FILE *out, struct buffer *file) {
    fwrite(must(file->failed ? NULL : file->data), 1, file->length, out);
    buffer_destroy(file);
}
