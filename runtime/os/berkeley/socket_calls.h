// The few ways in which Winsock differs from Berkeley sockets.
#pragma once

#include <errno.h>
#include <stdbool.h>

#ifdef _WIN32
#include <winsock2.h>

#include <mswsock.h>
#include <ws2tcpip.h>

typedef SOCKET SystemSocket;
#define MSG_NOSIGNAL 0
#define poll WSAPoll

static inline void close_system_socket(SystemSocket socket) { closesocket(socket); }

static inline void prepare_socket(SystemSocket socket) {
  DWORD unused;
  ioctlsocket(socket, (long)FIONBIO, &(u_long){1});
  SetHandleInformation((HANDLE)socket, HANDLE_FLAG_INHERIT, 0);
  setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&(int){1}, sizeof(int));
  // Or a datagram to a peer that has left would make the next receive fail.
  WSAIoctl(socket, SIO_UDP_CONNRESET, &(BOOL){FALSE}, sizeof(BOOL), NULL, 0, &unused, NULL, NULL);
}

static inline void reuse_address(SystemSocket socket) {
  (void)socket;
} // that would let others share it

static inline int socket_errno(void) {
  switch (WSAGetLastError()) {
  case WSAEADDRINUSE: return EADDRINUSE;
  case WSAEWOULDBLOCK: return EAGAIN;
  case WSAEMSGSIZE: return EMSGSIZE;
  case WSAEACCES: return EACCES;
  default: return EINVAL;
  }
}
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

typedef int SystemSocket;

static inline void close_system_socket(SystemSocket socket) { close(socket); }

static inline void prepare_socket(SystemSocket socket) {
  fcntl(socket, F_SETFL, O_NONBLOCK);
  fcntl(socket, F_SETFD, FD_CLOEXEC);
}

/// So that a server can start again at once.
static inline void reuse_address(SystemSocket socket) {
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
}

static inline int socket_errno(void) { return errno; }
#endif
