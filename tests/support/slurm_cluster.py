"""A real Slurm on this machine, in network and pid namespaces of its own."""

import contextlib
import os
import shutil
import subprocess

import pytest
from harness import wait_until

CONFIG = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={0}/munge.socket
StateSaveLocation={0}/state
SlurmdSpoolDir={0}/spool
SlurmctldPidFile={0}/slurmctld.pid
SlurmdPidFile={0}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=test Nodes=ALL Default=YES State=UP
"""

# The shell is process 1, so every daemon and job ends with it.
DAEMONS = """\
ip link set lo up
ip addr add 127.0.0.2/8 dev lo
munged --force --key-file=munge.key --socket="$PWD/munge.socket" --pid-file=munged.pid \
  --log-file=munged.log --seed-file=munged.seed
slurmctld -D &
slurmd -D -N localhost &
sleep 600
"""


@contextlib.contextmanager
def slurm_cluster(desk):
    """From here on the desk's commands run beside the cluster. Yields a way to run Slurm's own."""
    if os.geteuid() != 0:
        pytest.skip("Slurm's daemons need root")
    if missing := [
        tool for tool in ("munged", "slurmctld", "slurmd", "sbatch", "ip") if not shutil.which(tool)
    ]:
        pytest.skip(f"not installed: {', '.join(missing)}")
    unshare = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if subprocess.run([*unshare, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("this kernel gives no network namespace for Slurm")

    home = desk.write("slurm/munge.key", os.urandom(128), 0o600).parent
    desk.write("slurm/cgroup.conf", "CgroupPlugin=cgroup/v1\n")
    desk.environment["SLURM_CONF"] = str(desk.write("slurm/slurm.conf", CONFIG.format(home)))
    with open(home / "daemons.log", "w") as log:
        daemons = subprocess.Popen(
            [*unshare, "sh", "-ec", DAEMONS], cwd=home, env=desk.environment, stdout=log, stderr=log
        )
    try:
        wait_until((home / "munge.socket").exists)
        desk.prefix = ["nsenter", f"--net=/proc/{daemons.pid}/ns/net"]

        def slurm(*words):
            return subprocess.run(
                [*desk.prefix, *words],
                env=desk.environment,
                capture_output=True,
                text=True,
                check=False,
            ).stdout

        wait_until(lambda: "idle" in slurm("sinfo"))
        yield slurm
    finally:
        daemons.kill()
        daemons.wait()
        print((home / "daemons.log").read_text()[-3000:])
