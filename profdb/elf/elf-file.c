#include "profdb/elf/elf-file.h"

#include "profdb/base/error.h"

#include <fcntl.h>
#include <unistd.h>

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

struct reader elf_section_bytes(const struct elf_section *section)
{
    bool readable =
        !(section->header.sh_flags & SHF_COMPRESSED) || elf_compress(section->handle, 0, 0) >= 0;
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
