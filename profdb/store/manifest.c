#include "profdb/store/manifest.h"

#include <libiberty.h>

enum {
    MANIFEST_VERSION = 1,
    ENTRY_SIZE = 8 + 1 + 2,
    WHOLE_SHARE = 10000
};

void manifest_add(struct manifest *manifest, struct manifest_entry entry)
{
    if (manifest->n_entries == manifest->capacity) {
        manifest->capacity = 2 * manifest->capacity + 16;
        manifest->entries =
            XRESIZEVEC(struct manifest_entry, manifest->entries, manifest->capacity);
    }
    manifest->entries[manifest->n_entries++] = entry;
}

void manifest_encode(struct writer *writer, const struct manifest *manifest)
{
    size_t start = writer->size;
    put_word(writer, MANIFEST_VERSION, 1);
    put_word(writer, manifest->n_entries, 4);
    for (size_t i = 0; i < manifest->n_entries; i++) {
        const struct manifest_entry *entry = &manifest->entries[i];
        put_word(writer, entry->record, 8);
        put_word(writer, entry->kind, 1);
        put_word(writer, (uint64_t)(entry->recovered * WHOLE_SHARE + 0.5), 2);
    }
    put_word(writer, bytes_crc(writer->data + start, writer->size - start), 4);
}

bool manifest_decode(struct reader reader, struct manifest *manifest)
{
    while (reader_left(&reader)) {
        const uint8_t *start = reader.next;
        uint64_t version = get_word(&reader, 1);
        struct reader entries = get_part(&reader, get_word(&reader, 4) * ENTRY_SIZE);
        uint32_t crc = bytes_crc(start, (size_t)(reader.next - start));
        if (get_word(&reader, 4) != crc || reader.failed || version != MANIFEST_VERSION)
            return false;
        while (reader_left(&entries)) {
            uint64_t record = get_word(&entries, 8), kind = get_word(&entries, 1);
            uint64_t recovered = get_word(&entries, 2);
            if (kind > MANIFEST_OWN || recovered > WHOLE_SHARE)
                return false;
            manifest_add(manifest, (struct manifest_entry){record, (enum manifest_kind)kind,
                                                           (double)recovered / WHOLE_SHARE});
        }
    }
    return true;
}
