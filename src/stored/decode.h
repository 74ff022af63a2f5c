// Reads the profile that a document embeds, in any version, into a builder.
#ifndef FLAMEC_STORED_DECODE_H
#define FLAMEC_STORED_DECODE_H

#include "profile/builder.h"

bool stored_decode(struct builder *builder, struct span document, struct report *report);

#endif
