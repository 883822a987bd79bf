// For libFuzzer alone: nine tenths of a handshake's time goes in libsodium's curve, which is not
// what is being tested. So secrets come round again, too late for any one input to meet one twice,
// and products are remembered.
#include "core/hash.h"

#include <dlfcn.h>
#include <sodium.h>
#include <string.h>

enum {
  SIZE = crypto_core_ristretto255_BYTES,
  USED_ONCE = 16,
  USED_AGAIN = 31,
  REMEMBERED = 1 << 18
};

void crypto_core_ristretto255_scalar_random(unsigned char *r) {
  static unsigned count;
  count++;
  memset(r, 7, SIZE);
  r[0] = (unsigned char)(count < USED_ONCE ? count : USED_ONCE + count % USED_AGAIN);
}

typedef struct {
  unsigned char factors[2 * SIZE], product[SIZE];
  int status;
} Product;

int crypto_scalarmult_ristretto255(unsigned char *q, const unsigned char *n,
                                   const unsigned char *p) {
  static Product known[REMEMBERED];
  static int (*multiply)(unsigned char *, const unsigned char *, const unsigned char *);
  if (!multiply) *(void **)&multiply = dlsym(RTLD_NEXT, "crypto_scalarmult_ristretto255");
  Product wanted;
  memcpy(wanted.factors, n, SIZE);
  memcpy(wanted.factors + SIZE, p, SIZE);
  Product *place = &known[HASH_FIELD(0, wanted.factors) % REMEMBERED];
  if (memcmp(place->factors, wanted.factors, sizeof wanted.factors) != 0) {
    wanted.status = multiply(wanted.product, n, p);
    *place = wanted;
  }
  memcpy(q, place->product, SIZE);
  return place->status;
}
