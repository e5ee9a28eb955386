/* The kernel's work: at each tick of the timer, follow one more batch of Collatz sequences.  */
#include "kernel.h"

#include <arcprof.h>

enum {
    N_TICKS = 100,
    BATCH_SIZE = 200,

    /* As QEMU's firmware sets up ACPI.  */
    POWER_PORT = 0x604,
    POWER_OFF = 0x2000
};

/* Kept out of line, so that the profile shows it under its own name.  */
__attribute__((noinline)) static uint64_t steps_to_one(uint64_t number)
{
    uint64_t steps = 0;
    for (; number != 1; steps++) {
        if (number % 2)
            number = 3 * number + 1;
        else
            number /= 2;
    }
    return steps;
}

static uint64_t work(void)
{
    uint64_t steps = 0, number = 1;
    for (unsigned tick = 1; tick <= N_TICKS; tick++) {
        timer_wait(tick);
        for (unsigned i = 0; i < BATCH_SIZE; i++)
            steps += steps_to_one(number++);
    }
    return steps;
}

_Noreturn void kernel_main(void)
{
    serial_start();
    print("booted\n");
    /* Booting is not what should be fast.  */
    arcprof_reset();

    timer_start(N_TICKS);
    print_number(work());
    print(" steps in ");
    print_number(timer_ticks());
    print(" ticks\n");

    arcprof_write(send_profile, NULL);
    __asm__ volatile("outw %w0, %w1" : : "a"(POWER_OFF), "d"(POWER_PORT));
    for (;;)
        __asm__ volatile("cli; hlt");
}
