// libstdc++ makes these threads.  Each works once more in the destructor of a thread_local.
#include "work.h"

#include <thread>

struct farewell {
    ~farewell()
    {
        work(FEW);
    }
};

int main()
{
    auto job = [] {
        thread_local farewell last;
        work(MANY);
    };
    std::thread first(job), second(job);
    job();
    first.join();
    second.join();
}
