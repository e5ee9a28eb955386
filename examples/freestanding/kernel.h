/* The kernel's devices.  */
#ifndef KERNEL_H
#define KERNEL_H

#include <stddef.h>
#include <stdint.h>

/* Also used while the profile is sent, which should not count itself.  */
#define NOT_PROFILED __attribute__((no_profile_instrument_function))

NOT_PROFILED static inline void port_write(uint16_t port, uint8_t value)
{
    __asm__ volatile("outb %0, %1" : : "a"(value), "Nd"(port));
}

NOT_PROFILED static inline uint8_t port_read(uint16_t port)
{
    uint8_t value;
    __asm__ volatile("inb %1, %0" : "=a"(value) : "Nd"(port));
    return value;
}

void serial_start(void);
void print(const char *text);
void print_number(uint64_t number);
/* An arcprof_sink that writes to the second serial port.  */
void send_profile(const void *bytes, size_t size, void *context);

/* Starts a timer that interrupts N_TICKS times, and then stops.  */
void timer_start(unsigned n_ticks);
/* Sleeps until the timer has interrupted TICK times.  */
void timer_wait(unsigned tick);
unsigned timer_ticks(void);

#endif
