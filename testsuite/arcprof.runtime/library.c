/* A shared library that does FEW steps when it is loaded, and FEW when it is unloaded.  */
#include "library.h"
#include "work.h"

__attribute__((constructor, destructor)) static void come_and_go(void)
{
    work(FEW);
}

void library_work(int steps)
{
    work(steps);
}
