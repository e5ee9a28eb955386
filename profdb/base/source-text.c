/* The digest is a polynomial in the lines' hashes, so that of any run follows from two prefixes,
   and a search takes one pass (Karp and Rabin, 1987).  */
#include "profdb/base/source-text.h"

#include "profdb/base/bytes.h"
#include "profdb/base/file.h"
#include "profdb/base/hash.h"

#include <libiberty.h>
#include <safe-ctype.h>
#include <stdlib.h>

static const uint64_t base = UINT64_C(0x9e3779b97f4a7c15);

static uint64_t hash_line(const char *line)
{
    uint64_t hash = 0;
    for (; *line; line++)
        hash = ISSPACE(*line) ? hash : (hash + (unsigned char)*line) * base;
    return hash_word(0, hash);
}

bool source_text_read(struct source_text *text, const char *path, char **error)
{
    *text = (struct source_text){0};
    struct mapping mapping;
    if (!file_map(&mapping, path, false, error))
        return false;
    text->bytes = xmemdup(mapping.data, mapping.size, mapping.size + 1);
    const char *end = text->bytes + mapping.size;
    file_unmap(&mapping);

    struct writer lines = {0};
    put_bytes(&lines, &text->bytes, sizeof(char *));
    for (char *line = text->bytes + byte_order_mark_size(text->bytes); line < end;
         text->n_lines++) {
        put_bytes(&lines, &line, sizeof line);
        /* As GCC reads it, a null byte is a space and a lone CR ends a line.  */
        while ((line += strcspn(line, "\r\n")) < end && !*line)
            *line = ' ';
        bool is_pair = line[0] == '\r' && line[1] == '\n';
        *line = '\0';
        line += 1 + is_pair;
    }
    text->lines = (char **)lines.data;
    text->hashes = XCNEWVEC(uint64_t, text->n_lines + 1);
    for (uint32_t i = 1; i <= text->n_lines; i++)
        text->hashes[i] = text->hashes[i - 1] * base + hash_line(text->lines[i]);
    return true;
}

void source_text_free(struct source_text *text)
{
    free(text->lines);
    free(text->hashes);
    free(text->bytes);
    *text = (struct source_text){0};
}

static uint64_t power_of_base(uint32_t exponent)
{
    uint64_t power = 1;
    for (uint64_t square = base; exponent; exponent /= 2, square *= square)
        power *= exponent % 2 ? square : 1;
    return power;
}

uint32_t source_text_digest(const struct source_text *text, uint32_t first, uint32_t n_lines)
{
    if (first == 0 || n_lines == 0 || (uint64_t)first - 1 + n_lines > text->n_lines)
        return 0;
    const uint64_t *before = &text->hashes[first - 1];
    return (uint32_t)hash_word(0, before[n_lines] - *before * power_of_base(n_lines)) | 1;
}

uint32_t source_text_find(const struct source_text *text, uint32_t first, uint32_t n_lines,
                          uint32_t digest)
{
    if (digest && source_text_digest(text, first, n_lines) == digest)
        return first;
    uint32_t found = 0;
    for (uint32_t line = 1; digest && line <= text->n_lines; line++)
        if (source_text_digest(text, line, n_lines) == digest) {
            if (found)
                return 0;
            found = line;
        }
    return found;
}
