// Address space, by the page.
#pragma once

#include <stdbool.h>
#include <stddef.h>

/// Taken from the system only as it is touched. NULL if there is no such range.
void *os_reserve_pages(size_t size);

/// Call it before part of a block is touched. It stays usable until the block is released.
bool os_commit_pages(void *start, size_t size);
void os_release_pages(void *block, size_t size);

/// Gives back the memory under part of a reserved block, whose contents are then lost. `start` is
/// on a page's boundary.
void os_discard_pages(void *start, size_t size);

/// Asks for large pages under any block that is big enough to fill some. Scattered reads of tens of
/// megabytes otherwise spend much of their time on finding pages.
void os_prefer_large_pages(void *block, size_t size);

/// Gives the system the pages that `free` has kept. It may take milliseconds.
void os_trim_heap(void);

// Learning which pages of a reserved block have been written. Pages are counted from its start.

enum { OS_PAGE_BYTES = 4096 };

typedef struct OsWriteWatch OsWriteWatch;

/// NULL where the system cannot tell.
OsWriteWatch *os_watch_writes(void *block, size_t size);

/// Sets `written` for those of the first pages that may have changed since they were last
/// forgotten. False if it cannot tell.
bool os_find_written(OsWriteWatch *watch, size_t count, bool *written);
void os_forget_writes(OsWriteWatch *watch, size_t first, size_t count);

/// NULL is allowed.
void os_stop_watching_writes(OsWriteWatch *watch);
