#include "profdb/base/bytes.h"

#include <libiberty.h>
#include <string.h>

void put_bytes(struct writer *writer, const void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (writer->size + size > writer->capacity) {
        writer->capacity = 2 * (writer->size + size);
        writer->data = xrealloc(writer->data, writer->capacity);
    }
    memcpy(writer->data + writer->size, bytes, size);
    writer->size += size;
}

void put_word(struct writer *writer, uint64_t word, size_t width)
{
    uint8_t bytes[8];
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
    put_bytes(writer, bytes, width);
}

void put_number(struct writer *writer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        put_word(writer, number | 0x80, 1);
    put_word(writer, number, 1);
}

void put_string(struct writer *writer, const char *string)
{
    put_number(writer, strlen(string));
    put_bytes(writer, string, strlen(string));
}

struct reader get_part(struct reader *reader, uint64_t size)
{
    reader->failed |= size > reader_left(reader);
    struct reader part = reader_of(reader->next, reader->failed ? 0 : size);
    part.failed = reader->failed;
    reader->next = part.end;
    return part;
}

uint64_t get_word(struct reader *reader, size_t width)
{
    struct reader part = get_part(reader, width);
    uint64_t word = 0;
    for (size_t i = 0; i < reader_left(&part); i++)
        word |= (uint64_t)part.next[i] << 8 * i;
    return word;
}

uint64_t get_number(struct reader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = get_word(reader, 1);
        /* The tenth byte has room for one bit.  */
        if (shift == 63 && byte > 1)
            break;
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    reader->failed = true;
    return 0;
}

uint32_t get_number32(struct reader *reader)
{
    uint64_t number = get_number(reader);
    reader->failed |= number > UINT32_MAX;
    return reader->failed ? 0 : (uint32_t)number;
}

uint32_t get_index(struct reader *reader, uint32_t bound)
{
    uint64_t index = get_number(reader);
    reader->failed |= index >= bound;
    return index < bound ? (uint32_t)index : 0;
}

uint32_t get_length(struct reader *reader)
{
    uint32_t length = get_number32(reader);
    reader->failed |= length > reader_left(reader);
    return reader->failed ? 0 : length;
}

char *get_string(struct reader *reader)
{
    struct reader part = get_part(reader, get_length(reader));
    size_t size = reader_left(&part);
    reader->failed |= memchr(part.next, 0, size) != NULL;
    return xmemdup(part.next, size, size + 1);
}

uint32_t bytes_crc(const void *bytes, size_t size)
{
    return xcrc32(bytes, (int)size, UINT32_MAX);
}
