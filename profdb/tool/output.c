/* Listings, as text and as JSON.  */
#include "profdb/graph/compare.h"
#include "profdb/store/names.h"
#include "profdb/tool/tool.h"

#include <errno.h>
#include <iconv.h>

char *demangled_name(const struct record *record)
{
    return source_name(record->name);
}

void print_function(const struct record *record)
{
    char *name = demangled_name(record);
    printf("%s  %s:%" PRIu32 "\n", name, record->file, record->line);
    free(name);
}

uint64_t count_samples(const struct profile *profile)
{
    uint64_t samples = 0;
    for (size_t i = 0; i < profile->n_records; i++)
        samples = count_add(samples, profile->records[i].samples);
    return samples;
}

bool has_too_few_samples(const struct profile *profile)
{
    /* A function with 1% of the time then has about ten.  */
    const uint64_t enough = 1000;
    bool is_estimated = false, is_counted = false;
    for (size_t i = 0; i < profile->n_records; i++) {
        is_estimated |= profile->records[i].flags & RECORD_ESTIMATED;
        is_counted |= profile->records[i].n_counters > 0;
    }
    return is_estimated && !is_counted && count_samples(profile) < enough;
}

static int by_rank(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->key != b->key ? ORDER(b->key, a->key) : ORDER(a->index, b->index);
}

void sort_ranked(struct ranked *items, size_t count)
{
    qsort(items, count, sizeof *items, by_rank);
}

void json_put_count(json_object *object, const char *key, uint64_t count)
{
    json_object_object_add(object, key, json_object_new_uint64(count));
}

void json_put_share(json_object *object, const char *key, double share)
{
    /* Twelve digits hide the rounding of a long sum, so that a whole prints as 1.  */
    char digits[32];
    snprintf(digits, sizeof digits, "%.12g", share);
    json_object_object_add(object, key, json_object_new_double_s(share, digits));
}

/* JSON must be UTF-8, and a file's name need not be: each stray byte becomes a question mark.  */
static void replace_stray_bytes(char *text)
{
    iconv_t validator = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)validator == -1)
        return;
    for (size_t left = strlen(text); left;) {
        char scrap[256], *out = scrap;
        size_t room = sizeof scrap;
        if (iconv(validator, &text, &left, &out, &room) == (size_t)-1 && errno != E2BIG)
            *text = '?';
    }
    iconv_close(validator);
}

char *printable(const char *text)
{
    char *copy = on_one_line(xstrdup(text));
    replace_stray_bytes(copy);
    return copy;
}

json_object *json_text(const char *text)
{
    char *valid = xstrdup(text);
    replace_stray_bytes(valid);
    json_object *string = json_object_new_string(valid);
    free(valid);
    return string;
}

void json_put_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, json_text(text));
}

void json_put_texts(json_object *object, const char *key, const struct paths *texts)
{
    json_object *array = json_put_array(object, key);
    for (size_t i = 0; i < texts->count; i++)
        json_object_array_add(array, json_text(texts->items[i]));
}

json_object *json_put_array(json_object *object, const char *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(object, key, array);
    return array;
}

json_object *json_add_object(json_object *array)
{
    json_object *object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

json_object *json_add_function(json_object *array, const struct record *record)
{
    json_object *object = json_add_object(array);
    char *demangled = demangled_name(record), checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, record->checksum);
    json_put_text(object, "name", record->name);
    json_put_text(object, "demangled", demangled);
    json_put_text(object, "file", record->file);
    json_put_count(object, "line", record->line);
    json_put_text(object, "checksum", checksum);
    free(demangled);
    return object;
}

void json_print(json_object *object)
{
    puts(json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(object);
}

const char *from_here(const char *path)
{
    size_t length = strlen(getpwd());
    return strncmp(path, getpwd(), length) == 0 && path[length] == '/' ? path + length + 1 : path;
}
