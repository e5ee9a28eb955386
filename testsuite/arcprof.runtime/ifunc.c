/* In a static program a resolver runs before there is any thread-local storage.  */
#include "work.h"

static void implementation(void)
{
    work(FEW);
}

static void (*resolve(void))(void)
{
    work(FEW);
    return implementation;
}

void chosen(void) __attribute__((ifunc("resolve")));

__attribute__((target_clones("avx2", "default"))) void cloned(void)
{
    work(FEW);
}

int main(void)
{
    chosen();
    cloned();
}
