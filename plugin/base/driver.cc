#include "plugin/base/driver.h"

#include "plugin/base/gcc.h"

bool driver_was_given(const char *quoted_option)
{
    const char *options = getenv("COLLECT_GCC_OPTIONS");
    return options && strstr(options, quoted_option);
}

bool links_shared_library()
{
    return driver_was_given("'-shared'");
}

bool may_be_shared()
{
    /* Small libraries are often built in one command without -fPIC; and an LTO link turns a
       default -fPIE into -fPIC.  Only the driver knows.  */
    return links_shared_library() || (flag_shlib && (!in_lto_p || driver_was_given("'-r'")));
}
