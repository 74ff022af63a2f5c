// People hide and rename to keep a name out of a graph. An SVG also holds labels, source files and modules,
// where the name must not live on. Failure shows as the profile's fault, or the pattern's.
#ifndef FLAMEC_RESHAPE_WITHHOLD_H
#define FLAMEC_RESHAPE_WITHHOLD_H

#include "base/pattern.h"
#include "flamec.h"
#include "profile/profile.h"

// Whether the pattern matches the value of a label. Ids are not names, and do not count.
bool matches_a_label(struct pattern *pattern, const struct profile *profile);

// Removes those labels, or applies a rule to their values. The view must no longer go by them.
void hide_labels(struct pattern *pattern, struct profile *profile);
void rename_labels(struct pattern *rule, struct profile *profile);

// A frame loses its file and its module if the rule matches either of them, or its name.
void forget_origins(struct pattern *rule, struct profile *profile);

#endif
