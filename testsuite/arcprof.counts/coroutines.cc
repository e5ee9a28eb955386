/* Coroutines that finish, that throw, and that are destroyed while suspended.
   { dg-options "-std=c++20 -Wno-volatile" }
   { dg-final-generate { check-entry "numbers(int, bool)" 3 } } */
#include <coroutine>

volatile int yielded, resumed, completed, failed, released;

struct Generator {
    struct promise_type {
        int value;
        Generator get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend()
        {
            return {};
        }
        std::suspend_always final_suspend() noexcept
        {
            return {};
        }
        std::suspend_always yield_value(int next)
        {
            value = next;
            return {};
        }
        void return_void()
        {
        }
        __attribute__((noipa)) void unhandled_exception()
        {
            failed++; // count(1)
        }
    };
    std::coroutine_handle<promise_type> handle;
};

struct Local {
    __attribute__((noipa)) ~Local()
    {
        released++; // count(3)
    }
};

__attribute__((noipa)) Generator numbers(int limit, bool fail)
{
    Local local;
    for (int n = 0; n < limit; n++) {
        if (n % 2)
            yielded++; // count(60)
        co_yield n;
        if (n % 5 == 4)
            resumed++; // count(23)
    }
    if (fail)
        throw limit;
    completed++; // count(1)
}

__attribute__((noipa)) int sum(Generator generator, int most)
{
    int total = 0;
    for (int n = 0; n < most; n++) {
        generator.handle.resume();
        if (generator.handle.done())
            break;
        total += generator.handle.promise().value;
    }
    generator.handle.destroy();
    return total;
}

int main()
{
    int whole = sum(numbers(100, false), 1000);
    int thrown = sum(numbers(10, true), 1000);
    int abandoned = sum(numbers(100, false), 10);
    return whole != 4950 || thrown != 45 || abandoned != 45 || yielded != 60 || resumed != 23;
}
