#include "profdb/sample/binary.h"

#include "profdb/base/bytes.h"
#include "profdb/base/compare.h"
#include "profdb/base/error.h"
#include "profdb/elf/debug-file.h"
#include "profdb/elf/elf-file.h"
#include "profdb/graph/graph.h"
#include "profdb/profile/record.h"
#include "profdb/sample/table-format.h"

#include <demangle.h>
#include <stdlib.h>
#include <string.h>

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

static bool names_interpreter(Elf *elf)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return true;
    return false;
}

static int by_name(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return a->name != b->name ? ORDER(a->name, b->name) : ORDER(a->address, b->address);
}

static void read_symbols(struct binary *binary, const struct elf_section *table)
{
    struct writer all = {0};
    GElf_Sym entry;
    int position = 0;
    for (const char *name; (name = elf_section_next_function(table, &position, &entry));) {
        char *demangled = cplus_demangle(name, DMGL_NO_OPTS);
        /* Debugging information has the name of a clone's original.  */
        char *original = strchr(name, '.') ? xstrndup(name, strcspn(name, ".")) : NULL;
        const char *const spellings[] = {name, demangled, original};
        for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
            if (spellings[i])
                put_bytes(&all,
                          &(struct symbol){name_hash(spellings[i]), entry.st_value, entry.st_size},
                          sizeof(struct symbol));
        free(original);
        free(demangled);
    }
    free(binary->symbols);
    binary->symbols = (struct symbol *)all.data;
    binary->n_symbols = all.size / sizeof(struct symbol);
    if (all.size)
        qsort(binary->symbols, binary->n_symbols, sizeof(struct symbol), by_name);
}

/* A section that is compressed in GNU's older way has a z after its dot.  */
static bool is_named(const char *name, const char *wanted)
{
    return strcmp(name + strspn(name, ".z"), wanted + 1) == 0;
}

static bool read_sections(struct binary *binary, Elf *elf, const char *path, unsigned parts,
                          char **error)
{
    struct table_sections found = {.address_size = gelf_getclass(elf) == ELFCLASS32 ? 4 : 8,
                                   .code_start = UINT64_MAX};
    struct elf_section section = {elf, path, .error = NULL};
    while (elf_section_next(&section)) {
        const GElf_Shdr header = section.header;
        const char *name = section.name;
        uint64_t end = count_add(header.sh_addr, header.sh_size);
        if (header.sh_flags & SHF_EXECINSTR) {
            found.code_start =
                header.sh_addr < found.code_start ? header.sh_addr : found.code_start;
            found.code_end = end > found.code_end ? end : found.code_end;
        }
        if (header.sh_type == SHT_SYMTAB && parts & BINARY_SYMBOLS)
            read_symbols(binary, &section);
        struct reader *part = is_named(name, GRAPHS_SECTION)   ? &found.graphs
                              : is_named(name, SHARED_SECTION) ? &found.shared
                              : is_named(name, SCOPES_SECTION) ? &found.scopes
                              : is_named(name, RANGES_SECTION) ? &found.ranges
                                                               : NULL;
        if (part && parts & BINARY_TABLE)
            *part = elf_section_bytes(&section);
    }
    if (section.error) {
        elf_section_free(&section);
        *error = section.error;
        return false;
    }
    binary->code_start = found.code_start;
    binary->code_end = found.code_end;
    table_free(&binary->table);
    const char *fault =
        found.graphs.failed || found.shared.failed || found.scopes.failed || found.ranges.failed
            ? "a section cannot be read"
            : table_decode(&binary->table, found);
    elf_section_free(&section);
    return !fault || FAIL(error, "%s: cannot read its block table: %s", path, fault);
}

static bool open_linked(struct elf_file *file, const char *path, char **error)
{
    GElf_Ehdr header;
    return elf_file_open(file, path, error) &&
           ((gelf_getehdr(file->elf, &header) &&
             (header.e_type == ET_EXEC || header.e_type == ET_DYN)) ||
            FAIL(error, "%s: not an ELF executable or shared library", path));
}

static bool read_debug_file(struct binary *binary, Elf *stripped, unsigned parts, char **error)
{
    char *path = find_debug_file(stripped, binary->path);
    if (!path)
        return true;
    struct elf_file file;
    bool sound =
        open_linked(&file, path, error) && read_sections(binary, file.elf, path, parts, error);
    elf_file_close(&file);
    free(path);
    return sound;
}

bool binary_open(struct binary *binary, const char *path, unsigned parts, char **error)
{
    *binary = (struct binary){.path = xstrdup(path)};
    struct elf_file file;
    bool opened = open_linked(&file, path, error);
    if (opened) {
        GElf_Ehdr header;
        binary->is_relocated = gelf_getehdr(file.elf, &header)->e_type == ET_DYN;
        binary->build_id = read_build_id(file.elf);
        binary->is_library = binary->is_relocated && !names_interpreter(file.elf);
        read_segments(binary, file.elf);
        opened = read_sections(binary, file.elf, path, parts, error);
    }
    if (opened && parts & BINARY_TABLE && !binary->table.n_machine_blocks)
        opened = read_debug_file(binary, file.elf, parts, error);
    elf_file_close(&file);
    return opened;
}

void binary_close(struct binary *binary)
{
    table_free(&binary->table);
    free(binary->symbols);
    free(binary->build_id);
    free(binary->path);
    *binary = (struct binary){0};
}

bool binary_require_table(const struct binary *binary, char **error)
{
    const struct table *table = &binary->table;
    return (table->n_machine_blocks && table->n_records) ||
           FAIL(
               error, "%s: %s", binary->path,
               table->n_machine_blocks || table->n_records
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
