// The floor: one frame there and back over CURVE, with nothing on top of libzmq.
#include <zmq.h>

#include "measure.h"

// The benchmark's server key. It guards nothing.
static const char server_secret[] = "0123456789012345678901234567890123456789";

static void serve(void *socket, const char *address) {
  int yes = 1;
  REQUIRE(zmq_setsockopt(socket, ZMQ_CURVE_SERVER, &yes, sizeof yes) == 0);
  REQUIRE(zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, server_secret, 40) == 0);
  REQUIRE(zmq_bind(socket, address) == 0);
  zmq_msg_t frame;
  zmq_msg_init(&frame);
  while (zmq_msg_recv(&frame, socket, 0) >= 0) {
    zmq_msg_send(&frame, socket, zmq_msg_more(&frame) ? ZMQ_SNDMORE : 0);
  }
}

static void send_call(void *socket) {
  char payload[PAYLOAD_BYTES] = {0};
  double now = now_seconds();
  memcpy(payload, &now, sizeof now);
  REQUIRE(zmq_send(socket, payload, sizeof payload, 0) == PAYLOAD_BYTES);
}

int main(int count, char **words) {
  void *socket = zmq_socket(zmq_ctx_new(), count == 2 ? ZMQ_ROUTER : ZMQ_DEALER);
  if (count == 2) {
    serve(socket, words[1]);
    return 1;
  }
  char server_public[41], own_public[41], own_secret[41];
  REQUIRE(count == 4 && zmq_curve_public(server_public, server_secret) == 0);
  REQUIRE(zmq_curve_keypair(own_public, own_secret) == 0);
  zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, server_public, 40);
  zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, own_public, 40);
  zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, own_secret, 40);
  REQUIRE(zmq_connect(socket, words[1]) == 0);

  begin_measuring(words[3]);
  for (int call = 0; call < atoi(words[2]); call++) send_call(socket);
  for (;;) {
    char payload[PAYLOAD_BYTES];
    double sent;
    REQUIRE(zmq_recv(socket, payload, sizeof payload, 0) == PAYLOAD_BYTES);
    memcpy(&sent, payload, sizeof sent);
    if (!note_reply(sent)) return report();
    send_call(socket);
  }
}
