ENTRY(start)

SECTIONS
{
    . = 1M;
    .text : { *(.text .text.*) }
    .note : { KEEP(*(.note.Xen)) }

    . = ALIGN(4K);
    .rodata : { *(.rodata .rodata.*) }

    . = ALIGN(4K);
    .data : { *(.data .data.*) }

    /* Only a training build has these.  The linker defines __start_NAME and __stop_NAME for an
       output section whose name is a C identifier, and arcprof_write finds them by that.  */
    arcprof_units : { KEEP(*(arcprof_units)) }
    arcprof_counters : { *(arcprof_counters) }

    .bss : { *(.bss .bss.* COMMON) }
}
