"""slip_gateway.py SOCKET: joins a serial line, given as a listening Unix socket, to Linux by a TUN device."""

import fcntl
import os
import select
import socket
import struct
import sys

TUNSETIFF = 0x400454CA
TUN_WITHOUT_HEADERS = 0x1001
END, ESCAPE = b"\xc0", b"\xdb"
ESCAPED_END, ESCAPED_ESCAPE = b"\xdb\xdc", b"\xdb\xdd"


def relay(line, tun):
    pending = b""
    while True:
        ready, _, _ = select.select([line, tun], [], [])
        if tun in ready:
            packet = os.read(tun, 2048)
            line.sendall(END + packet.replace(ESCAPE, ESCAPED_ESCAPE).replace(END, ESCAPED_END) + END)
        if line in ready:
            if not (data := line.recv(4096)):
                return
            *frames, pending = (pending + data).split(END)
            for frame in frames:
                if frame.startswith(b"\x45"):  # The kernel also writes text to COM1.
                    os.write(tun, frame.replace(ESCAPED_END, END).replace(ESCAPED_ESCAPE, ESCAPE))


def main():
    tun = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tun, TUNSETIFF, struct.pack("16sH22x", b"sl0", TUN_WITHOUT_HEADERS))
    with socket.create_server(sys.argv[1], family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        relay(listener.accept()[0], tun)


if __name__ == "__main__":
    main()
