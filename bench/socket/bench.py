"""What each socket operation costs the processor, and whether that stays flat as the load grows."""

import subprocess

from rows import Row

import r2build


def main() -> None:
    output = subprocess.check_output([r2build.host_program("bench_socket_calls")], text=True)
    for line in output.splitlines():
        name, unit, size, usual, tenfold = line.split("|")
        work = f"{name}, {int(size) * 10} {unit} (host, loopback)"
        Row(work, float(tenfold), "ns", "lower", float(usual), f"ours, {size} {unit}").report()


if __name__ == "__main__":
    main()
