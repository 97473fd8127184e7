#pragma once

// lwIP at its fastest: the raw API, pools, no checks, and the buffers that our stack has by default.

#define NO_SYS 1
#define SYS_LIGHTWEIGHT_PROT 0
#define LWIP_NETCONN 0
#define LWIP_SOCKET 0
#define LWIP_UDP 0
#define LWIP_STATS 0
#define LWIP_SINGLE_NETIF 1
#define LWIP_NETIF_HWADDRHINT 1
#define IP_REASSEMBLY 0
#define IP_FRAG 0
#define LWIP_NOASSERT
#define LWIP_ERROR(message, expression, handler)

#define lwip_htons(value) __builtin_bswap16(value)
#define lwip_htonl(value) __builtin_bswap32(value)
#define LWIP_CHKSUM_ALGORITHM 2
#define LWIP_CHECKSUM_ON_COPY 1

#define TCP_MSS 1460
#define TCP_WND (128 * 1024)
#define TCP_SND_BUF (128 * 1024)
#define TCP_SNDLOWAT (16 * 1024)
#define LWIP_WND_SCALE 1
#define TCP_RCV_SCALE 2
#define LWIP_TCP_SACK_OUT 1

// Together about as much as our stack's shared budget.
#define MEM_ALIGNMENT 8
#define MEM_SIZE (512 * 1024)
#define PBUF_POOL_SIZE 192
#define PBUF_POOL_BUFSIZE 2048
#define MEMP_NUM_TCP_PCB 16
#define MEMP_NUM_TCP_SEG 1024
