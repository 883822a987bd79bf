// The wall clock, for hosts and tools. No game may depend on it.
#pragma once

/// From some moment; it never goes back.
double os_seconds(void);

/// It may wake early. It returns at once unless `seconds` is positive.
void os_sleep(double seconds);
