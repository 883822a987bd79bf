#include "os/sockets.h"

#include <errno.h>
#include <poll.h>

void os_wait_for_socket(intptr_t socket, int milliseconds) {
  poll(&(struct pollfd){.fd = (int)socket, .events = POLLIN}, 1, milliseconds);
}

bool os_port_was_in_use(void) { return errno == EADDRINUSE; }
