/* The test is in assembly.  libgcc's would add some kilobytes, and -nostdlib leaves it out.  Each
   object has a copy, as a COMDAT group would not survive objcopy --localize-hidden.  The first that
   runs sets the byte: to 1 if the processor has it all, and else to 2.  */
#include "passes/multiversion/processor-gcc.h"

#include "plugin/base/gcc.h"

/* Leaf 1 of CPUID has SSE3 to SSE4.2, POPCNT, OSXSAVE and AVX; XCR0 says whether the kernel saves
   the wide registers; leaf 7 has BMI1, AVX2 and BMI2; and leaf 0x80000001 has LZCNT.  */
static const char processor_test[] = R"(
	.att_syntax
	.pushsection .bss.__arcprof_x86_64_v3, "aw", @nobits
	.weak __arcprof_x86_64_v3
	.hidden __arcprof_x86_64_v3
__arcprof_x86_64_v3:
	.zero 1
	.section .text.startup, "ax", @progbits
.Larcprof_test_processor:
	endbr64
	movq %rbx, %rsi
	cmpb $0, __arcprof_x86_64_v3(%rip)
	jne 1f
	movb $2, __arcprof_x86_64_v3(%rip)
	xorl %eax, %eax
	cpuid
	cmpl $7, %eax
	jb 1f
	movl $1, %eax
	cpuid
	notl %ecx
	testl $0x18980201, %ecx
	jnz 1f
	xorl %ecx, %ecx
	xgetbv
	notl %eax
	testl $6, %eax
	jnz 1f
	movl $7, %eax
	cpuid
	notl %ebx
	testl $0x128, %ebx
	jnz 1f
	movl $0x80000001, %eax
	cpuid
	testl $0x20, %ecx
	jz 1f
	movb $1, __arcprof_x86_64_v3(%rip)
1:	movq %rsi, %rbx
	ret
	.section .init_array.00001, "aw", @init_array
	.balign 8
	.quad .Larcprof_test_processor
	.popsection
)";

void emit_processor_test()
{
    fputs(processor_test, asm_out_file);
}
