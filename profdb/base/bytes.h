/* The primitive encodings of doc/formats.md: little-endian words, LEB128 numbers, strings.  */
#ifndef ARCPROF_BASE_BYTES_H
#define ARCPROF_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A growing buffer.  Starts zeroed; the owner frees DATA.  */
struct writer {
    uint8_t *data;
    size_t size, capacity;
};

void put_bytes(struct writer *writer, const void *bytes, size_t size);
void put_word(struct writer *writer, uint64_t word, size_t width);
void put_number(struct writer *writer, uint64_t number);
void put_string(struct writer *writer, const char *string);

/* Reading past the end, or a value out of range, sets FAILED and yields zeros, so a decoder
   need only check once.  */
struct reader {
    const uint8_t *next, *end;
    bool failed;
};

static inline struct reader reader_of(const void *bytes, size_t size)
{
    struct reader reader = {(const uint8_t *)bytes, (const uint8_t *)bytes + size, false};
    return reader;
}

static inline size_t reader_left(const struct reader *reader)
{
    return (size_t)(reader->end - reader->next);
}

/* The next SIZE bytes, as a reader of their own.  */
struct reader get_part(struct reader *reader, uint64_t size);
uint64_t get_word(struct reader *reader, size_t width);
uint64_t get_number(struct reader *reader);
uint32_t get_number32(struct reader *reader);
/* A number that must be less than BOUND.  */
uint32_t get_index(struct reader *reader, uint32_t bound);
/* The length of a list whose items follow.  Each takes a byte at least, which bounds what a
   damaged length can make the caller allocate.  */
uint32_t get_length(struct reader *reader);
char *get_string(struct reader *reader);

/* CRC-32/MPEG-2, which notices every error of one bit.  */
uint32_t bytes_crc(const void *bytes, size_t size);

/* A fuzzer would get no further than the first checksum.  */
static inline bool checksum_holds(uint64_t computed, uint64_t stored)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return computed == stored || stored != 0;
#else
    return computed == stored;
#endif
}

#endif
