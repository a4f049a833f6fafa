#include <gnutls/gnutls.h>
#include <gnutls/x509.h>

// Swift does not import a macro that takes arguments.
static const unsigned gearbus_p256_bits = GNUTLS_CURVE_TO_BITS(GNUTLS_ECC_CURVE_SECP256R1);
