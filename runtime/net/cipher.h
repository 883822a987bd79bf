// The keys of one connection, and the packets that they seal. All the cryptography is libsodium's.
//
// The keys come from an exchange in the manner of CPace: Diffie-Hellman over ristretto255, from a
// generator that is a hash of the password. What is sent says nothing of the password, so each
// guess at it needs an exchange with someone who knows it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  NONCE_SIZE = 16,
  SHARE_SIZE = 32,
  PROOF_SIZE = 16,
  KEY_SIZE = 32,
  SEALED_HEADER_SIZE = 5, ///< a kind, and a counter
  SEAL_OVERHEAD = SEALED_HEADER_SIZE + 16,
  REPLAY_WINDOW = 1024, ///< packets by which one may be overtaken
};

/// One side's half of an exchange. It is used once.
typedef struct {
  uint8_t secret[32];
  uint8_t share[SHARE_SIZE]; ///< for the other side
} KeyShare;

typedef struct {
  uint8_t sending_key[KEY_SIZE], receiving_key[KEY_SIZE];
  uint8_t proof[PROOF_SIZE]; ///< the same on both sides if the password is; the host shows it
  uint32_t sent;
  uint64_t newest;                   ///< the highest counter that has come
  uint64_t seen[REPLAY_WINDOW / 64]; ///< a bit for each counter, round and round
} Cipher;

/// False if the system gives no random numbers.
bool cipher_start(void);
void cipher_make_nonce(uint8_t nonce[NONCE_SIZE]);

/// The joiner makes the nonce. `password` may be empty.
KeyShare cipher_make_share(const char *password, const uint8_t nonce[NONCE_SIZE]);

/// False if the other share is no point of the group.
bool cipher_agree(Cipher *cipher, bool is_host, const KeyShare *own,
                  const uint8_t other[SHARE_SIZE], const uint8_t nonce[NONCE_SIZE]);
bool cipher_has_proof(const Cipher *cipher, const uint8_t proof[PROOF_SIZE]);

/// Writes `size + SEAL_OVERHEAD` bytes. False once the counters are used up, after 2^32 packets.
bool cipher_seal(Cipher *cipher, uint8_t kind, const void *bytes, size_t size, uint8_t *packet);

/// Writes `size - SEAL_OVERHEAD` bytes. False for a packet that is forged, changed, or has come
/// before.
bool cipher_open(Cipher *cipher, const uint8_t *packet, size_t size, uint8_t *bytes);

void cipher_wipe(void *secrets, size_t size);
