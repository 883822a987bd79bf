#include "os/sockets.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BUFFER_SIZE = 256 << 10 };

typedef union {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} SystemAddress;

static OsAddress from_system(const SystemAddress *system) {
  OsAddress address = {.family = system->any.sa_family == AF_INET6 ? OS_IPV6 : OS_IPV4};
  if (address.family == OS_IPV6) {
    memcpy(address.ip, &system->v6.sin6_addr, sizeof system->v6.sin6_addr);
    address.scope = system->v6.sin6_scope_id;
    address.port = ntohs(system->v6.sin6_port);
  } else {
    memcpy(address.ip, &system->v4.sin_addr, sizeof system->v4.sin_addr);
    address.port = ntohs(system->v4.sin_port);
  }
  return address;
}

static socklen_t to_system(const OsAddress *address, SystemAddress *system) {
  memset(system, 0, sizeof *system);
  if (address->family == OS_IPV6) {
    system->v6.sin6_family = AF_INET6;
    system->v6.sin6_port = htons(address->port);
    system->v6.sin6_scope_id = address->scope;
    memcpy(&system->v6.sin6_addr, address->ip, sizeof system->v6.sin6_addr);
    return sizeof system->v6;
  }
  system->v4.sin_family = AF_INET;
  system->v4.sin_port = htons(address->port);
  memcpy(&system->v4.sin_addr, address->ip, sizeof system->v4.sin_addr);
  return sizeof system->v4;
}

size_t os_look_up(const char *name, uint16_t port, OsAddress *found, size_t most) {
  struct addrinfo *all;
  size_t count = 0;
  if (getaddrinfo(name, NULL, &(struct addrinfo){.ai_socktype = SOCK_DGRAM}, &all) != 0) return 0;
  for (const struct addrinfo *each = all; each && count < most; each = each->ai_next) {
    SystemAddress system = {0};
    if (each->ai_family != AF_INET && each->ai_family != AF_INET6) continue;
    memcpy(&system, each->ai_addr, each->ai_addrlen);
    found[count] = from_system(&system);
    found[count].port = port;
    count++;
  }
  freeaddrinfo(all);
  return count;
}

void os_format_address(const OsAddress *address, char text[OS_MAX_ADDRESS_TEXT]) {
  SystemAddress system;
  char digits[OS_MAX_ADDRESS_TEXT - sizeof "[]:65535"] = "";
  socklen_t size = to_system(address, &system);
  getnameinfo(&system.any, size, digits, sizeof digits, NULL, 0, NI_NUMERICHOST);
  snprintf(text, OS_MAX_ADDRESS_TEXT, address->family == OS_IPV6 ? "[%s]:%u" : "%s:%u", digits,
           (unsigned)address->port);
}

OsSocket os_open_socket(OsAddress *address) {
  SystemAddress system;
  socklen_t size = to_system(address, &system);
  int opened = socket(system.any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (opened < 0) return OS_NO_SOCKET;
  if (address->family == OS_IPV6)
    setsockopt(opened, IPPROTO_IPV6, IPV6_V6ONLY, &(int){1}, sizeof(int));
  setsockopt(opened, SOL_SOCKET, SO_RCVBUF, &(int){BUFFER_SIZE}, sizeof(int));
  setsockopt(opened, SOL_SOCKET, SO_SNDBUF, &(int){BUFFER_SIZE}, sizeof(int));
  if (bind(opened, &system.any, size) != 0 || getsockname(opened, &system.any, &size) != 0) {
    int cause = errno;
    close(opened);
    errno = cause;
    return OS_NO_SOCKET;
  }
  address->port = from_system(&system).port;
  return opened;
}

void os_close_socket(OsSocket socket) {
  if (socket != OS_NO_SOCKET) close((int)socket);
}

bool os_port_was_in_use(void) { return errno == EADDRINUSE; }

void os_send(OsSocket socket, const OsAddress *to, const void *bytes, size_t size) {
  SystemAddress system;
  socklen_t address_size = to_system(to, &system);
  if (socket != OS_NO_SOCKET) sendto((int)socket, bytes, size, 0, &system.any, address_size);
}

bool os_receive(OsSocket socket, OsAddress *from, void *bytes, size_t *size) {
  SystemAddress system = {0};
  socklen_t address_size = sizeof system;
  if (socket == OS_NO_SOCKET) return false;
  ssize_t received = recvfrom((int)socket, bytes, *size, 0, &system.any, &address_size);
  if (received < 0) return false;
  *size = (size_t)received;
  *from = from_system(&system);
  return true;
}

void os_wait_for_sockets(const OsSocket sockets[OS_FAMILY_COUNT], int milliseconds) {
  struct pollfd waited[OS_FAMILY_COUNT];
  for (int i = 0; i < OS_FAMILY_COUNT; i++)
    waited[i] = (struct pollfd){.fd = (int)sockets[i], .events = POLLIN};
  poll(waited, OS_FAMILY_COUNT, milliseconds);
}
