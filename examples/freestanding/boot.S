/* From the boot loader to kernel_main.  QEMU's -kernel loads a 64-bit ELF file by the PVH
   protocol, and enters it in 32-bit protected mode with paging and interrupts off.  */

#define XEN_ELFNOTE_PHYS32_ENTRY 18
#define CR0_PAGING (1 << 31)
#define CR4_PAE (1 << 5)
#define MSR_EFER 0xc0000080
#define EFER_LONG_MODE (1 << 8)
#define PAGE_PRESENT_WRITABLE 0x03
#define PAGE_2_MIB 0x80
#define STACK_SIZE 16384

        .section .note.Xen, "a", @note
        .balign 4
        .long 4, 8, XEN_ELFNOTE_PHYS32_ENTRY    /* The sizes of the two fields below.  */
        .asciz "Xen"
        .quad start

        .text
        .code32
        .globl start
start:  mov $page_map, %eax
        mov %eax, %cr3
        mov $CR4_PAE, %eax
        mov %eax, %cr4
        mov $MSR_EFER, %ecx
        rdmsr
        or $EFER_LONG_MODE, %eax
        wrmsr
        mov %cr0, %eax
        or $CR0_PAGING, %eax
        mov %eax, %cr0
        lgdt gdt_pointer
        ljmp $code_segment - gdt, $start_64

        .code64
start_64:
        /* Returning from an interrupt reloads %ss, and the loader's selector is not in our table.  */
        xor %eax, %eax
        mov %eax, %ss
        mov $stack + STACK_SIZE, %esp
        call kernel_main

        .data
        /* One large page maps the first 2 MiB to themselves.  */
        .balign 4096
page_map:
        .quad page_pointers + PAGE_PRESENT_WRITABLE
        .balign 4096
page_pointers:
        .quad page_directory + PAGE_PRESENT_WRITABLE
        .balign 4096
page_directory:
        .quad PAGE_2_MIB + PAGE_PRESENT_WRITABLE
        .balign 4096

gdt:    .quad 0
code_segment:
        .quad 0x00209a0000000000                /* Present, ring 0, 64-bit code.  */
gdt_pointer:
        .word gdt_pointer - gdt - 1
        .long gdt

        .bss
        .balign 16
stack:  .skip STACK_SIZE

        .section .note.GNU-stack, "", @progbits
