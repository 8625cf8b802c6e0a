"""slow_link.py MILLISECONDS COMMAND...: runs a command whose input and output each arrive late."""

import os
import queue
import subprocess
import sys
import threading
import time


def relay(source, target, delay):
    on_the_way = queue.SimpleQueue()

    def deliver():
        while True:
            due, data = on_the_way.get()
            time.sleep(max(0, due - time.monotonic()))
            if not data:
                return target.close()
            target.write(data)
            target.flush()

    threading.Thread(target=deliver, daemon=True).start()
    data = None
    while data != b"":
        data = os.read(source.fileno(), 1 << 16)
        on_the_way.put((time.monotonic() + delay, data))


def main():
    delay = float(sys.argv[1]) / 1000
    command = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    for source, target in [(sys.stdin, command.stdin), (command.stdout, sys.stdout.buffer)]:
        threading.Thread(target=relay, args=(source, target, delay), daemon=True).start()
    status = command.wait()
    time.sleep(2 * delay)
    os._exit(status)


main()
