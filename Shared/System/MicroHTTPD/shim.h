#include <microhttpd.h>

// Swift cannot call MHD_start_daemon, which is variadic.
static inline struct MHD_Daemon *gearbus_start_daemon(
    const struct sockaddr *address, int shares_port, unsigned connection_limit,
    unsigned idle_seconds, MHD_AccessHandlerCallback handler,
    MHD_RequestCompletedCallback completed, void *context) {
  struct MHD_OptionItem options[] = {
      {MHD_OPTION_SOCK_ADDR, 0, (void *)address},
      {MHD_OPTION_CONNECTION_LIMIT, connection_limit, NULL},
      {MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, NULL},
      {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)completed, context},
      {shares_port ? MHD_OPTION_LISTENING_ADDRESS_REUSE : MHD_OPTION_END, 1, NULL},
      {MHD_OPTION_END, 0, NULL},
  };
  return MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                          handler, context, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

// Swift names these constants differently from one version of the header to the next.
static inline enum MHD_Result gearbus_result(int goes_on) { return goes_on ? MHD_YES : MHD_NO; }

static inline struct MHD_Response *gearbus_response(const void *body, size_t count) {
  return MHD_create_response_from_buffer(count, (void *)body, MHD_RESPMEM_MUST_COPY);
}
