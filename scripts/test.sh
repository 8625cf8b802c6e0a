#!/usr/bin/env bash
# Installs what is missing, builds, and runs all tests.
#   --sanitize  does so under ASan and UBSan, in build-sanitize
#   --threads   runs only the tests of the driver, the writer and the ladder, under TSan
# Other arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

folder=$root/build
options=(-DSNAKELADDER_TESTS=ON)
if [[ ${1-} == --sanitize ]]; then
  shift
  folder=$root/build-sanitize
  options+=(-DSNAKELADDER_SANITIZE=ON -DCMAKE_BUILD_TYPE=Sanitize)
  # These simulations would take many minutes, and shorter tests reach the same code.
  export GTEST_FILTER='-Ladder.IsAsExact*:Ladder.Orders*:Ladder.FindsTheBest*'
elif [[ ${1-} != --threads ]]; then
  # Python cannot load a sanitized module, so only the plain build has one.
  options+=("$python_option")
fi
# Warnings are errors only in CI, so that a newer compiler's new warning stops no user.
if [[ -n ${CI-} ]]; then options+=(-DCMAKE_COMPILE_WARNING_AS_ERROR=ON); fi

if [[ ${1-} == --threads ]]; then
  install_for_build libgtest-dev
  configure "$root/build-threads" "${options[@]}" -DSNAKELADDER_SANITIZE_THREADS=ON -DCMAKE_BUILD_TYPE=Sanitize
  build "$root/build-threads" thread_tests
  # Older TSans cannot cope with as much address randomisation as newer kernels have.
  TSAN_OPTIONS="halt_on_error=1 suppressions=$root/tests/tsan.supp" \
    exec setarch --addr-no-randomize "$root/build-threads/thread_tests" --gtest_brief=1
fi

needed=(libgtest-dev python3-pytest python3-pytest-xdist python3-selenium python3-venv sqlite3:sqlite3 node:nodejs
  "${python_packages[@]}" rustc cargo javac:default-jdk-headless make:make go:golang-go mcs:mono-mcs ruby:ruby
  lua:lua5.4 php:php-cli tsc:node-typescript openssh-client git:git systemd-analyze:systemd)
servers=(openssh-server)
# Only root can start Slurm and make networks. For other users, those tests are skipped.
if ((EUID == 0)); then
  servers+=(slurm-wlm munge)
  needed+=(ip:iproute2)
fi
if grep -qsi ubuntu /etc/os-release; then
  install_for_build "${needed[@]}"
  install chromedriver:chromium-chromedriver ||
    echo "Ubuntu's Chromium needs snapd; without it the browser tests are skipped." >&2
else
  install_for_build "${needed[@]}" chromium:chromium chromedriver:chromium-driver firefox-esr:firefox-esr
fi
install_without_services "${servers[@]}"

configure "$folder" "${options[@]}"
build "$folder"
# Otherwise the first commit of some test waits seconds for the build to reach the disk.
sync --file-system "$folder"
"$folder/unit_tests" --gtest_brief=1
cd "$root"
export SNAKELADDER_BUILD=$folder
pytest=(/usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider tests)
if (($# > 0)); then exec "${pytest[@]}" "$@"; fi
"${pytest[@]}" -m alone
# Many tests mostly wait, so three run at once.
"${pytest[@]}" -m 'not alone' -n 3 --dist loadfile
