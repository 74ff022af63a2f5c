#ifndef FLAMEC_READ_NATIVE_PERF_BID_H
#define FLAMEC_READ_NATIVE_PERF_BID_H

#include "read/reader.h"

enum bid perf_bid(struct span head);

#endif
