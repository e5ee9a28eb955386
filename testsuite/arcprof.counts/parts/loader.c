#include <dlfcn.h>

static void ignore(int n)
{
    (void)n;
}

/* Half of the client's work in each of two loads of the library.  */
int main(void)
{
    for (int load = 0; load < 2; load++) {
        void *library = dlopen("./libvisit.so", RTLD_NOW);
        if (!library)
            return 1;
        int (*visit)(int, void (*)(int)) = dlsym(library, "visit");
        if (visit(100, ignore) != 25 || dlclose(library) != 0)
            return 1;
    }
    return 0;
}
