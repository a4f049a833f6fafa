#include <microhttpd.h>

struct gearbus_listener {
  const struct sockaddr *address;
  int shares_port;
  unsigned connection_limit, idle_seconds;
  // In PEM. Both are NULL for plain HTTP.
  const char *certificate, *key;
  MHD_AcceptPolicyCallback accept;
  MHD_NotifyConnectionCallback notify;
  void *(*begin)(void *context, const char *target, struct MHD_Connection *connection);
  MHD_AccessHandlerCallback advance;
  MHD_RequestCompletedCallback complete;
  void *context;
};

// Swift cannot call MHD_start_daemon, which is variadic.
static inline struct MHD_Daemon *gearbus_start_daemon(struct gearbus_listener it) {
  struct MHD_OptionItem options[12] = {
      {MHD_OPTION_SOCK_ADDR, 0, (void *)it.address},
      {MHD_OPTION_CONNECTION_LIMIT, it.connection_limit, NULL},
      {MHD_OPTION_CONNECTION_TIMEOUT, it.idle_seconds, NULL},
      {MHD_OPTION_CONNECTION_MEMORY_LIMIT, 64 << 10, NULL},
      {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)it.notify, it.context},
      {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)it.begin, it.context},
      {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)it.complete, it.context},
  };
  int count = 7;
  unsigned flags = MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME;
  if (it.address->sa_family == AF_INET6) flags |= MHD_USE_DUAL_STACK;
  if (it.shares_port) options[count++] = (struct MHD_OptionItem){MHD_OPTION_LISTENING_ADDRESS_REUSE, 1, NULL};
  if (it.certificate) {
    flags |= MHD_USE_TLS;
    options[count++] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)it.certificate};
    options[count++] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)it.key};
    options[count++] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"};
  }
  return MHD_start_daemon(flags, 0, it.accept, it.context, it.advance, it.context, MHD_OPTION_ARRAY,
                          options, MHD_OPTION_END);
}

// Swift names these constants differently from one version of the header to the next.
static inline enum MHD_Result gearbus_result(int goes_on) { return goes_on ? MHD_YES : MHD_NO; }

static inline struct MHD_Response *gearbus_response(const void *body, size_t count) {
  return MHD_create_response_from_buffer(count, (void *)body, MHD_RESPMEM_MUST_COPY);
}

// Nor can it call MHD_get_connection_info.
static inline const struct sockaddr *gearbus_peer(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
}

static inline int gearbus_descriptor(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static inline void *gearbus_connection_context(struct MHD_Connection *connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static inline int gearbus_has_opened(enum MHD_ConnectionNotificationCode event) {
  return event == MHD_CONNECTION_NOTIFY_STARTED;
}

static inline void gearbus_each_header(struct MHD_Connection *connection, MHD_KeyValueIterator each,
                                       void *context) {
  MHD_get_connection_values(connection, MHD_HEADER_KIND, each, context);
}
