#pragma once

#include <sys/types.h>

typedef struct __r2_dir DIR;

struct dirent {
    ino_t d_ino;
    unsigned char d_type;
    char d_name[33];
};

#define DT_UNKNOWN 0
#define DT_FIFO 1
#define DT_CHR 2
#define DT_DIR 4
#define DT_BLK 6
#define DT_REG 8
#define DT_LNK 10
#define DT_SOCK 12
