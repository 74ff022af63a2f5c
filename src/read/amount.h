// Numbers in the tables that Instruments and VTune export, whose decimal mark follows the locale.
#ifndef FLAMEC_READ_TREES_AMOUNT_H
#define FLAMEC_READ_TREES_AMOUNT_H

#include "base/number.h"

// Times are kept in milliseconds, to the nanosecond.
enum { MILLISECOND_DECIMALS = 6 };

// Removes a number from the start of the text, with the spaces after it, and leaves its unit. Refuses
// 1,252, whose comma could mark thousands or decimals.
bool take_amount(struct span *text, struct decimal *number);

uint64_t amount_times(struct decimal number, uint64_t factor);

#endif
