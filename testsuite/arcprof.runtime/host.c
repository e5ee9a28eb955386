/* Runs the main function of program.so.  */
#include <dlfcn.h>

int main(int argc, char **argv)
{
    int (*run)(int, char **) =
        (int (*)(int, char **))dlsym(dlopen("./program.so", RTLD_NOW), "main");
    return run(argc, argv);
}
