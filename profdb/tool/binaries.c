/* Reading manifests and symbols from ELF files.  */
#include "profdb/tool/binaries.h"

#include "profdb/graph/hash.h"
#include "profdb/store/remarks.h"
#include "profdb/tool/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* ADDRESSES, if not null, gets a struct address for each function.  */
static void read_symbols(struct binaries *binaries, Elf *elf, Elf_Data *table, size_t strings,
                         struct writer *addresses)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        const char *name = elf_strptr(elf, strings, symbol.st_name);
        if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
            continue;
        /* GCC names a clone by adding a dot and a suffix.  */
        uint64_t hash = hash_bytes(0, name, strcspn(name, "."));
        put_bytes(&binaries->symbols, &hash, sizeof hash);
        if (addresses)
            put_bytes(addresses, &(struct address){name_hash(name), symbol.st_value},
                      sizeof(struct address));
    }
}

/* It signs its work in the section .comment.  */
static bool is_signed_by_lld(const Elf_Data *comment)
{
    return comment && comment->d_buf && memmem(comment->d_buf, comment->d_size, "LLD ", 4);
}

static bool read_object(struct binaries *binaries, Elf *elf, const char *path)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0 || !elf_nextscn(elf, NULL))
        die("%s: cannot read its sections: it is cut short or damaged", path);
    bool has_manifest = false, by_lld = false;
    struct writer addresses = {0};
    size_t first_entry = binaries->manifest.n_entries;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            die("%s: damaged: %s", path, elf_errmsg(-1));
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
            read_symbols(binaries, elf, elf_getdata(section, NULL), header.sh_link,
                         header.sh_type == SHT_SYMTAB ? &addresses : NULL);
        by_lld |= strcmp(name, ".comment") == 0 && is_signed_by_lld(elf_getdata(section, NULL));
        Elf_Data *remarks = strcmp(name, REMARKS_SECTION) == 0 ? elf_getdata(section, NULL) : NULL;
        if (remarks && remarks->d_buf)
            put_bytes(&binaries->remarks, remarks->d_buf, remarks->d_size);
        binaries->code_bytes += header.sh_flags & SHF_EXECINSTR ? header.sh_size : 0;
        if (strcmp(name, MANIFEST_SECTION) != 0)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (!data || !data->d_buf ||
            !manifest_decode(reader_of(data->d_buf, data->d_size), &binaries->manifest))
            die("%s: its section %s is damaged, or from a newer arcprof", path, name);
        has_manifest = true;
    }

    GElf_Ehdr file;
    if (binaries->manifest.n_entries > first_entry && gelf_getehdr(elf, &file) &&
        file.e_type != ET_REL)
        binaries->ordered = judge_order(
            binaries->manifest.entries + first_entry, binaries->manifest.n_entries - first_entry,
            (const struct address *)addresses.data, addresses.size / sizeof(struct address));
    if (by_lld && binaries->ordered != ORDERED_NOT_ASKED)
        binaries->ordered = ORDERED_BY_LLD;
    free(addresses.data);
    return has_manifest;
}

bool binaries_read(struct binaries *binaries, const char *path)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer.  */
    int fd = open(path, O_RDONLY | O_NONBLOCK);
    if (fd < 0)
        die("%s: cannot open: %s", path, strerror(errno));
    binaries->ordered = ORDERED_NOT_ASKED;
    elf_version(EV_CURRENT);
    Elf *file = elf_begin(fd, ELF_C_READ_MMAP, NULL), *member;
    if (elf_kind(file) != ELF_K_ELF && elf_kind(file) != ELF_K_AR)
        die("%s: not an ELF executable, library, object or archive", path);

    /* libelf takes a plain file for an archive of one.  */
    bool has_manifest = false;
    for (Elf_Cmd next = ELF_C_READ_MMAP; (member = elf_begin(fd, next, file));) {
        if (elf_kind(member) == ELF_K_ELF)
            has_manifest |= read_object(binaries, member, path);
        next = elf_next(member);
        elf_end(member);
    }
    elf_end(file);
    close(fd);
    return has_manifest;
}

void binaries_free(struct binaries *binaries)
{
    free(binaries->manifest.entries);
    free(binaries->symbols.data);
    free(binaries->remarks.data);
}
