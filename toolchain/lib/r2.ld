/* A program's private memory, from the bottom: stack, code, data, heap.
 *
 * The stack comes first, so that an overflow leaves the code that reports it intact.
 */
INCLUDE regions.ld
ENTRY(_start)
EXTERN(main)

PROVIDE(__r2_stack_size = 128K);

PHDRS {
    stack PT_LOAD FLAGS(6);
    code PT_LOAD FLAGS(5);
    data PT_LOAD FLAGS(6);
}

SECTIONS {
    . = r2_region_image_start;

    /* A page that the simulator protects, a page of canary, then the stack itself. */
    .stack (NOLOAD) : {
        __r2_stack_guard = .;
        . += 4K;
        __r2_stack_canary = .;
        . += 4K;
        . += __r2_stack_size;
        . = ALIGN(4K);
        __r2_stack_top = .;
    } :stack

    .text : {
        *(.r2.low .r2.low.*) /* Must lie below where level 1 stages a program that this one starts. */
        *(.text.unlikely .text.unlikely.*)
        *(.text .text.*)
    } :code
    .rodata : {
        *(.rodata .rodata.*)
        *(.gcc_except_table .gcc_except_table.*)
    }
    .eh_frame_hdr : {
        __r2_eh_frame_hdr = .;
        *(.eh_frame_hdr)
    }
    .eh_frame : { KEEP(*(.eh_frame)) }

    /* A store to a page that holds code is very slow under QEMU. */
    . = ALIGN(4K);
    .data : {
        *(.data .data.* .got .got.plt)

        . = ALIGN(8);
        __init_array_start = .;
        KEEP(*(.preinit_array))
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        __init_array_end = .;
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        __fini_array_end = .;

        /* Stands in for the FS segment. Thread-local variables lie at negative offsets from its value. */
        __r2_thread_pointer = .;
        QUAD(ALIGN(__r2_tls_end, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss))))
    } :data
    .r2.harness : { *(.r2.harness) }

    /* There is one thread, so its variables are used where they are loaded. */
    .tdata : { *(.tdata .tdata.*) }
    .tbss : { *(.tbss .tbss.* .tcommon) }
    __r2_tls_end = MAX(ADDR(.tdata) + SIZEOF(.tdata), ADDR(.tbss) + SIZEOF(.tbss));

    . = MAX(., __r2_tls_end);
    .bss : {
        *(.bss .bss.* COMMON)
        . += 1; /* Keeps the section, and with it .tbss, inside the loaded segment. */
    }

    __r2_heap_start = ALIGN(16);
    __r2_heap_end = r2_region_image_end;

    /DISCARD/ : { *(.comment .note .note.*) }
}

ASSERT(__r2_heap_start <= __r2_heap_end,
       "the program does not fit: its code, static data and stack exceed the 2 MiB that r2 gives it. Allocate large arrays at run time, or compile with -Os")
