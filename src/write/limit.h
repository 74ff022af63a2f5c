// --fail-above: what grew beyond noise, and by more than a share of the whole before.
#ifndef FLAMEC_WRITE_LIMIT_H
#define FLAMEC_WRITE_LIMIT_H

#include "write/changes.h"

bool is_above_limit(const struct writing *writing, struct change change);

// Whether the whole or any function's total is. False without the option.
bool exceeds_limit(const struct writing *writing);

// Appends "grew by more than 1% of the whole before", with "beyond noise" where that is known.
void add_limit_words(const struct writing *writing, struct buffer *out);

// Appends a list of what is above the limit, with the causes ahead of their callers. `add_name` appends a
// name.
void add_excesses(const struct writing *writing, struct buffer *out,
                  void (*add_name)(struct buffer *out, struct span name));

// Returns FLAMEC_ABOVE_LIMIT, with that list as the message, or FLAMEC_OK.
flamec_status check_limit(const struct writing *writing);

#endif
