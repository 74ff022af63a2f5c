#include "write/human.h"

#include "base/number.h"

enum { PLACES = 2, HUNDREDTHS = 100 };

// Within a family, smallest first. The size is in the family's first unit.
static const struct unit {
    enum { TIME, MEMORY } family;
    const char *name, *other_names[2];
    double size;
} units[] = {
    {TIME, "ns", {"nanoseconds"}, 1},    {TIME, "µs", {"us", "microseconds"}, 1e3},
    {TIME, "ms", {"milliseconds"}, 1e6}, {TIME, "s", {"seconds"}, 1e9},
    {MEMORY, "bytes", {NULL}, 1},        {MEMORY, "KiB", {NULL}, 0x1p10},
    {MEMORY, "MiB", {NULL}, 0x1p20},     {MEMORY, "GiB", {NULL}, 0x1p30},
    {MEMORY, "TiB", {NULL}, 0x1p40},
};

static const struct unit *unit_named(const char *name) {
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        if (strcmp(name, unit->name) == 0)
            return unit;
        for (size_t i = 0; i < COUNT_OF(unit->other_names) && unit->other_names[i]; i++)
            if (strcmp(name, unit->other_names[i]) == 0)
                return unit;
    }
    return NULL;
}

// The largest of which the amount is at least one, or else its own.
static const struct unit *fitting_unit(double amount, const struct unit *own) {
    const struct unit *unit = own;
    while (unit + 1 < units + COUNT_OF(units) && unit[1].family == own->family &&
           amount * own->size >= unit[1].size)
        unit++;
    return unit;
}

// Final zeros stay, so that a column's points line up.
static void add_with_two_places(struct buffer *out, double value) {
    uint64_t hundredths = round_scaled(value, PLACES);
    buffer_add_grouped(out, hundredths / HUNDREDTHS, 0);
    buffer_printf(out, ".%02u", (unsigned)(hundredths % HUNDREDTHS));
}

bool has_larger_unit(double amount, const char *unit) {
    const struct unit *own = unit_named(unit);
    return own && fitting_unit(amount, own) != own;
}

void add_in_larger_unit(struct buffer *out, double amount, const char *unit) {
    const struct unit *own = unit_named(unit), *larger = fitting_unit(amount, own);
    add_with_two_places(out, amount * own->size / larger->size);
    buffer_printf(out, " %s", larger->name);
}

bool add_rounded_count(struct buffer *out, double count) {
    if (count < 1e6)
        return false;
    add_with_two_places(out, count / (count < 1e9 ? 1e6 : 1e9));
    buffer_add_byte(out, count < 1e9 ? 'M' : 'G');
    return true;
}
