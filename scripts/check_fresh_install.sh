#!/usr/bin/env bash
# check_fresh_install.sh [RELEASE] [ARGUMENT...] proves, in a bare Debian made with debootstrap:
#   - the Debian package, with nothing but its dependencies, for an ordinary user;
#   - the README's two commands, in a clone of this repository's HEAD, beside the system's own Boost;
#   - `pip install .`, in that clone;
#   - `cmake --install`, with the clone gone, for an ordinary user.
# It needs root and this machine's apt sources. RELEASE is 12 (the default), 13 or a code name such
# as trixie. The other arguments go to scripts/test.sh.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

((EUID == 0)) || exec sudo "$0" "$@"
release=bookworm
case ${1-} in
  12) shift ;;
  13) release=trixie && shift ;;
  bookworm | trixie | forky | sid | stable | testing) release=$1 && shift ;;
esac
install debootstrap:debootstrap git:git
work=$(mktemp -d /var/tmp/snakeladder-fresh-XXXXXX)
trap 'rm -rf --one-file-system "$work"' EXIT

# shellcheck disable=SC2016 # apt expands this itself.
mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)}
[[ -n $mirror ]] || {
  echo "This machine's apt has no Debian source; name one in DEBIAN_MIRROR." >&2
  exit 1
}
debootstrap --variant=minbase --include=ca-certificates "$release" "$work/builder" "$mirror" >/dev/null
# The two roots reach their packages in the same way as this machine does.
apt-config dump Acquire | grep -i proxy >"$work/builder/etc/apt/apt.conf.d/proxy" || true
cp /etc/hosts /etc/resolv.conf "$work/builder/etc/"
# This keeps packages from starting their services.
printf '#!/bin/sh\nexit 101\n' >"$work/builder/usr/sbin/policy-rc.d"
chmod +x "$work/builder/usr/sbin/policy-rc.d"
cp -a "$work/builder" "$work/user"

# inside ROOT SCRIPT [ARGUMENT...] runs the script in one of the two roots.
# It uses pivot_root, since the kernel refuses user namespaces inside a chroot.
# /proc/sys is read-only because packages set sysctls as they are installed, which would reach the
# host. The kernel lets a user's sandbox mount a /proc only while another is wholly in view.
inside() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$0" "$0"
    cd "$0"
    mount -t proc proc proc
    mount --bind -o ro proc/sys proc/sys
    mount --mkdir -t proc proc opt/whole-proc
    mount --rbind /dev dev
    mount --rbind /sys sys
    pivot_root . mnt
    umount -l /mnt
    exec env -i HOME=/root LANG=C.UTF-8 PATH=/usr/local/bin:/usr/sbin:/usr/bin bash -euxc "$@"
  ' "$work/$1" "$2" inside "${@:3}"
}

try_as_user='
  useradd --create-home player
  runuser -l player -c "set -ex
    snakeladder --version
    snakeladder doctor
    snakeladder run
    snakeladder init mine
    cd /
    snakeladder run ~/mine/tournament.toml
    snakeladder report ~/mine/tournament.db -o ~/report.html
    test -s ~/report.html
    python3 -c \"import snakeladder; snakeladder.VectorEnv().reset()\""'

git clone --quiet "file://$root" "$work/builder/root/clone"
inside builder 'apt-get update -qq
  apt-get install -y -qq --no-install-recommends --no-remove libboost-dev >/dev/null
  cd /root/clone; scripts/run.sh; scripts/test.sh "$@"; scripts/package.sh
  python3 -m venv --system-site-packages /root/venv; /root/venv/bin/pip install --no-index .
  /root/venv/bin/python -c "import snakeladder; snakeladder.VectorEnv().reset()"
  dpkg --status libboost-dev | grep -qx "Status: install ok installed"' "$@"
cp "$work"/builder/root/clone/build/snakeladder_*.deb "$work/user/root/"
inside builder "cmake --install /root/clone/build; rm -r /root/clone; $try_as_user"
inside user "apt-get update -qq
  apt-get install -y -qq --no-install-recommends --no-remove /root/snakeladder_*.deb >/dev/null
  test -s /usr/share/doc/snakeladder/copyright
  test -s /usr/share/man/man1/snakeladder.1.gz
  bash -n /usr/share/bash-completion/completions/snakeladder
  $try_as_user"
echo "The package, the README's two commands, pip and cmake --install work in a bare Debian $release."
