// What the viewer needs to tell noise from change in any view of a differential.
#ifndef FLAMEC_WRITE_SVG_STORE_NOISE_H
#define FLAMEC_WRITE_SVG_STORE_NOISE_H

#include "stored/encode.h"
#include "write/writer.h"

#include <jansson.h>

// Adds a metric's `noise` section, and returns the settings that go with it. Those are JSON's null if noise
// is not known or is too much to store, and NULL when memory has run out. `writing` has the metric's
// comparison.
json_t *store_noise(struct encoder *encoder, size_t metric, const struct writing *writing);

#endif
