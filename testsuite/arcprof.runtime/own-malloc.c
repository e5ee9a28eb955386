/* An instrumented allocator, which libc calls at times of its own choosing.  It prints how often.
 */
#include "work.h"

#include <stdatomic.h>
#include <stddef.h>

enum {
    HEAP_SIZE = 1 << 24,
    HEADER = _Alignof(max_align_t)
};

static _Alignas(HEADER) char heap[HEAP_SIZE];
static atomic_size_t used, calls;

OPAQUE static void *allocate(size_t size)
{
    calls++;
    char *block = heap + atomic_fetch_add(&used, (size / HEADER + 2) * HEADER);
    REQUIRE(used <= HEAP_SIZE);
    memcpy(block, &size, sizeof size);
    return block + HEADER;
}

void *malloc(size_t size)
{
    return allocate(size);
}

void *calloc(size_t count, size_t size)
{
    return allocate(count * size);
}

void *realloc(void *old, size_t size)
{
    size_t old_size = 0;
    if (!old)
        return allocate(size);
    memcpy(&old_size, (char *)old - HEADER, sizeof old_size);
    return memcpy(allocate(size), old, old_size < size ? old_size : size);
}

void free(void *block)
{
    (void)block;
}

/* A thread whose first instrumented function is called from inside libc.  */
UNCOUNTED static void *copy_text(void *text)
{
    return strdup(text);
}

int main(void)
{
    join(start(copy_text, "text"));
    run_crowd(4, work, FEW);
    setbuf(stdout, NULL);
    printf("%zu\n", (size_t)calls);
}
