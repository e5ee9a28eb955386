#include "profdb/sample/binary.h"

#include "profdb/graph/compare.h"
#include "profdb/store/error.h"

#include <demangle.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Where distributions install debugging information.  */
#define BUILD_ID_FOLDER "/usr/lib/debug/.build-id/"

static void read_segments(struct binary *binary, Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            segment.p_memsz > binary->segment_size) {
            binary->segment_address = segment.p_vaddr;
            binary->segment_size = segment.p_memsz;
            binary->segment_offset = segment.p_offset;
            binary->has_offset = segment.p_filesz == segment.p_memsz;
        }
}

static char *read_build_id(Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        bool has_notes = gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE;
        Elf_Data *notes = has_notes ? elf_getdata(section, NULL) : NULL;
        GElf_Nhdr note;
        for (size_t at = 0, name, id; notes && (at = gelf_getnote(notes, at, &note, &name, &id));) {
            const uint8_t *bytes = notes->d_buf;
            if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof ELF_NOTE_GNU ||
                memcmp(bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) != 0)
                continue;
            char *text = XCNEWVEC(char, 2 * (size_t)note.n_descsz + 1);
            for (size_t i = 0; i < note.n_descsz; i++)
                snprintf(text + 2 * i, 3, "%02x", bytes[id + i]);
            return text;
        }
    }
    return xstrdup("");
}

static int by_name(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return a->name != b->name ? ORDER(a->name, b->name) : ORDER(a->address, b->address);
}

static void read_symbols(struct binary *binary, Elf *elf, Elf_Data *data, size_t strings)
{
    struct writer all = {0};
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(elf, strings, entry.st_name);
        if (!name || GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_shndx == SHN_UNDEF)
            continue;
        char *demangled = cplus_demangle(name, DMGL_NO_OPTS);
        for (const char *spelling = name; spelling; spelling = spelling == name ? demangled : NULL)
            put_bytes(&all, &(struct symbol){name_hash(spelling), entry.st_value, entry.st_size},
                      sizeof(struct symbol));
        free(demangled);
    }
    free(binary->symbols);
    binary->symbols = (struct symbol *)all.data;
    binary->n_symbols = all.size / sizeof(struct symbol);
    if (all.size)
        qsort(binary->symbols, binary->n_symbols, sizeof(struct symbol), by_name);
}

static struct reader section_bytes(Elf_Scn *section, const GElf_Shdr *header)
{
    bool readable = !(header->sh_flags & SHF_COMPRESSED) || elf_compress(section, 0, 0) >= 0;
    Elf_Data *data = readable ? elf_getdata(section, NULL) : NULL;
    return data && data->d_buf ? reader_of(data->d_buf, data->d_size)
                               : (struct reader){.failed = header->sh_size > 0};
}

static bool read_sections(struct binary *binary, Elf *elf, const char *path, unsigned parts,
                          char **error)
{
    struct table_sections found = {.address_size = gelf_getclass(elf) == ELFCLASS32 ? 4 : 8,
                                   .code_start = UINT64_MAX};
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0 || !elf_nextscn(elf, NULL))
        return FAIL(error, "%s: cannot read its sections: it is cut short or damaged", path);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            return FAIL(error, "%s: damaged: %s", path, elf_errmsg(-1));
        uint64_t end = count_add(header.sh_addr, header.sh_size);
        if (header.sh_flags & SHF_EXECINSTR) {
            found.code_start =
                header.sh_addr < found.code_start ? header.sh_addr : found.code_start;
            found.code_end = end > found.code_end ? end : found.code_end;
        }
        if (header.sh_type == SHT_SYMTAB && parts & BINARY_SYMBOLS)
            read_symbols(binary, elf, elf_getdata(section, NULL), header.sh_link);
        if (strcmp(name, ".gnu_debuglink") == 0 && !binary->debug_link) {
            struct reader link = section_bytes(section, &header);
            binary->debug_link = link.next ? xstrndup((char *)link.next, reader_left(&link)) : NULL;
        }
        struct reader *part = !strcmp(name, GRAPHS_SECTION)   ? &found.graphs
                              : !strcmp(name, SHARED_SECTION) ? &found.shared
                              : !strcmp(name, SCOPES_SECTION) ? &found.scopes
                              : !strcmp(name, RANGES_SECTION) ? &found.ranges
                                                              : NULL;
        if (part && parts & BINARY_TABLE)
            *part = section_bytes(section, &header);
    }
    binary->code_start = found.code_start;
    binary->code_end = found.code_end;
    table_free(&binary->table);
    const char *fault =
        found.graphs.failed || found.shared.failed || found.scopes.failed || found.ranges.failed
            ? "a section cannot be read"
            : table_decode(&binary->table, found);
    return !fault || FAIL(error, "%s: cannot read its block table: %s", path, fault);
}

struct elf_file {
    int fd;
    Elf *elf;
};

static bool open_elf(struct elf_file *file, const char *path, char **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer.  */
    *file = (struct elf_file){open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), NULL};
    if (file->fd < 0)
        return FAIL_SYSTEM(error, path, "cannot open");
    elf_version(EV_CURRENT);
    file->elf = elf_begin(file->fd, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    return (gelf_getehdr(file->elf, &header) &&
            (header.e_type == ET_EXEC || header.e_type == ET_DYN)) ||
           FAIL(error, "%s: not an ELF executable or shared library", path);
}

static void close_elf(struct elf_file *file)
{
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
}

/* Takes PATH over.  A file that is missing or from another build is passed over.  */
static bool try_debug_file(struct binary *binary, char *path, unsigned parts, char **error)
{
    struct elf_file file;
    char *ignored = NULL, *id = open_elf(&file, path, &ignored) ? read_build_id(file.elf) : NULL;
    bool sound = !id || binary->table.n_stretches || strcmp(id, binary->build_id) != 0 ||
                 read_sections(binary, file.elf, path, parts, error);
    close_elf(&file);
    free(ignored);
    free(id);
    free(path);
    return sound;
}

/* In the places where a debugger looks.  */
static bool find_table_apart(struct binary *binary, unsigned parts, char **error)
{
    const char *id = binary->build_id, *link = binary->debug_link;
    char *real = lrealpath(binary->path);
    int folder = (int)(lbasename(real) - real);
    bool sound =
        try_debug_file(binary, concat(real, ".debug", NULL), parts, error) &&
        (!link || try_debug_file(binary, xasprintf("%.*s%s", folder, real, link), parts, error)) &&
        try_debug_file(binary, xasprintf(BUILD_ID_FOLDER "%.2s/%s.debug", id, id + 2), parts,
                       error);
    free(real);
    return sound;
}

bool binary_open(struct binary *binary, const char *path, unsigned parts, char **error)
{
    *binary = (struct binary){.path = xstrdup(path)};
    struct elf_file file;
    bool opened = open_elf(&file, path, error);
    if (opened) {
        GElf_Ehdr header;
        binary->is_relocated = gelf_getehdr(file.elf, &header)->e_type == ET_DYN;
        binary->build_id = read_build_id(file.elf);
        read_segments(binary, file.elf);
        opened = read_sections(binary, file.elf, path, parts, error);
    }
    if (opened && parts & BINARY_TABLE && !binary->table.n_stretches && *binary->build_id)
        opened = find_table_apart(binary, parts, error);
    close_elf(&file);
    return opened;
}

void binary_close(struct binary *binary)
{
    table_free(&binary->table);
    free(binary->symbols);
    free(binary->build_id);
    free(binary->debug_link);
    free(binary->path);
    *binary = (struct binary){0};
}

bool binary_require_table(const struct binary *binary, char **error)
{
    const struct table *table = &binary->table;
    return (table->n_stretches && table->n_records) ||
           FAIL(
               error, "%s: %s", binary->path,
               table->n_stretches || table->n_records
                   ? "it has half a block table: under -flto, give the flags to both compile and "
                     "link"
                   : "it has no block table: build it with $(arcprof flags block-table); or, if it "
                     "was stripped, name the file that has its debugging information");
}

const struct symbol *binary_symbols_named(const struct binary *binary, const char *name,
                                          size_t *count)
{
    uint64_t hash = name_hash(name);
    size_t low = 0;
    for (size_t high = binary->n_symbols; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (binary->symbols[middle].name < hash)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0;
         low + *count < binary->n_symbols && binary->symbols[low + *count].name == hash;)
        ++*count;
    return *count ? binary->symbols + low : NULL;
}
