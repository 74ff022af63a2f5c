// The sections of an embedded profile, and their way into a document and out of it.
#ifndef FLAMEC_STORED_SECTIONS_H
#define FLAMEC_STORED_SECTIONS_H

#include "base/dictionary.h"
#include "base/report.h"

// Starts zeroed.
struct sections {
    struct dictionary names; // in the order of `items`
    struct buffer *items;
    size_t capacity;
    bool failed; // memory ran out
};

void sections_destroy(struct sections *sections);

// Stands for the metric of a section that belongs to none.
#define NO_METRIC SIZE_MAX

// Adds a section, unless it is empty, and takes over its bytes.
void sections_add(struct sections *sections, size_t metric, const char *name, struct buffer *bytes);

// Returns the section's bytes, or NULL if it is absent.
struct buffer *sections_find(const struct sections *sections, size_t metric, const char *name);

// Deflates the sections, empties them, and appends their elements. Returns false when memory has run out.
bool sections_pack(struct sections *sections, struct buffer *out, unsigned jobs);

// Takes the sections out of an SVG or HTML file, still deflated, and sets the format's version.
bool sections_gather(struct sections *sections, struct span document, unsigned *version,
                     struct report *report);

// Appends a gathered section's bytes. An absent one has none.
bool section_unpack(const struct sections *sections, size_t metric, const char *name, struct buffer *out,
                    struct report *report);

#endif
