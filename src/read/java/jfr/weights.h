// States a route's metric, in the unit that the recording's settings allow, and weighs events in that unit.
#ifndef FLAMEC_READ_JFR_WEIGHTS_H
#define FLAMEC_READ_JFR_WEIGHTS_H

#include "read/java/jfr/events.h"
#include "read/java/jfr/settings.h"

// `cpu`, for samples whose period is known.
struct metric jfr_cpu_metric(void);

// Declares the metric, and sets the members of the route that are left for its chunk's turn.
void jfr_declare(struct builder *builder, const struct jfr_settings *settings, const struct jfr_type *type,
                 const struct jfr_rule *rule, struct jfr_route *route);

// Sets the weight, count and duration of a sample that has its time.
void jfr_weigh(struct sample *sample, const struct jfr_event *event, const struct jfr_route *route,
               const struct jfr_clock *clock, const struct jfr_settings *settings);

// The bytes of an object whose size an older JDK does not record. `elements` is negative unless it is an
// array.
uint64_t jfr_estimate_size(struct span class_name, int32_t elements);

#endif
