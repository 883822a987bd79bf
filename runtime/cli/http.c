#include "cli/http.h"

#include "os/clock.h"
#include "os/signals.h"

#include <ctype.h>
#include <string.h>

#define IDLE_SECONDS 30.0

enum { MAX_CLIENTS = OS_MAX_WAITED - 1, MAX_REQUEST = 32 << 10 };

typedef struct {
  OsSocket socket;
  Text request, response;
  size_t sent;
  double heard_at;
} Client;

static const char *type_of(const char *path) {
  static const char *const TYPES[][2] = {{".html", "text/html; charset=utf-8"},
                                         {".js", "text/javascript"},
                                         {".wasm", "application/wasm"},
                                         {".png", "image/png"},
                                         {".zip", "application/zip"}};
  for (size_t i = 0; i < COUNT_OF(TYPES); i++)
    if (text_ends_with(path, TYPES[i][0])) return TYPES[i][1];
  return "text/plain; charset=utf-8";
}

/// In place, and without its query.
static void decode_path(char *path) {
  char *end = path;
  for (const char *at = path; *at && *at != '?'; at++) {
    bool is_escaped =
        *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    *end++ = (char)(is_escaped ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
    at += is_escaped ? 2 : 0;
  }
  *end = 0;
}

/// Another site can point a name of its own at this machine, and must not get the game by that.
static bool is_for_this_machine(char *headers) {
  for (char *line = text_next_line(&headers); line; line = text_next_line(&headers)) {
    if (!text_starts_with(line, "host:")) continue;
    char *rest = text_trim(line + strlen("host:"));
    return text_find(text_next_field(&rest, ":"),
                     (const char *[]){"localhost", "127.0.0.1", NULL}) >= 0;
  }
  return false;
}

static void answer(Client *client, HttpHandler handler, void *context) {
  char *headers = client->request.items;
  char *line = text_next_line(&headers);
  const char *method = text_next_field(&line, " ");
  char *target = text_next_field(&line, " ");
  const char *path = "";
  bool is_head = strcmp(method, "HEAD") == 0;
  Text body = {0};
  int status = 400;
  if (target && *target == '/' && (is_head || strcmp(method, "GET") == 0) &&
      is_for_this_machine(headers)) {
    decode_path(target);
    path = target[1] ? target + 1 : "index.html";
    status = handler(context, path, &body);
  }
  text_add(
      &client->response,
      "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\nCache-Control: no-store\r\n"
      "X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
      status, status == 200 ? "OK" : "Error", type_of(status == 200 ? path : ""), body.count);
  if (!is_head) text_add_bytes(&client->response, text_string(&body), body.count);
  ARRAY_FREE(&body);
}

/// False when there is no more to do for it.
static bool attend(Client *client, HttpHandler handler, void *context) {
  char chunk[4096];
  size_t size = sizeof chunk;
  if (client->response.count) {
    size = client->response.count - client->sent;
    if (!os_stream_send(client->socket, client->response.items + client->sent, &size)) return false;
    client->sent += size;
    if (client->sent == client->response.count) return false;
  } else {
    if (!os_stream_receive(client->socket, chunk, &size)) return false;
    text_add_bytes(&client->request, chunk, size);
    if (strstr(text_string(&client->request), "\r\n\r\n")) answer(client, handler, context);
  }
  if (size) client->heard_at = os_seconds();
  return client->request.count < MAX_REQUEST && os_seconds() - client->heard_at < IDLE_SECONDS;
}

static void close_client(Client *client) {
  os_close_socket(client->socket);
  ARRAY_FREE(&client->request);
  ARRAY_FREE(&client->response);
}

static void wait_for_news(OsSocket listener, const Client *clients, size_t count) {
  OsSocket sockets[OS_MAX_WAITED] = {count < MAX_CLIENTS ? listener : OS_NO_SOCKET};
  bool is_sending = false;
  for (size_t i = 0; i < count; i++) {
    sockets[i + 1] = clients[i].socket;
    is_sending |= clients[i].response.count > 0;
  }
  os_wait_for_sockets(sockets, count + 1, is_sending ? 1 : 200);
}

void http_serve(OsSocket listener, HttpHandler handler, void *context) {
  Client clients[MAX_CLIENTS];
  size_t count = 0;
  while (!os_interruption()) {
    wait_for_news(listener, clients, count);
    OsSocket accepted = count < MAX_CLIENTS ? os_accept(listener) : OS_NO_SOCKET;
    if (accepted != OS_NO_SOCKET) clients[count++] = (Client){accepted, .heard_at = os_seconds()};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      if (attend(&clients[i], handler, context)) clients[kept++] = clients[i];
      else close_client(&clients[i]);
    }
    count = kept;
  }
  for (size_t i = 0; i < count; i++) close_client(&clients[i]);
}
