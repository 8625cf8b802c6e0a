"""Real ssh servers with keys, configs and home folders of their own.

    with loopback_hosts(desk, "lab1", "lab2") as hosts:
        desk.run("run", "--on", "lab")  # the config says ssh = ["lab1", "lab2"]

Inside the block, the desk's `ssh` reaches these hosts by name, and `snakeladder` is on their PATH.
"""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import descendants, wait_until

SERVER_CONFIG = """\
ListenAddress {address}:{port}
HostKey {site}/host_key
AuthorizedKeysFile {site}/user_key.pub
PidFile none
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
DisableForwarding yes
PermitUserRC no
SetEnv HOME={home} PATH={site}/bin:/usr/local/bin:/usr/bin:/bin
ForceCommand /bin/sh {site}/login
"""

CLIENT_CONFIG = """\
Host {name}
  HostName {address}
  Port {port}
  ProxyCommand none
"""

# Any other name fails at once, so a test reaches nothing but its own hosts.
CLIENT_DEFAULTS = """\
Host *
  ProxyCommand false
  IdentityFile {site}/user_key
  IdentitiesOnly yes
  IdentityAgent none
  HostKeyAlias test
  UserKnownHostsFile {site}/known_hosts
  GlobalKnownHostsFile /dev/null
  KexAlgorithms curve25519-sha256
"""

LOGIN = """\
cd "$HOME" || exit
if [ -f .profile ]; then . ./.profile; fi
eval "$SSH_ORIGINAL_COMMAND"
"""

# For root, each host gets a /run and an account of its own, and cannot see the desk's folder.
# The arguments are the host's name, the site, the desk's folder and the server's command.
PRIVATE_VIEW = """\
hostname "$1"
mount -t tmpfs -o mode=755 tmpfs /run
mkdir -m 755 /run/sshd
mount --bind "$2/passwd" /etc/passwd
mount -t tmpfs tmpfs "$3"
shift 3
exec "$@"
"""

UNSHARE = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "--uts"]
# A server ends by itself, even if the tests are killed.
LIFETIME = "600"


class Host:
    def __init__(self, site, name, address, port):
        self.name, self.address, self.port = name, address, port
        self.home = site / name
        self.log = site / f"{name}.log"
        self.home.mkdir()
        self.server = None

    def write_login_script(self, text):
        """The host's shell runs it before each command."""
        (self.home / ".profile").write_text(text)

    def processes(self):
        """Maps the id of each living process on the host to its command line."""
        found = {}
        for pid in descendants(self.server.pid):
            with contextlib.suppress(OSError):
                if words := Path(f"/proc/{pid}/cmdline").read_text():
                    found[pid] = words.replace("\0", " ").strip()
        return found

    def sessions(self):
        """Lists the command lines of all that has been started through the server."""
        return [line for line in self.processes().values() if f"{self.name}.conf" not in line]

    def start(self, command):
        with open(self.log, "w") as log:
            self.server = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd="/"
            )

    def wait_until_listening(self):
        def is_listening():
            assert self.server.poll() is None, self.log.read_text()
            return "Server listening" in self.log.read_text()

        wait_until(is_listening)

    def stop(self):
        for pid in self.processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.server.wait()
        print(f"{self.name}:\n{self.log.read_text()[-2000:]}")


def find_tool(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or pytest.skip(
        f"not installed: {name}"
    )


def make_keys(site):
    for key in ("host_key", "user_key"):
        make = [find_tool("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", site / key]
        subprocess.run(make, check=True)
    (site / "known_hosts").write_text("test " + (site / "host_key.pub").read_text())


def configure_client(desk, site, hosts):
    known = "".join(CLIENT_CONFIG.format(**vars(host)) for host in hosts)
    account = "  User tester\n" if os.geteuid() == 0 else ""
    (site / "ssh_config").write_text(known + CLIENT_DEFAULTS.format(site=site) + account)
    wrapper = f'#!/bin/sh\nexec {find_tool("ssh")} -F {site}/ssh_config "$@"\n'
    folder = desk.write("ssh-bin/ssh", wrapper, 0o755).parent
    desk.environment["PATH"] = f"{folder}:{desk.environment['PATH']}"


def server_command(site, host):
    config = site / f"{host.name}.conf"
    config.write_text(SERVER_CONFIG.format(site=site, **vars(host)))
    return ["timeout", LIFETIME, find_tool("sshd"), "-D", "-e", "-f", config]


def in_private_view(desk, site, host, command):
    return ["sh", "-ec", PRIVATE_VIEW, "-", host.name, site, desk.folder, *command]


@contextlib.contextmanager
def ssh_site(desk, places):
    """Makes the files of one host for each (name, address, port). The caller starts the servers."""
    find_tool("sshd")
    if os.geteuid() == 0 and subprocess.run([*UNSHARE, "true"], check=False).returncode != 0:
        pytest.skip("this kernel gives no namespaces for a server of root's")
    with tempfile.TemporaryDirectory(prefix="snakeladder-hosts-") as folder:
        site = Path(folder)
        hosts = [Host(site, *place) for place in places]
        make_keys(site)
        configure_client(desk, site, hosts)
        (site / "login").write_text(LOGIN)
        (site / "bin").mkdir()
        shutil.copy(desk.program, site / "bin/snakeladder")
        if os.geteuid() == 0:
            user = desk.user or 0
            tester = f"tester:*:{user}:{user}::{site}:/bin/sh\n"
            (site / "passwd").write_text(Path("/etc/passwd").read_text() + tester)
            subprocess.run(["chown", "-R", f"{user}:{user}", site], check=True)
        try:
            yield site, hosts
        finally:
            for host in hosts:
                if host.server:
                    host.stop()
            # A bot's frozen folder has no write bit.
            subprocess.run(["chmod", "-fR", "u+rwX", site], check=False)


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


@contextlib.contextmanager
def loopback_hosts(desk, *names):
    """Yields a Host for each name. Each has a server on its own port of 127.0.0.1."""
    places = [(name, "127.0.0.1", port) for name, port in zip(names, free_ports(len(names)))]
    with ssh_site(desk, places) as (site, hosts):
        for host in hosts:
            command = server_command(site, host)
            if os.geteuid() == 0:
                command = [*UNSHARE, *in_private_view(desk, site, host, command)]
            host.start(command)
        for host in hosts:
            host.wait_until_listening()
        yield hosts


class Network:
    """A bridge in a network namespace that has no link to this machine's own."""

    def __init__(self, holder):
        self.enter = ["nsenter", f"--net=/proc/{holder.pid}/ns/net"]
        self.hosts = []

    def ip(self, words):
        subprocess.run([*self.enter, find_tool("ip"), *words.split()], check=True)

    def plug_in(self, host):
        """Gives the host's namespace a link to the bridge."""
        wait_until(lambda: has_own_network(host.server))
        self.ip(f"link add name {host.name} type veth peer name eth0 netns {host.server.pid}")
        self.ip(f"link set dev {host.name} master bridge0 up")
        self.hosts.append(host)

    def cut_off(self, host):
        """From now on the host's packets are lost in both directions, and nobody is told."""
        self.ip(f"link set dev {host.name} nomaster")

    def reconnect(self, host):
        self.ip(f"link set dev {host.name} master bridge0")


def has_own_network(process):
    return os.readlink(f"/proc/{process.pid}/ns/net") != os.readlink("/proc/self/ns/net")


# The arguments are the host's address and the server's command.
AWAIT_LINK = """\
for _ in $(seq 3000); do ip link show eth0 >/dev/null 2>&1 && break; sleep 0.02; done
ip link set lo up
ip address add "$1/24" dev eth0
ip link set eth0 up
shift
exec "$@"
"""


@contextlib.contextmanager
def networked_hosts(desk, *names):
    """Yields a Network of hosts, each in a namespace of its own. The desk's commands run beside them."""
    if os.geteuid() != 0:
        pytest.skip("network namespaces need root")
    if subprocess.run(["unshare", "--net", "true"], check=False).returncode != 0:
        pytest.skip("this kernel gives no network namespace")
    # These addresses are reserved for examples, and exist only on the bridge.
    places = [(name, f"192.0.2.{number}", 22) for number, name in enumerate(names, 2)]
    holder = subprocess.Popen(["unshare", "--net", "sleep", LIFETIME])
    prefix = desk.prefix
    try:
        wait_until(lambda: has_own_network(holder))
        network = Network(holder)
        network.ip("link set lo up")
        network.ip("link add bridge0 up type bridge")
        network.ip("address add 192.0.2.1/24 dev bridge0")
        with ssh_site(desk, places) as (site, hosts):
            for host in hosts:
                server = in_private_view(desk, site, host, server_command(site, host))
                host.start([*UNSHARE, "--net", "sh", "-ec", AWAIT_LINK, "-", host.address, *server])
                network.plug_in(host)
            for host in hosts:
                host.wait_until_listening()
            desk.prefix = network.enter
            yield network
    finally:
        desk.prefix = prefix
        holder.kill()
        holder.wait()
