/* The 64-bit hash behind checksums, identities and index keys.  Its values are stored in
   databases, so it is part of the format (doc/formats.md) and never changes.  */
#ifndef ARCPROF_BASE_HASH_H
#define ARCPROF_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    /* The added constant keeps a run of zeros from hashing to zero; the rest is the bijective
       finaliser of SplitMix64.  The multiplication makes the two arguments unequal partners.  */
    uint64_t x = (hash * 31 ^ word) + UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t start = 0; start < size; start += 8) {
        uint64_t word = 0;
        for (size_t i = start; i < size && i < start + 8; i++)
            word |= (uint64_t)((const unsigned char *)bytes)[i] << 8 * (i - start);
        hash = hash_word(hash, word);
    }
    return hash_word(hash, size);
}

static inline uint64_t hash_string(uint64_t hash, const char *string)
{
    return hash_bytes(hash, string, strlen(string));
}

#endif
