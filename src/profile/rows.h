// The columns of a series, and the indexes that find the row for a sample. For series.c alone.
#ifndef FLAMEC_PROFILE_ROWS_H
#define FLAMEC_PROFILE_ROWS_H

#include "profile/series.h"

void rows_free_columns(struct series *series);

// Adds the sample to a row that it may share, or else to a new one.
void rows_put(struct series *series, const struct sample *sample);

// Asks the processor for what rows_put will need for these samples.
void rows_prefetch(const struct series *series, const struct sample *samples, size_t count);

// Moves the rows into the given order. Returns false when memory has run out.
bool rows_reorder(struct series *series, const uint32_t *order);

#endif
