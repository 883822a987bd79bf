// What ENet leaves to its caller.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Returns when there is something to read, or the time is up.
void os_wait_for_socket(intptr_t socket, int milliseconds);

/// Whether that is why this thread's last call on a socket failed.
bool os_port_was_in_use(void);
