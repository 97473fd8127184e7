"""Both links and both driver roles, on every machine, against Linux's TCP and dnsmasq."""

import contextlib
import itertools
import queue
import select
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import r2build
from netns import GUEST_ADDRESS, HOST_ADDRESS, PATIENCE, TAP, NetworkNamespace, wait_until

STEPS = r2build.program("net_steps")
ECHO_PORT, SINK_PORT, SOURCE_PORT, GUEST_PORT, OTHER_SERVERS_PORT = 7, 9, 19, 8000, 8001
DOWNLOAD_SIZE = 30_000

ONLY_TCP = "another program is the network driver, so only TCP works"
NAMES = [
    "host.test: 10.3.4.1",
    "alias.test: 10.3.4.1",
    "many.test: ok",
    "six.test: the host has no IPv4 address",
    "none.test: no such host",
    "HOST.test.: 10.3.4.1",
]
LOCAL = ["127.0.0.1: true, ok", "10.3.4.2: true, ok"]


def pattern(size):
    return bytes(index % 257 % 256 for index in range(size))


def opened(role, name_server="0.0.0.0"):
    return f"open: 10.3.4.2 255.255.255.0 10.3.4.1 {name_server} as {role}"


def read_all(connection):
    return b"".join(iter(lambda: connection.recv(65536), b""))


class Lab:
    """A private network with the services that net_steps expects."""

    def __init__(self, network, machine, folder):
        self.network, self.machine, self.folder = network, machine, folder
        self.link = ["--net", f"tap:{TAP}"]
        self.floppy = folder / "floppy"
        self.floppy.mkdir()
        self.install(r2build.program("net_other_driver"), "DRIVER.ELF")
        self.client_ports = []
        self.uploads = queue.Queue()
        self.serve(ECHO_PORT, self.echo)
        self.serve(SINK_PORT, lambda connection: self.uploads.put(read_all(connection)))
        self.serve(SOURCE_PORT, lambda connection: connection.sendall(pattern(DOWNLOAD_SIZE)))
        datagrams = network.socket(socket.SOCK_DGRAM)
        datagrams.bind((HOST_ADDRESS, ECHO_PORT))
        self.on_input(datagrams, lambda: datagrams.sendto(*datagrams.recvfrom(2048)))

    def install(self, program, name):
        subprocess.run(["strip", "-o", self.floppy / name, program], check=True)

    def repeat(self, action, pause=0.0):
        """In a thread, which ends before the sockets made so far are closed and their numbers reused."""
        done = threading.Event()

        def run():
            while not done.wait(pause):
                action()

        thread = threading.Thread(target=run)
        thread.start()
        self.network.callback(thread.join)
        self.network.callback(done.set)

    def on_input(self, source, action):
        self.repeat(lambda: select.select([source], [], [], 0.02)[0] and action())

    def serve(self, port, handler):
        def handle(connection):
            with connection, contextlib.suppress(ConnectionError):
                handler(connection)

        def accept():
            connection, (_, client_port) = listener.accept()
            self.client_ports.append(client_port)
            threading.Thread(target=handle, args=[connection], daemon=True).start()

        listener = self.network.listen(port)
        self.on_input(listener, accept)

    @staticmethod
    def echo(connection):
        while data := connection.recv(65536):
            connection.sendall(data)

    def start_dnsmasq(self):
        return self.network.start_dnsmasq(
            self.folder,
            f"--host-record=host.test,{HOST_ADDRESS},60",
            "--host-record=six.test,fd00::1",
            "--cname=alias.test,host.test",
            *(f"--host-record=many.test,10.9.9.{last}" for last in range(1, 41)),  # Too many for UDP.
        )

    def use_slip(self):
        line = self.folder / "com1"
        script = Path(__file__).with_name("slip_gateway.py")
        gateway = self.network.start([sys.executable, script, line], stdout=subprocess.PIPE)
        assert gateway.stdout.readline() == b"ready\n"
        self.network.ip(
            f"link delete {TAP}",
            "link set sl0 mtu 1006",
            f"address add {HOST_ADDRESS}/24 dev sl0",
            "link set sl0 up",
        )
        self.link = ["--serial", line]

    def start(self, *arguments, program=STEPS):
        options = [
            *r2build.machine_options(self.machine),
            *self.link,
            "--floppy",
            self.floppy,
            "--timeout",
            240,
        ]
        command = [r2build.R2RUN, *options, program, *arguments]
        return self.network.start(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True)

    def run(self, steps, while_listening=None):
        """The lines that the steps print. It talks to the `serve` step, if there is one."""
        process = self.start(steps)
        lines = []
        for line in process.stdout:
            if line == "listening\n":
                if while_listening:
                    while_listening()
                self.check_guests_echo()
            else:
                lines.append(line.rstrip("\n"))
        assert process.wait() == 0, lines
        return lines

    def check_guests_echo(self):
        client = self.network.socket()
        client.connect((GUEST_ADDRESS, GUEST_PORT))
        client.sendall(pattern(5000))
        client.shutdown(socket.SHUT_WR)
        assert read_all(client) == pattern(5000)


@pytest.fixture
def lab(machine, tmp_path_factory):
    with NetworkNamespace() as network:
        yield Lab(network, machine, tmp_path_factory.mktemp("lab"))  # Short enough for a socket's path.


def test_a_driver_takes_a_lease_resolves_names_and_gives_everything_back(lab):
    log = lab.start_dnsmasq()
    assert lab.run("open,again,kernel,resolve,close,kernel") == [
        opened("driver", HOST_ADDRESS),
        "again: the program has this link open already",
        "kernel: 10.3.4.2, 0 ports",
        *NAMES,
        "kernel: 0.0.0.0, 0 ports",
    ]
    wait_until(lambda: "DHCPRELEASE" in log.read_text(), "the lease to be released")


def test_a_driver_has_every_protocol(lab):
    def ping_guest():
        assert lab.network.run(["ping", "-c1", f"-w{PATIENCE}", GUEST_ADDRESS]).returncode == 0

    lines = lab.run("static,open,ping,udp,echo,crowd,refused,refused-here,local,serve,exit", ping_guest)
    assert lines == [
        opened("driver"),
        "ping: 10.3.4.1",
        "udp: true",
        "echoed: 1",
        "echoed: 6",
        *["closed port: connection refused"] * 2,
        *LOCAL,
    ]
    assert lab.uploads.get(timeout=PATIENCE) == pattern(20_000)


@pytest.mark.parametrize("machine", ["abi1", "abi2", "abi3"], indirect=True)
def test_a_role_that_the_program_already_has_is_used(lab):
    assert lab.run("register,static,open,ping,close,open,udp") == [
        opened("driver"),
        "ping: 10.3.4.1",
        opened("driver"),
        "udp: true",
    ]


def test_the_next_program_is_the_driver_again(lab):
    """Level 1 never releases the role, but the second program inherits it."""
    lab.install(r2build.example("ping"), "PING.ELF")
    log = lab.start_dnsmasq()
    lab.run("run-ping,run-ping")
    wait_until(lambda: log.read_text().count("DHCPRELEASE") == 2, "both programs to have had a lease")


def test_a_guest_has_tcp_and_names(lab):
    lab.start_dnsmasq()
    # What the kernel cannot tell a guest.
    given = {"abi3": "", "abi2": "dns,mac,"}.get(lab.machine, "dns,")
    *lines, kernel = lab.run(
        f"other-driver,{given}open,ping,udp,resolve,echo,refused,local,serve,close,kernel"
    )
    assert lines == [
        opened("guest", HOST_ADDRESS),
        f"ping: {ONLY_TCP}",
        f"udp: {ONLY_TCP}",
        *NAMES,
        "echoed: 1",
        "closed port: connection refused",
        *LOCAL,
    ]
    # Older kernels cannot unbind: six ports to connect from and two listeners stay.
    assert kernel == f"kernel: 10.3.4.2, {0 if lab.machine == 'abi3' else 8} ports"


def test_a_guest_makes_do_with_the_kernels_port_table(lab):
    free = 16 if lab.machine == "abi3" else 10
    assert lab.run("other-driver,mac,open,turns,ports")[1:] == [
        "in turn: 20",
        f"listeners: {free}, then no free local port",
    ]


def test_slip_works_in_both_directions(lab):
    lab.use_slip()
    lab.start_dnsmasq()
    assert lab.run("slip,static,dns,open,again,ping,udp,resolve,serve,exit") == [
        opened("driver", HOST_ADDRESS),
        "again: the program has this link open already",
        "ping: 10.3.4.1",
        "udp: true",
        *NAMES,
    ]
    assert lab.uploads.get(timeout=PATIENCE) == pattern(20_000)


@pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)
def test_level_1_delivers_every_byte_among_other_frames(lab):
    """Frames of all sizes overwrite the kernel's one buffer, and leave their lengths in its queue."""
    noise = lab.network.socket(socket.SOCK_DGRAM)
    noise.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
    sizes = itertools.cycle([1472, 1, 700, 1472, 30])
    lab.repeat(lambda: noise.sendto(bytes(next(sizes)), ("10.3.4.255", 5000)), pause=0.13)
    assert lab.run("fill,static,open,download")[1:] == [f"download: {DOWNLOAD_SIZE} true"]


@pytest.mark.parametrize("machine", ["abi1", "kernel"], indirect=True)
def test_level_1_does_not_reset_another_programs_connections(lab):
    def call_the_other_server():
        lab.network.ip(f"neighbour replace {GUEST_ADDRESS} lladdr 52:54:00:12:34:56 dev {TAP}")
        noise = lab.network.socket(socket.SOCK_DGRAM)
        callers = [lab.network.socket() for _ in range(10)]
        for caller in callers:
            noise.sendto(bytes(100), (GUEST_ADDRESS, 5000))  # Its length then yields the SYN.
            caller.setblocking(False)
            caller.connect_ex((GUEST_ADDRESS, OTHER_SERVERS_PORT))
        assert lab.network.run(["ping", "-c1", f"-w{PATIENCE}", GUEST_ADDRESS]).returncode == 0
        assert [caller.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) for caller in callers] == [0] * 10
        for caller in callers:
            caller.close()

    assert lab.run("static,open,other-server,serve", call_the_other_server) == [opened("driver")]


@pytest.mark.parametrize("machine", ["abi3"], indirect=True)  # Only level 3 can run two of our programs.
def test_one_program_is_the_driver_for_another(lab):
    lab.install(STEPS, "STEPS.ELF")
    assert lab.run("static,dns,open,host-guest") == [
        opened("driver", HOST_ADDRESS),
        opened("guest", HOST_ADDRESS),
        "echoed: 1",
        "visit: true",
        "guest exited: true",
    ]


@pytest.mark.parametrize("machine", ["abi3", "kernel"], indirect=True)
def test_ports_differ_from_run_to_run(lab):
    def port_of_a_run():
        lab.run("static,open,echo")
        return lab.client_ports[-1]

    first = port_of_a_run()
    assert any(port_of_a_run() != first for _ in range(2))  # Chance can repeat one.


def test_without_a_card_only_loopback_opens(machine):
    result = r2build.run(STEPS, "loopback,static,open,local,close,ethernet,open", machine=machine)
    assert result.stdout.splitlines() == [opened("driver"), *LOCAL, "failed: no network card"]


@pytest.mark.parametrize("machine", ["abi3", "kernel"], indirect=True)
def test_the_ping_example(lab):
    lab.start_dnsmasq()
    process = lab.start("alias.test", "2", program=r2build.example("ping"))
    lines = process.stdout.read().splitlines()
    assert process.wait() == 0
    assert lines[0] == "ping alias.test (10.3.4.1) from 10.3.4.2"
    assert any("reply from 10.3.4.1, ttl 64" in line for line in lines)
    assert lines[-1].startswith("2 sent")


@pytest.mark.parametrize("arguments", [[], ["127.0.0.1", "0"], ["127.0.0.1", "2x"], ["127.0.0.1", "70000"]])
def test_the_ping_example_refuses_bad_arguments(arguments):
    result = r2build.run(r2build.example("ping"), *arguments)
    assert (result.returncode, result.stdout[:11]) == (2, "usage: ping")
