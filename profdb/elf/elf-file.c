#include "profdb/elf/elf-file.h"

#include "profdb/base/error.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

/* glibc has had its name only since 2.37, and libelf reads it from 0.189.  */
enum {
    COMPRESSED_BY_ZSTD = 2
};

bool elf_file_open(struct elf_file *file, const char *path, char **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer.  */
    *file = (struct elf_file){open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), NULL};
    if (file->fd < 0)
        return FAIL_SYSTEM(error, path, "cannot open");
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->fd, ELF_C_READ_MMAP, NULL);
    return true;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
}

bool elf_section_next(struct elf_section *section)
{
    size_t names;
    if (elf_getshdrstrndx(section->elf, &names) != 0 || !elf_nextscn(section->elf, NULL))
        return FAIL(&section->error, "%s: cannot read its sections: it is cut short or damaged",
                    section->path);
    section->handle = elf_nextscn(section->elf, section->handle);
    if (!section->handle)
        return false;
    section->name = gelf_getshdr(section->handle, &section->header)
                        ? elf_strptr(section->elf, names, section->header.sh_name)
                        : NULL;
    return section->name || FAIL(&section->error, "%s: damaged: %s", section->path, elf_errmsg(-1));
}

static struct reader expand_zstd(struct elf_section *section, uint64_t size)
{
    const Elf_Data *raw = elf_rawdata(section->handle, NULL);
    size_t header = gelf_fsize(section->elf, ELF_T_CHDR, 1, EV_CURRENT);
    void *bytes = raw && raw->d_size > header ? malloc(size) : NULL;
    put_bytes(&section->buffers, &bytes, sizeof bytes);
    return bytes && ZSTD_decompress(bytes, size, (const char *)raw->d_buf + header,
                                    raw->d_size - header) == size
               ? reader_of(bytes, size)
               : (struct reader){.failed = true};
}

void elf_section_free(struct elf_section *section)
{
    for (size_t i = 0; i < section->buffers.size / sizeof(void *); i++)
        free(((void **)section->buffers.data)[i]);
    free(section->buffers.data);
}

struct reader elf_section_bytes(struct elf_section *section)
{
    GElf_Chdr compression;
    bool is_compressed = section->header.sh_flags & SHF_COMPRESSED;
    if (is_compressed && gelf_getchdr(section->handle, &compression) &&
        compression.ch_type == COMPRESSED_BY_ZSTD)
        return expand_zstd(section, compression.ch_size);
    bool readable = is_compressed ? elf_compress(section->handle, 0, 0) >= 0
                                  : strncmp(section->name, ".zdebug", 7) != 0 ||
                                        elf_compress_gnu(section->handle, 0, 0) >= 0;
    Elf_Data *data = readable ? elf_getdata(section->handle, NULL) : NULL;
    return data && data->d_buf ? reader_of(data->d_buf, data->d_size)
                               : (struct reader){.failed = section->header.sh_size > 0};
}

const char *elf_section_next_function(const struct elf_section *table, int *position,
                                      GElf_Sym *symbol)
{
    Elf_Data *data = elf_getdata(table->handle, NULL);
    while (gelf_getsym(data, (*position)++, symbol)) {
        const char *name = elf_strptr(table->elf, table->header.sh_link, symbol->st_name);
        if (name && GELF_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF)
            return name;
    }
    return NULL;
}
