/* Reading manifests and symbols from ELF files.  */
#include "profdb/tool/binaries.h"

#include "profdb/elf/elf-file.h"
#include "profdb/profile/record.h"
#include "profdb/store/remarks.h"
#include "profdb/tool/cli.h"

#include <stdlib.h>
#include <string.h>

/* ADDRESSES, if not null, gets a struct address for each function.  */
static void read_symbols(struct binaries *binaries, const struct elf_section *table,
                         struct writer *addresses)
{
    GElf_Sym symbol;
    int position = 0;
    for (const char *name; (name = elf_section_next_function(table, &position, &symbol));) {
        uint64_t hash = remark_name(name);
        put_bytes(&binaries->symbols, &hash, sizeof hash);
        if (addresses)
            put_bytes(addresses, &(struct address){name_hash(name), symbol.st_value},
                      sizeof(struct address));
    }
}

/* It signs its work in the section .comment.  */
static bool is_signed_by_lld(struct reader comment)
{
    return comment.next && memmem(comment.next, reader_left(&comment), "LLD ", 4);
}

static bool read_object(struct binaries *binaries, Elf *elf, const char *path)
{
    bool has_manifest = false, by_lld = false;
    struct writer addresses = {0};
    size_t first_entry = binaries->manifest.n_entries;
    struct elf_section section = {elf, path, .error = NULL};
    while (elf_section_next(&section)) {
        const GElf_Shdr *header = &section.header;
        binaries->has_lto_object |= strcmp(section.name, ".gnu.lto_.opts") == 0;
        /* A file of debugging information has the headers of the code alone.  */
        if (header->sh_flags & SHF_EXECINSTR && header->sh_type != SHT_NOBITS)
            binaries->code_bytes += header->sh_size;
        if (header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM) {
            read_symbols(binaries, &section, header->sh_type == SHT_SYMTAB ? &addresses : NULL);
        } else if (strcmp(section.name, ".comment") == 0) {
            by_lld |= is_signed_by_lld(elf_section_bytes(&section));
        } else if (strcmp(section.name, REMARKS_SECTION) == 0) {
            struct reader remarks = elf_section_bytes(&section);
            if (remarks.next)
                put_bytes(&binaries->remarks, remarks.next, reader_left(&remarks));
        } else if (strcmp(section.name, MANIFEST_SECTION) == 0) {
            struct reader manifest = elf_section_bytes(&section);
            if (!manifest.next || !manifest_decode(manifest, &binaries->manifest))
                die("%s: its section %s is damaged, or from a newer arcprof", path, section.name);
            has_manifest = true;
        }
    }
    elf_section_free(&section);
    if (section.error)
        die("%s", section.error);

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
    struct elf_file file;
    char *error;
    if (!elf_file_open(&file, path, &error))
        die("%s", error);
    binaries->ordered = ORDERED_NOT_ASKED;
    binaries->has_lto_object = false;
    if (elf_kind(file.elf) != ELF_K_ELF && elf_kind(file.elf) != ELF_K_AR)
        die("%s: not an ELF executable, library, object or archive", path);

    /* libelf takes a plain file for an archive of one.  */
    bool has_manifest = false;
    Elf *member;
    for (Elf_Cmd next = ELF_C_READ_MMAP; (member = elf_begin(file.fd, next, file.elf));) {
        if (elf_kind(member) == ELF_K_ELF)
            has_manifest |= read_object(binaries, member, path);
        next = elf_next(member);
        elf_end(member);
    }
    elf_file_close(&file);
    return has_manifest;
}

void binaries_free(struct binaries *binaries)
{
    free(binaries->manifest.entries);
    free(binaries->symbols.data);
    free(binaries->remarks.data);
}

bool next_remark(struct reader *reader, struct remark *remark)
{
    if (!reader_left(reader))
        return false;
    uint64_t version = get_word(reader, 1);
    *remark = (struct remark){.key = get_word(reader, 8)};
    remark->line = get_number32(reader);
    remark->text = get_string(reader);
    if (version > 1) {
        remark->kind = get_index(reader, N_REMARK_KINDS);
        remark->file = (uint32_t)get_word(reader, 4);
        remark->function_line = get_number32(reader);
        remark->count = get_number(reader);
        remark->callee = get_number(reader);
        remark->statement = get_number32(reader);
    }
    if (version == 0 || version > REMARK_VERSION || reader->failed)
        die("a binary's section " REMARKS_SECTION " is damaged, or from a newer arcprof");
    return true;
}
