"""Does what a systemd unit of a ladder says. The tests cannot count on a running systemd."""

import configparser
import shlex
import subprocess

from harness import TIMEOUT


class Service:
    def __init__(self, desk):
        self.desk = desk
        self.ladder = None
        self.starts = 0

    def obey(self, verb, file):
        """Takes a verb of systemctl. The desk stands for the home folder."""
        text = file.read_text().replace("%h", str(self.desk.folder))
        text = text.replace("/usr/bin/snakeladder", str(self.desk.program))
        unit = configparser.ConfigParser()
        unit.read_string(text)
        if verb == "stop":
            self.stop(unit["Service"])
            return
        checked = self.desk.write("units/league.service", text)
        verdict = subprocess.run(
            ["systemd-analyze", "verify", checked], capture_output=True, text=True
        )
        assert verdict.returncode == 0 and "league.service" not in verdict.stderr, verdict.stderr
        _, *words = shlex.split(unit["Service"]["ExecStart"])
        self.ladder = self.desk.start(
            *words, cwd=unit["Service"]["WorkingDirectory"], stdin=subprocess.DEVNULL
        )
        self.starts += 1
        assert any("waits for a change" in line for line in self.ladder.stderr)

    def stop(self, keys):
        # With this mode, only the main process gets SIGTERM.
        assert keys["KillMode"] == "mixed"
        self.ladder.terminate()
        self.ladder.communicate(timeout=TIMEOUT)
        assert self.ladder.returncode == int(keys["SuccessExitStatus"])
