/* A line is a series of KEY=VALUE pairs.  A value may be a C++ name with spaces and '=' in it, so
   it runs up to the next word that is followed by '='.  */
#include "profdb/store/guide.h"

#include "profdb/base/error.h"
#include "profdb/base/hash.h"
#include "profdb/base/source-text.h"

#include <safe-ctype.h>
#include <stdio.h>
#include <stdlib.h>

#define BLANKS " \t\r\n"

/* Bytes.  The longest names of templates have some thousands.  */
enum {
    LINE_LIMIT = 1 << 16
};

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (ISIDNUM(text[length]) || text[length] == '$' || text[length] & 0x80)
        length++;
    return length;
}

/* If TEXT starts with a key and its '=', returns what follows them; else null.  */
static const char *skip_key(const char *text)
{
    size_t length = word_length(text);
    const char *equals = text + length + strspn(text + length, BLANKS);
    bool is_operator = length == strlen("operator") && strncmp(text, "operator", length) == 0;
    return length && !ISDIGIT(*text) && !is_operator && *equals == '=' ? equals + 1 : NULL;
}

/* Takes the value at *TEXT, and leaves *TEXT at the next key or at the end.  */
static char *take_value(const char **text)
{
    const char *start = *text + strspn(*text, BLANKS), *end = start, *next = start;
    while (*next && *next != '#' && !skip_key(next)) {
        end = next + strcspn(next, BLANKS);
        next = end + strspn(end, BLANKS);
    }
    *text = *next == '#' ? "" : next;
    return xstrndup(start, (size_t)(end - start));
}

static bool parse_number(struct guide_binding *binding, char **error)
{
    const char *digits = binding->text + (*binding->text == '-' || *binding->text == '+');
    if (!ISDIGIT(*digits)) {
        binding->magnitude = strcmp(binding->text, "true") == 0;
        binding->is_number = binding->magnitude || strcmp(binding->text, "false") == 0 ||
                             strcmp(binding->text, "NULL") == 0 ||
                             strcmp(binding->text, "nullptr") == 0;
        return true;
    }
    char *end;
    errno = 0;
    binding->is_number = true;
    binding->magnitude = strtoull(digits, &end, TOLOWER(digits[1]) == 'x' ? 16 : 10);
    binding->negative = *binding->text == '-' && binding->magnitude;
    if (*end)
        return FAIL(error, "'%s' is not an integer", binding->text);
    return errno == 0 || FAIL(error, "%s does not fit in 64 bits", binding->text);
}

/* Takes KEY and VALUE over.  */
static bool add_binding(struct guide_line *line, char *key, char *value, char **error)
{
    line->bindings = XRESIZEVEC(struct guide_binding, line->bindings, line->n_bindings + 1);
    struct guide_binding *binding = &line->bindings[line->n_bindings++];
    *binding = (struct guide_binding){.parameter = key, .text = value};
    for (const struct guide_binding *other = line->bindings; other < binding; other++)
        if (strcmp(other->parameter, key) == 0)
            return FAIL(error, "%s= is given twice", key);
    return parse_number(binding, error);
}

static bool set_action(struct guide_line *line, const char *value, char **error)
{
    if (line->action != GUIDE_SPECIALIZE)
        return FAIL(error, "inline= is given twice");
    line->action = strcmp(value, "always") == 0 ? GUIDE_INLINE : GUIDE_NO_INLINE;
    return line->action == GUIDE_INLINE || strcmp(value, "never") == 0 ||
           FAIL(error, "inline= takes always or never, not '%s'", value);
}

static bool take_pair(struct guide_line *line, const char **text, char **error)
{
    char *key = xstrndup(*text, word_length(*text));
    *text = skip_key(*text);
    char *value = take_value(text);
    line->id = hash_string(hash_string(line->id, key), value);
    char **field = strcmp(key, "funcName") == 0     ? &line->function
                   : strcmp(key, "funcFile") == 0   ? &line->file
                   : strcmp(key, "funcCaller") == 0 ? &line->caller
                                                    : NULL;
    bool valid = true;
    if (!*value)
        valid = FAIL(error, "%s= has no value", key);
    else if (field && *field)
        valid = FAIL(error, "%s= is given twice", key);
    else if (field)
        *field = xstrdup(value);
    else if (strcmp(key, "inline") == 0)
        valid = set_action(line, value, error);
    else
        return add_binding(line, key, value, error);
    free(key);
    free(value);
    return valid;
}

static bool parse_line(struct guide_line *line, const char *text, char **error)
{
    if (!skip_key(text))
        return FAIL(error, "expected funcName=NAME");
    while (*text)
        if (!take_pair(line, &text, error))
            return false;
    if (!line->function)
        return FAIL(error, "expected funcName=NAME");
    if (line->action != GUIDE_SPECIALIZE)
        return !line->n_bindings ||
               FAIL(error, "%s= does not go with inline=", line->bindings[0].parameter);
    if (!line->n_bindings)
        return FAIL(error, "expected PARAMETER=VALUE, inline=always or inline=never after '%s'",
                    line->function);
    return !line->caller || FAIL(error, "funcCaller= goes only with inline=");
}

static bool add_line(struct guide *guide, unsigned number, const char *text, char **error)
{
    text += byte_order_mark_size(text);
    text += strspn(text, BLANKS);
    if (!*text || *text == '#')
        return true;
    guide->lines = XRESIZEVEC(struct guide_line, guide->lines, guide->n_lines + 1);
    struct guide_line *line = &guide->lines[guide->n_lines++];
    *line = (struct guide_line){.number = number};
    bool valid = parse_line(line, text, error);
    guide->digest = hash_word(guide->digest, line->id);
    return valid;
}

bool guide_read(struct guide *guide, const char *path, char **error)
{
    *guide = (struct guide){.path = path};
    FILE *stream = fopen(path, "r");
    if (!stream)
        return FAIL_SYSTEM(error, path, "cannot open the guide");
    char *text = XNEWVEC(char, LINE_LIMIT), *fault = NULL;
    unsigned number = 0;
    while (!fault && fgets(text, LINE_LIMIT, stream)) {
        number++;
        if (!strchr(text, '\n') && !feof(stream))
            fault = xasprintf("not UTF-8 text, or longer than %d bytes", LINE_LIMIT - 2);
        else
            add_line(guide, number, text, &fault);
    }
    bool valid = fault ? FAIL(error, "%s:%u: %s", path, number, fault)
                       : !ferror(stream) || FAIL_SYSTEM(error, path, "cannot read the guide");
    free(fault);
    free(text);
    fclose(stream);
    return valid;
}

void guide_free(struct guide *guide)
{
    for (size_t i = 0; i < guide->n_lines; i++) {
        struct guide_line *line = &guide->lines[i];
        for (size_t k = 0; k < line->n_bindings; k++) {
            free(line->bindings[k].parameter);
            free(line->bindings[k].text);
        }
        free(line->bindings);
        free(line->function);
        free(line->file);
        free(line->caller);
    }
    free(guide->lines);
}

bool guide_line_names(const struct guide_line *line, const struct spellings *names,
                      const char *file)
{
    return spellings_match(names, line->function) &&
           (!line->file || strcmp(lbasename(line->file), lbasename(file)) == 0);
}
