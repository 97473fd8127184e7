// The boot stub's way from Multiboot to long mode, and its two kinds of interrupt entry.
// The stub is not r2. It only puts a program in ring 3 on a bare CPU; see stub.cpp.

        .set MULTIBOOT_MAGIC, 0x1badb002
        .set MULTIBOOT_FLAT_IMAGE, 1 << 16
        .set KERNEL_PAGE, 0x83          // present, writable, 2 MiB
        .set USER_PAGE, 0x87
        .set USER_TABLE, 0x07

        .section .multiboot, "a"
header: .long MULTIBOOT_MAGIC, MULTIBOOT_FLAT_IMAGE, -(MULTIBOOT_MAGIC + MULTIBOOT_FLAT_IMAGE)
        .long header, header, 0, image_end, start

        .text
        .code32
        .globl start
start:  mov $stack_top, %esp
        mov $0x620, %eax                // PAE, and SSE with its exceptions; no XSAVE, so no AVX
        mov %eax, %cr4
        mov $level4, %eax
        mov %eax, %cr3
        mov $0xc0000080, %ecx           // EFER: long mode, and no SYSCALL
        mov $0x100, %eax
        xor %edx, %edx
        wrmsr
        mov $0x80000023, %eax           // paging, native FPU errors, protection
        mov %eax, %cr0
        lgdt gdt_register
        ljmp $0x08, $1f

        .code64
1:      fninit
        mov %ebx, %edi
        call stub_main

// enter_ring3(entry, stack). FS is the null selector, so its base is 0.
        .globl enter_ring3
enter_ring3:
        xor %eax, %eax
        mov %ax, %fs
        push $0x23
        push %rsi
        push $0x202
        push $0x1b
        push %rdi
        iretq

// Destroys RCX and R9, as the oldest kernels do.
        .globl call_entry
call_entry:
        .irp register, rdi, rsi, rdx, r8, r10, r11
        push %\register
        .endr
        cld
        mov %rax, %rdx
        call handle_call
        .irp register, r11, r10, r8, rdx, rsi, rdi
        pop %\register
        .endr
        mov %rdx, %rcx
        mov %rax, %r9
        iretq

        .globl timer_entry
timer_entry:
        incq milliseconds(%rip)
        iretq

// Sixteen bytes for each of the CPU's 32 exceptions.
        .globl fault_entries
        .balign 16
fault_entries:
        .set vector, 0
        .rept 32
        mov $vector, %edi
        call handle_fault
        .balign 16
        .set vector, vector + 1
        .endr

        .data
        .balign 4096
level4: .quad level3 + USER_TABLE
        .balign 4096
level3: .quad level2 + USER_TABLE
        .balign 4096
level2: .quad 0x000000 + KERNEL_PAGE, 0x200000 + KERNEL_PAGE, 0x400000 + KERNEL_PAGE
        .quad 0x600000 + USER_PAGE, 0x800000 + USER_PAGE
        .balign 4096

        .globl task_state_descriptor
gdt:    .quad 0, 0x00209a0000000000, 0x0000920000000000, 0x0020fa0000000000, 0x0000f20000000000
task_state_descriptor:
        .quad 0, 0
gdt_register:
        .word gdt_register - gdt - 1
        .long gdt

        .bss
        .balign 16
        .skip 16384
        .globl stack_top
stack_top:

        .section .note.GNU-stack, "", @progbits
