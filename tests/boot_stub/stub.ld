OUTPUT_FORMAT(binary)
SECTIONS {
    . = 0x100000;
    .image : { KEEP(*(.multiboot)) *(.text*) *(.rodata*) *(.data*) }
    .bss : { *(.bss*) }
    image_end = .;
    /DISCARD/ : { *(*) }
}
