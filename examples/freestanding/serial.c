/* Two 16550 serial ports, polled: the console, and one that carries only the profile.  */
#include "kernel.h"

enum {
    CONSOLE_PORT = 0x3f8,
    PROFILE_PORT = 0x2f8,

    LINE_CONTROL = 3,
    EIGHT_BITS = 0x03,
    LINE_STATUS = 5,
    TRANSMITTER_IDLE = 0x40
};

/* Returns once the byte has left, so that powering off loses nothing.  */
NOT_PROFILED static void send(uint16_t port, uint8_t byte)
{
    port_write(port, byte);
    while (!(port_read(port + LINE_STATUS) & TRANSMITTER_IDLE))
        continue;
}

void serial_start(void)
{
    port_write(CONSOLE_PORT + LINE_CONTROL, EIGHT_BITS);
    port_write(PROFILE_PORT + LINE_CONTROL, EIGHT_BITS);
}

void print(const char *text)
{
    for (; *text; text++)
        send(CONSOLE_PORT, *text);
}

void print_number(uint64_t number)
{
    if (number >= 10)
        print_number(number / 10);
    send(CONSOLE_PORT, '0' + number % 10);
}

NOT_PROFILED void send_profile(const void *bytes, size_t size, void *context)
{
    (void)context;
    for (size_t i = 0; i < size; i++)
        send(PROFILE_PORT, ((const uint8_t *)bytes)[i]);
}
