// The profiler's marks and ranges; see ../library_types.h.
#pragma once

typedef unsigned long nvtxRangeId_t;

void nvtxMarkA(const char*);
int nvtxRangePushA(const char*);
int nvtxRangePop(void);
nvtxRangeId_t nvtxRangeStartA(const char*);
void nvtxRangeEnd(nvtxRangeId_t);

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
