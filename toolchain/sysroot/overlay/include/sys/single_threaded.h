#pragma once

/* Tells libstdc++ that reference counts need no atomic instructions. */
static const char __libc_single_threaded = 1;
