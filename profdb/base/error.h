/* Library code prints nothing.  A function that can fail returns false and leaves in *ERROR a
   message from the heap that names the file and the cause.  */
#ifndef ARCPROF_BASE_ERROR_H
#define ARCPROF_BASE_ERROR_H

#include <errno.h>
#include <libiberty.h>
#include <stdbool.h>
#include <string.h>

#define FAIL(error, ...) (*(error) = xasprintf(__VA_ARGS__), false)

/* The cause is in errno.  */
#define FAIL_SYSTEM(error, path, action) FAIL(error, "%s: %s: %s", path, action, strerror(errno))

#endif
