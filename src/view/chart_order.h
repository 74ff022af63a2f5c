// The order of a flame chart: lane by lane, then by time, then by place in the input. A lane is a thread.
#ifndef FLAMEC_VIEW_CHART_ORDER_H
#define FLAMEC_VIEW_CHART_ORDER_H

#include "view/placing.h"

// Returns each set's lane, numbered in the chart's order; NULL when memory has run out.
uint32_t *number_lanes(const struct label_sets *sets);

// Returns the numbers of a series' rows in that order, or NULL when memory has run out. `lanes` is by set.
uint32_t *order_rows_as_chart(const struct series *series, const uint32_t *lanes);

// Fills the selection's `chart`. Returns false when memory has run out.
bool order_chart(struct selection *selection, const struct placing *placing);

#endif
