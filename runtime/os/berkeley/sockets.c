#include "os/sockets.h"

#include "os/berkeley/socket_calls.h"
#include "os/clock.h"

#include <stdio.h>
#include <string.h>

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

static void set_option(SystemSocket socket, int level, int name, int value) {
  setsockopt(socket, level, name, (const char *)&value, sizeof value);
}

static OsSocket open_bound(OsAddress *address, int kind) {
  SystemAddress system;
  socklen_t size = to_system(address, &system);
  SystemSocket opened = socket(system.any.sa_family, kind, 0);
  if ((OsSocket)opened == OS_NO_SOCKET) {
    errno = socket_errno();
    return OS_NO_SOCKET;
  }
  prepare_socket(opened);
  if (kind == SOCK_STREAM) reuse_address(opened);
  if (address->family == OS_IPV6) set_option(opened, IPPROTO_IPV6, IPV6_V6ONLY, 1);
  set_option(opened, SOL_SOCKET, SO_RCVBUF, BUFFER_SIZE);
  set_option(opened, SOL_SOCKET, SO_SNDBUF, BUFFER_SIZE);
  if (bind(opened, &system.any, size) != 0 || getsockname(opened, &system.any, &size) != 0 ||
      (kind == SOCK_STREAM && listen(opened, OS_MAX_WAITED) != 0)) {
    int cause = socket_errno();
    close_system_socket(opened);
    errno = cause;
    return OS_NO_SOCKET;
  }
  address->port = from_system(&system).port;
  return (OsSocket)opened;
}

OsSocket os_open_socket(OsAddress *address) { return open_bound(address, SOCK_DGRAM); }

OsSocket os_listen(OsAddress *address) { return open_bound(address, SOCK_STREAM); }

void os_close_socket(OsSocket socket) {
  if (socket != OS_NO_SOCKET) close_system_socket((SystemSocket)socket);
}

bool os_port_was_in_use(void) { return errno == EADDRINUSE; }

void os_send(OsSocket socket, const OsAddress *to, const void *bytes, size_t size) {
  SystemAddress system;
  socklen_t address_size = to_system(to, &system);
  if (socket != OS_NO_SOCKET)
    sendto((SystemSocket)socket, bytes, size, 0, &system.any, address_size);
}

bool os_receive(OsSocket socket, OsAddress *from, void *bytes, size_t *size) {
  SystemAddress system = {0};
  socklen_t address_size = sizeof system;
  if (socket == OS_NO_SOCKET) return false;
  ssize_t received = recvfrom((SystemSocket)socket, bytes, *size, 0, &system.any, &address_size);
  if (received < 0 && socket_errno() != EMSGSIZE) return false;
  if (received >= 0) *size = (size_t)received;
  *from = from_system(&system);
  return true;
}

OsSocket os_accept(OsSocket listener) {
  SystemSocket accepted = accept((SystemSocket)listener, NULL, NULL);
  if ((OsSocket)accepted != OS_NO_SOCKET) prepare_socket(accepted);
  return (OsSocket)accepted;
}

bool os_stream_send(OsSocket socket, const void *bytes, size_t *size) {
  ssize_t sent = send((SystemSocket)socket, bytes, *size, MSG_NOSIGNAL);
  *size = sent < 0 ? 0 : (size_t)sent;
  return sent >= 0 || socket_errno() == EAGAIN;
}

bool os_stream_receive(OsSocket socket, void *bytes, size_t *size) {
  ssize_t received = recv((SystemSocket)socket, bytes, *size, 0);
  *size = received < 0 ? 0 : (size_t)received;
  return received > 0 || (received < 0 && socket_errno() == EAGAIN);
}

void os_wait_for_sockets(const OsSocket *sockets, size_t count, int milliseconds) {
  struct pollfd waited[OS_MAX_WAITED];
  unsigned used = 0;
  for (size_t i = 0; i < count && used < OS_MAX_WAITED; i++)
    if (sockets[i] != OS_NO_SOCKET)
      waited[used++] = (struct pollfd){.fd = (SystemSocket)sockets[i], .events = POLLIN};
  if (used) poll(waited, used, milliseconds);
  else os_sleep(milliseconds / 1000.0);
}
