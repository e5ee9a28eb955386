/* The 8254 timer, and its interrupt through the 8259 controller.  */
#include "kernel.h"

enum {
    PIC_COMMAND = 0x20,
    PIC_DATA = 0x21,
    PIC_INITIALISE = 0x11,
    PIC_SECOND_ON_LINE_2 = 0x04,
    PIC_8086_MODE = 0x01,
    PIC_END_OF_INTERRUPT = 0x20,
    PIC_ONLY_TIMER = 0xfe,
    PIC_NO_LINES = 0xff,

    PIT_DATA = 0x40,
    PIT_COMMAND = 0x43,
    PIT_PERIODIC = 0x34,
    PIT_MILLISECOND = 1193,

    TIMER_VECTOR = 32, /* The first that is not an exception's.  */
    CODE_SEGMENT = 8,
    INTERRUPT_GATE = 0x8e00
};

struct gate {
    uint16_t offset_low, segment, type, offset_middle;
    uint32_t offset_high, reserved;
};

static struct gate gates[TIMER_VECTOR + 1];
static volatile unsigned ticks, last_tick;

__attribute__((interrupt)) static void timer_interrupt(void *frame)
{
    (void)frame;
    if (++ticks == last_tick)
        port_write(PIC_DATA, PIC_NO_LINES);
    port_write(PIC_COMMAND, PIC_END_OF_INTERRUPT);
}

static void install_handler(void)
{
    uintptr_t handler = (uintptr_t)timer_interrupt;
    gates[TIMER_VECTOR] =
        (struct gate){handler, CODE_SEGMENT, INTERRUPT_GATE, handler >> 16, handler >> 32, 0};
    struct __attribute__((packed)) {
        uint16_t limit;
        struct gate *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table) : "memory");
}

void timer_start(unsigned n_ticks)
{
    last_tick = n_ticks;
    install_handler();

    port_write(PIC_COMMAND, PIC_INITIALISE);
    port_write(PIC_DATA, TIMER_VECTOR);
    port_write(PIC_DATA, PIC_SECOND_ON_LINE_2);
    port_write(PIC_DATA, PIC_8086_MODE);
    port_write(PIC_DATA, PIC_ONLY_TIMER);

    port_write(PIT_COMMAND, PIT_PERIODIC);
    port_write(PIT_DATA, PIT_MILLISECOND & 0xff);
    port_write(PIT_DATA, PIT_MILLISECOND >> 8);
    __asm__ volatile("sti" : : : "memory");
}

void timer_wait(unsigned tick)
{
    /* sti takes effect one instruction late, so no tick falls between the test and the halt.  */
    __asm__ volatile("cli" : : : "memory");
    while (ticks < tick)
        __asm__ volatile("sti; hlt; cli" : : : "memory");
    __asm__ volatile("sti" : : : "memory");
}

unsigned timer_ticks(void)
{
    return ticks;
}
