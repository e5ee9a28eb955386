#include "profdb/tool/json.h"

#include "profdb/tool/output.h"

#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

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
