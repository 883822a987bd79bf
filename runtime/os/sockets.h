// UDP over IPv4 and IPv6, and a TCP server. No call waits, but for looking a name up and
// `os_wait_for_sockets`.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { OS_IPV4, OS_IPV6, OS_FAMILY_COUNT } OsFamily;

/// It has no padding, so two can be compared as bytes.
typedef struct {
  uint8_t ip[16]; ///< of IPv4, the first four
  uint32_t scope; ///< the interface, for a link-local address
  uint16_t port;
  uint16_t family;
} OsAddress;

typedef intptr_t OsSocket;

enum { OS_NO_SOCKET = -1, OS_MAX_ADDRESS_TEXT = 80 };

/// The addresses of a name or of an address in digits, the best first; none if it has none.
size_t os_look_up(const char *name, uint16_t port, OsAddress *found, size_t most);

/// "127.0.0.1:7777" or "[::1]:7777".
void os_format_address(const OsAddress *address, char text[OS_MAX_ADDRESS_TEXT]);

/// For one family alone. A port of 0 becomes the one that it gets. On failure see `errno`.
OsSocket os_open_socket(OsAddress *address);
void os_close_socket(OsSocket socket);

/// Whether that is why this thread's last call on a socket failed.
bool os_port_was_in_use(void);

/// What cannot be sent is lost, as any datagram may be.
void os_send(OsSocket socket, const OsAddress *to, const void *bytes, size_t size);

/// False if nothing is there. `*size` is the room, and becomes the size; the rest is cut off.
bool os_receive(OsSocket socket, OsAddress *from, void *bytes, size_t *size);

/// The same as `os_open_socket`, for a server.
OsSocket os_listen(OsAddress *address);

/// OS_NO_SOCKET if nobody is waiting.
OsSocket os_accept(OsSocket listener);

// Each leaves in `*size` how much it could move for now. False once the connection has ended.
bool os_stream_send(OsSocket socket, const void *bytes, size_t *size);
bool os_stream_receive(OsSocket socket, void *bytes, size_t *size);

enum { OS_MAX_WAITED = 64 };

/// Returns when one has something to read, or the time is up. OS_NO_SOCKET is passed over.
void os_wait_for_sockets(const OsSocket *sockets, size_t count, int milliseconds);
