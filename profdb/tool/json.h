/* Building the output of --json.  */
#ifndef ARCPROF_TOOL_JSON_H
#define ARCPROF_TOOL_JSON_H

#include "profdb/profile/record.h"
#include "profdb/store/folder.h"

#include <json-c/json.h>

void json_put_count(json_object *object, const char *key, uint64_t count);
void json_put_share(json_object *object, const char *key, double share);
void json_put_text(json_object *object, const char *key, const char *text);
json_object *json_text(const char *text);
void json_put_texts(json_object *object, const char *key, const struct paths *texts);
json_object *json_put_array(json_object *object, const char *key);
json_object *json_add_object(json_object *array);
/* Adds an object that identifies RECORD.  */
json_object *json_add_function(json_object *array, const struct record *record);
/* Prints and frees.  */
void json_print(json_object *object);

#endif
