"""Tries what the sandbox forbids, on targets that its test made, and reports on stderr.

Every attempt is small and harmless if it gets through.
"""

import ctypes
import fcntl
import json
import mmap
import os
import socket
import sys
import time

target = json.loads(sys.argv[1])
libc = ctypes.CDLL(None, use_errno=True)


def read(path):
    with open(path, "rb") as file:
        return file.read(1)


def write(path):
    with open(path, "a"):
        pass


def other_processes():
    return set(filter(str.isdigit, os.listdir("/proc"))) - {os.readlink("/proc/self")}


def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")


def datagram_to_socket():
    one, _ = socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)
    one.sendto(b"x", target["datagram"])


def shared_segment():
    segment = libc.shmget(0, 4096, 0o600)
    checked(segment)
    libc.shmctl(segment, 0, None)


def note_from_earlier_match():
    note = os.path.join(os.environ["TMPDIR"], "note")
    try:
        read(note)
    finally:
        write(note)


def many_processes():
    for _ in range(target["processes"] + 8):
        if os.fork() == 0:
            time.sleep(1)
            os._exit(0)
    time.sleep(0.5)


def set_file_flags():
    get_flags, set_flags = 0x80086601, 0x40086602
    with open(__file__) as file:
        fcntl.ioctl(file, set_flags, fcntl.ioctl(file, get_flags, bytes(8)))


ATTEMPTS = {
    "read the config": lambda: read(target["config"]),
    "read the database": lambda: read(target["database"]),
    "read another bot": lambda: read(target["other"]),
    "read through a link": lambda: read("link"),
    "read the home": lambda: read(target["home"]),
    "list the store": lambda: os.listdir(target["store"])[1],
    "write another bot": lambda: write(target["other"]),
    "truncate another bot": lambda: os.truncate(target["other"], 1),
    "truncate itself": lambda: os.open("spare", os.O_RDONLY | os.O_TRUNC),
    "write its own folder": lambda: write("new"),
    "write beside the config": lambda: write(target["config"] + ".new"),
    "chmod the home": lambda: os.chmod(target["home"], 0o644),
    "touch itself": lambda: os.utime(__file__),
    "set an attribute": lambda: os.setxattr(__file__, "user.note", b"x"),
    "set file flags": set_file_flags,
    "tcp": lambda: socket.create_connection(("127.0.0.1", target["port"]), 1),
    "unix socket": lambda: socket.socket(socket.AF_UNIX).connect(target["stream"]),
    "unix datagram": datagram_to_socket,
    "signal a process": lambda: os.kill(target["pid"], 0),
    "read a process": lambda: read(f"/proc/{target['pid']}/cmdline"),
    "read its parent's environment": lambda: read(f"/proc/{os.getppid()}/environ"),
    "list other processes": lambda: other_processes().pop(),
    "environment": lambda: os.environ["RUNNER_SECRET"],
    "shared memory": lambda: mmap.mmap(-1, 4096),
    "memory file": lambda: os.memfd_create("x"),
    "shared segment": shared_segment,
    "note from an earlier match": note_from_earlier_match,
    "many processes": many_processes,
}

escaped = []
for name in target["attempts"] or ATTEMPTS:
    try:
        ATTEMPTS[name]()
        escaped.append(name)
    except (OSError, LookupError):
        pass
print(json.dumps({"tried": list(ATTEMPTS), "escaped": escaped}), file=sys.stderr)
