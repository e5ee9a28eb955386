/* The fields come in this order, and each may be missing:

     command  pid/tid  [cpu]  time:  period  event:  address  symbol+0xoffset  (file)  stack

   A command, a symbol and a file may hold spaces.  Registers and instructions may follow the file.
 */
#include "profdb/sample/perf-line.h"

#include <limits.h>
#include <safe-ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* Takes "0xADDRESS/" or "0xADDRESS(FILE)/".  Returns what follows, or null.  */
static char *take_branch_end(char *text, uint64_t *address)
{
    if (strncmp(text, "0x", 2) != 0 || !ISXDIGIT(text[2]))
        return NULL;
    *address = strtoull(text, &text, 16);
    if (*text == '(')
        text = strstr(text, ")/") ? strstr(text, ")/") + 1 : text;
    return *text == '/' ? text + 1 : NULL;
}

void perf_take_branches(char *line, struct sample *sample)
{
    char *first = NULL;
    for (char *word = line; *(word += strspn(word, " \t")); word += strcspn(word, " \t")) {
        struct branch branch;
        char *rest = take_branch_end(word, &branch.from);
        rest = rest ? take_branch_end(rest, &branch.to) : NULL;
        if (!rest)
            continue;
        first = first ? first : word;
        if (sample->n_branches < BRANCH_LIMIT)
            sample->branches[sample->n_branches++] = branch;
        word = rest;
    }
    if (first)
        *first = '\0';
}

static void trim(char *line)
{
    for (char *end = line + strlen(line); end > line && ISSPACE(end[-1]);)
        *--end = '\0';
}

static void cut_tail(char *line)
{
    static const char *const starts[] = {" ABI:", " ilen: ", " insn: ", " IPC: ", " (inlined)"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strstr(line, starts[i]))
            *strstr(line, starts[i]) = '\0';
}

bool perf_is_source_line(const char *line)
{
    if (strncmp(line, "  ", 2) != 0 || line[2] == ' ')
        return *line == '|';
    /* "FILE:LINE", or "BINARY[ADDRESS]".  */
    size_t end = 2 + strcspn(line + 2, " "), start = end;
    while (start > 2 &&
           (ISXDIGIT(line[start - 1]) || line[start - 1] == (start == end ? ']' : '?')))
        start--;
    const char *rest = line + end + strspn(line + end, " ");
    return start < end && line[start - 1] == (line[end - 1] == ']' ? '[' : ':') && !ISDIGIT(*rest);
}

static char *find_last(char *text, const char *part)
{
    char *last = NULL;
    for (char *next = text; (next = strstr(next, part)); next++)
        last = next;
    return last;
}

static const char *take_file(char *line)
{
    char *open = find_last(line, " (/"), *other = find_last(line, " ([");
    open = open ? open : other;
    char *close = open ? strrchr(open, ')') : NULL;
    if (!close)
        return NULL;
    *open = *close = '\0';
    return open + 2;
}

struct word {
    char *text;
    size_t length;
    bool is_padded; /* More than one blank comes before it.  */
};

static struct word next_word(struct word word)
{
    size_t blanks = strspn(word.text + word.length, " \t");
    char *text = word.text + word.length + blanks;
    return (struct word){text, strcspn(text, " \t"), blanks > 1};
}

static bool is_made_of(struct word word, const char *characters)
{
    return word.length && strspn(word.text, characters) >= word.length;
}

static bool is_process(struct word word)
{
    return is_made_of(word, DIGITS "/-");
}

/* A command such as "dd", or a symbol such as "add32", is hex too.  But perf pads no symbol, and
   no number follows an address.  */
static bool is_address(struct word word)
{
    struct word next = next_word(word);
    return is_made_of(word, DIGITS "abcdef") &&
           (ISDIGIT(*word.text) || word.length >= 8 ||
            (word.is_padded && !next.is_padded && !is_process(next)));
}

static bool is_processor(struct word word)
{
    return *word.text == '[' && is_made_of(word, DIGITS "[]-");
}

static bool is_time(struct word word)
{
    return is_made_of(word, DIGITS ".:") && word.text[word.length - 1] == ':';
}

static int process_of(struct word word)
{
    long number = strtol(word.text, NULL, 10);
    return number >= 0 && number <= INT_MAX ? (int)number : ANY_PROCESS;
}

/* The numbers in a row that lead up to a time, an event or the end.  */
struct numbers {
    struct word first, before_last, last;
    unsigned count;
};

static void take_symbol(struct word address, struct perf_fields *fields)
{
    char *symbol = next_word(address).text, *offset = find_last(symbol, "+0x");
    if (!offset)
        return;
    fields->offset = strtoull(offset + 1, NULL, 16);
    *offset = '\0';
    fields->symbol = symbol;
}

/* The last word that is a time or an event.  A command may end in a colon too, and so may the words
 * of a tracepoint.  */
static const char *find_last_label(char *line)
{
    const char *found = NULL;
    bool after_number = false, after_time = false;
    for (struct word word = next_word((struct word){.text = line}); word.length;
         word = next_word(word)) {
        if (word.text[word.length - 1] == ':' &&
            (after_number || !is_process(next_word(word)) || !next_word(next_word(word)).length))
            found = word.text;
        if (found == word.text && after_time)
            break;
        after_time |= is_time(word) && word.length > 1;
        after_number |= is_process(word) || is_time(word);
    }
    return found;
}

static void take_label(struct word word, struct numbers numbers, bool has_time,
                       struct perf_fields *fields)
{
    if (is_time(word)) {
        fields->process = numbers.count ? process_of(numbers.last) : ANY_PROCESS;
        return;
    }
    word.text[word.length - 1] = '\0';
    fields->event = word.text;
    if (numbers.count > (has_time ? 0 : 1))
        fields->period = strtoull(numbers.last.text, NULL, 10);
    if (numbers.count && !has_time)
        fields->process = process_of(numbers.count > 1 ? numbers.before_last : numbers.last);
}

struct perf_fields perf_take_fields(char *line, bool is_heading)
{
    struct perf_fields fields = {.process = ANY_PROCESS};
    cut_tail(line);
    trim(line);
    fields.file = take_file(line);
    const char *last_label = find_last_label(line);
    struct numbers numbers = {0};
    bool has_time = false;
    for (struct word word = next_word((struct word){.text = line}); word.length;
         word = next_word(word)) {
        bool is_early = last_label && word.text <= last_label;
        if (word.text == last_label || (is_early && is_time(word))) {
            bool was_time = is_time(word);
            take_label(word, numbers, has_time, &fields);
            has_time |= was_time;
            numbers.count = 0;
        } else if (is_process(word) || (!is_early && is_address(word))) {
            numbers = (struct numbers){numbers.count ? numbers.first : word, numbers.last, word,
                                       numbers.count + 1};
        } else if (!is_processor(word) && numbers.count && !is_early) {
            break;
        } else if (!is_processor(word)) {
            numbers.count = 0;
        }
    }

    fields.has_address = !is_heading && numbers.count && is_address(numbers.last);
    if (!last_label && numbers.count > fields.has_address)
        fields.process = process_of(numbers.first);
    if (fields.has_address) {
        fields.address = strtoull(numbers.last.text, NULL, 16);
        take_symbol(numbers.last, &fields);
    }
    return fields;
}
