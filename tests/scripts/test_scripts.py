"""What scripts/common.sh asks of apt, on made-up systems."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT

MOCKS = {
    "sudo": 'exec "$@"',
    "apt-cache": 'echo "  Candidate: $DEFAULT_BOOST"',
    "dpkg-query": """
        case $3 in
          *'*'*) for name in $BOOST; do echo "$name installed"; done
                 echo "libboost1.67-dev not-installed" ;;
          libboost* | "$MISSING") case " $BOOST " in *" $3 "*) echo installed ;; esac ;;
          *) echo installed ;;
        esac""",
    "apt-get": """
        echo "$*" >> "$0.log"
        case $1 in
          install) exit "${APT_STATUS:-0}" ;;
          download)
            mkdir -p -m 755 made/DEBIAN made/usr/include/boost
            echo "$3" > made/usr/include/boost/version.hpp
            printf 'Package: %s\\nVersion: 1\\nArchitecture: all\\n' "$3" > made/DEBIAN/control
            dpkg-deb --build made "$3_1_all.deb" > /dev/null 2>&1 ;;
        esac""",
    **{tool: "" for tool in ("g++", "cmake", "ninja", "pkg-config")},
}


def set_up(desk, default, installed, **more):
    """Returns how it ended, and the packages of each `apt-get install`."""
    if not shutil.which("dpkg-deb"):
        pytest.skip("this is not Debian or Ubuntu")
    for name, text in MOCKS.items():
        desk.write(f"bin/{name}", f"#!/bin/sh\n{text}\n".encode(), 0o755)
    log = desk.write("bin/apt-get.log", "")
    desk.write("a clone/scripts/common.sh", (ROOT / "scripts/common.sh").read_bytes())
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "source scripts/common.sh; install_for_build"],
        cwd=desk.folder / "a clone",
        env={"PATH": f"{desk.folder}/bin:/usr/bin:/bin", "DEFAULT_BOOST": default}
        | {"BOOST": installed, **more},
        capture_output=True,
        text=True,
    )
    installs = [line.split() for line in log.read_text().splitlines() if line.startswith("install")]
    assert all("--no-remove" in words for words in installs)
    return done, [word for words in installs for word in words[1:] if word[0] != "-"]


@pytest.mark.parametrize(
    "default, installed, packages, unpacked",
    [
        ("1.74.0.3", "", [], "libboost1.81-dev"),
        ("1.74.0.3", "libboost1.74-dev libboost1.74-tools-dev", [], "libboost1.81-dev"),
        ("1.74.0.3", "libboost1.81-dev", [], None),
        ("1.83.0.1ubuntu2", "", ["libboost-dev"], None),
        ("1.83.0.1ubuntu2", "libboost1.74-dev", [], "libboost1.83-dev"),
        ("1.83.0.2+b2", "libboost1.88-dev", ["libboost-process1.88-dev"], None),
        ("1.90.0.1", "", ["libboost-dev", "libboost-process-dev"], None),
        ("1.90.0.1", "libboost1.90-dev", ["libboost-process1.90-dev"], None),
        ("1.90.0.1", "libboost1.90-dev libboost-process1.90-dev", [], None),
    ],
)
def test_boost_is_provided_without_displacing_another(desk, default, installed, packages, unpacked):
    done, asked = set_up(desk, default, installed)
    assert (done.returncode, asked) == (0, packages), done.stderr
    header = desk.folder / "a clone/build/boost/usr/include/boost/version.hpp"
    assert (header.read_text().strip() if header.exists() else None) == unpacked
    if unpacked:
        assert set_up(desk, default, installed)[0].returncode == 0
        assert (desk.folder / "bin/apt-get.log").read_text() == ""


def test_an_install_that_apt_refuses_stops_the_script_and_is_explained(desk):
    done, asked = set_up(desk, "1.74.0.3", "", MISSING="libtbb-dev", APT_STATUS="100")
    assert (done.returncode, asked) == (1, ["libtbb-dev"])
    assert "never remove" in done.stderr and "apt-get install libtbb-dev" in done.stderr


# This is what Debian's tools put into the script that sets up a package with a service.
POSTINST = """
    update-rc.d "$0" defaults
    if deb-systemd-helper --quiet was-enabled "$0.service"; then
      deb-systemd-helper enable "$0.service"
    else
      deb-systemd-helper update-state "$0.service"
    fi
"""

INIT_SCRIPT = """
    ### BEGIN INIT INFO
    # Default-Start: 2
    # Default-Stop: 0
    ### END INIT INFO
"""


def test_new_services_stay_off_and_the_users_own_stay_on(desk):
    system_path = "/usr/sbin:/usr/bin:/sbin:/bin"
    if not shutil.which("deb-systemd-helper", path=system_path) or "DPKG_ROOT" not in (
        Path("/usr/sbin/update-rc.d").read_text()
    ):
        pytest.skip("Debian's tools for services cannot be pointed at a folder here")

    def set_up_package(name, path, script=POSTINST):
        desk.write(f"etc/init.d/{name}", INIT_SCRIPT, 0o755)
        desk.write(f"lib/systemd/system/{name}.service", "[Install]\nWantedBy=multi-user.target\n")
        variables = {"PATH": path, "DPKG_ROOT": desk.folder, "DPKG_MAINTSCRIPT_PACKAGE": name}
        subprocess.run(["/bin/sh", "-ec", script, name], env=variables, check=True)

    def enabled():
        links = [*desk.folder.glob("etc/rc2.d/S*"), *desk.folder.glob("etc/systemd/**/*.service")]
        return sorted(link.name for link in links)

    set_up_package("own", system_path)
    for name in ("own", "new"):
        set_up_package(name, f"{ROOT}/scripts/no-services:{system_path}")
    assert enabled() == ["S01own", "own.service"]
    # A later upgrade uses the real tools.
    set_up_package("new", system_path)
    assert enabled() == ["S01own", "own.service"]

    for tool in ("invoke-rc.d", "deb-systemd-invoke"):
        desk.write(f"bin/{tool}", "#!/bin/sh\nexit 1\n", 0o755)
        set_up_package("new", f"{ROOT}/scripts/no-services:{desk.folder}/bin", f"{tool} new start")
