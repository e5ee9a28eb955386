/* A program that is linked with library.c.  */
#include "library.h"
#include "work.h"

int main(void)
{
    library_work(FEW);
    run_crowd(2, library_work, MANY);
}
