// The file that --nameattr names. A line is a function's name and then, after tabs, key=value pairs.
#ifndef FLAMEC_WRITE_SVG_NAMEATTR_H
#define FLAMEC_WRITE_SVG_NAMEATTR_H

#include "base/report.h"
#include "profile/names.h"

#include <jansson.h>

// Returns an object with, for each name, an object of attributes that are safe to write; NULL on an error.
// `title` replaces the box's title, and `href` makes it a link.
json_t *nameattr_read(const char *path, struct report *report);

// Returns a name's attributes, or NULL. `all` may be NULL.
json_t *nameattr_of(json_t *all, const struct names *names, uint32_t name);

#endif
