#include "net/cipher.h"

#include <sodium.h>
#include <string.h>

_Static_assert(SHARE_SIZE == crypto_core_ristretto255_BYTES &&
                   KEY_SIZE == crypto_aead_chacha20poly1305_ietf_KEYBYTES &&
                   SEAL_OVERHEAD == SEALED_HEADER_SIZE + crypto_aead_chacha20poly1305_ietf_ABYTES,
               "these are libsodium's sizes");

bool cipher_start(void) { return sodium_init() >= 0; }

void cipher_make_nonce(uint8_t nonce[NONCE_SIZE]) { randombytes_buf(nonce, NONCE_SIZE); }

/// Of the purpose, the nonce and the parts. Only the last part may vary in size.
static void hash_parts(uint8_t *hash, size_t size, const char *purpose,
                       const uint8_t nonce[NONCE_SIZE], const void *parts, size_t parts_size) {
  crypto_generichash_state state;
  crypto_generichash_init(&state, NULL, 0, size);
  crypto_generichash_update(&state, (const uint8_t *)purpose, strlen(purpose) + 1);
  crypto_generichash_update(&state, nonce, NONCE_SIZE);
  crypto_generichash_update(&state, parts, parts_size);
  crypto_generichash_final(&state, hash, size);
  sodium_memzero(&state, sizeof state);
}

KeyShare cipher_make_share(const char *password, const uint8_t nonce[NONCE_SIZE]) {
  uint8_t hash[crypto_core_ristretto255_HASHBYTES];
  uint8_t generator[SHARE_SIZE];
  KeyShare own;
  hash_parts(hash, sizeof hash, "lope generator", nonce, password, strlen(password));
  crypto_core_ristretto255_from_hash(generator, hash);
  crypto_core_ristretto255_scalar_random(own.secret);
  // It fails only for the identity, which no hash is known to give; the other side then refuses it.
  if (crypto_scalarmult_ristretto255(own.share, own.secret, generator) != 0)
    memset(own.share, 0, SHARE_SIZE);
  sodium_memzero(hash, sizeof hash);
  sodium_memzero(generator, sizeof generator);
  return own;
}

bool cipher_agree(Cipher *cipher, bool is_host, const KeyShare *own,
                  const uint8_t other[SHARE_SIZE], const uint8_t nonce[NONCE_SIZE]) {
  struct {
    uint8_t shared[SHARE_SIZE], joiner[SHARE_SIZE], host[SHARE_SIZE];
  } transcript;
  *cipher = (Cipher){0};
  if (crypto_scalarmult_ristretto255(transcript.shared, own->secret, other) != 0) return false;
  memcpy(transcript.joiner, is_host ? other : own->share, SHARE_SIZE);
  memcpy(transcript.host, is_host ? own->share : other, SHARE_SIZE);
  uint8_t *from_host = is_host ? cipher->sending_key : cipher->receiving_key;
  uint8_t *to_host = is_host ? cipher->receiving_key : cipher->sending_key;
  hash_parts(from_host, KEY_SIZE, "lope from host", nonce, &transcript, sizeof transcript);
  hash_parts(to_host, KEY_SIZE, "lope to host", nonce, &transcript, sizeof transcript);
  hash_parts(cipher->proof, PROOF_SIZE, "lope proof", nonce, &transcript, sizeof transcript);
  sodium_memzero(&transcript, sizeof transcript);
  return true;
}

bool cipher_has_proof(const Cipher *cipher, const uint8_t proof[PROOF_SIZE]) {
  return sodium_memcmp(cipher->proof, proof, PROOF_SIZE) == 0;
}

typedef struct {
  uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} PacketNonce;

/// Each way has its own key, and no counter comes twice under one.
static PacketNonce nonce_of(const uint8_t *packet) {
  PacketNonce nonce = {0};
  memcpy(nonce.bytes, packet + 1, SEALED_HEADER_SIZE - 1);
  return nonce;
}

bool cipher_seal(Cipher *cipher, uint8_t kind, const void *bytes, size_t size, uint8_t *packet) {
  if (cipher->sent == UINT32_MAX) return false;
  cipher->sent++;
  packet[0] = kind;
  for (int i = 0; i < 4; i++) packet[1 + i] = (uint8_t)(cipher->sent >> 8 * i);
  PacketNonce nonce = nonce_of(packet);
  crypto_aead_chacha20poly1305_ietf_encrypt(packet + SEALED_HEADER_SIZE, NULL, bytes, size, packet,
                                            SEALED_HEADER_SIZE, NULL, nonce.bytes,
                                            cipher->sending_key);
  return true;
}

static uint64_t *word_of(Cipher *cipher, uint64_t counter) {
  return &cipher->seen[counter % REPLAY_WINDOW / 64];
}

static uint64_t bit_of(uint64_t counter) { return (uint64_t)1 << counter % 64; }

static bool is_fresh(Cipher *cipher, uint64_t counter) {
  if (counter > cipher->newest) return true;
  return counter + REPLAY_WINDOW > cipher->newest && !(*word_of(cipher, counter) & bit_of(counter));
}

static void note_counter(Cipher *cipher, uint64_t counter) {
  if (counter > cipher->newest + REPLAY_WINDOW) cipher->newest = counter - REPLAY_WINDOW;
  while (cipher->newest < counter) {
    cipher->newest++;
    *word_of(cipher, cipher->newest) &= ~bit_of(cipher->newest);
  }
  *word_of(cipher, counter) |= bit_of(counter);
}

bool cipher_open(Cipher *cipher, const uint8_t *packet, size_t size, uint8_t *bytes) {
  if (size < SEAL_OVERHEAD) return false;
  uint64_t counter = 0;
  for (int i = 0; i < 4; i++) counter |= (uint64_t)packet[1 + i] << 8 * i;
  PacketNonce nonce = nonce_of(packet);
  if (!is_fresh(cipher, counter)) return false;
  if (crypto_aead_chacha20poly1305_ietf_decrypt(
          bytes, NULL, NULL, packet + SEALED_HEADER_SIZE, size - SEALED_HEADER_SIZE, packet,
          SEALED_HEADER_SIZE, nonce.bytes, cipher->receiving_key) != 0)
    return false;
  note_counter(cipher, counter);
  return true;
}

void cipher_wipe(void *secrets, size_t size) { sodium_memzero(secrets, size); }
