// The text layouts of a VisualVM export. Each feeds the same rows, and returns false once reading has failed.
#ifndef FLAMEC_READ_VISUALVM_LAYOUTS_H
#define FLAMEC_READ_VISUALVM_LAYOUTS_H

#include "read/java/visualvm/rows.h"

bool is_csv_export(struct span head);
bool read_csv_export(struct rows *rows);

// XML and HTML.
bool is_markup_export(struct span head);
bool read_markup_export(struct rows *rows);

#endif
