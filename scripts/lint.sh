#!/usr/bin/env bash
# Runs the linters and the type checks.
#   --quick  leaves out clang-tidy
#   --fix    only rewrites files with the formatters
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

install_for_build libgtest-dev git:git clang-format:clang-format clang-tidy:clang-tidy \
  shellcheck:shellcheck black flake8 mypy npm:npm "${python_packages[@]}"
settings=scripts/lint
[[ $settings/node_modules -nt $settings/package-lock.json ]] ||
  npm ci --prefix $settings --no-audit --no-fund --loglevel=error
PATH=$root/$settings/node_modules/.bin:$PATH

# on COMMAND... -- PATTERN...: runs the command on the project's files that match.
on() {
  local command=()
  while [[ $1 != -- ]]; do
    command+=("$1")
    shift
  done
  echo "${command[*]}" >&2
  git ls-files -z --cached --others --exclude-standard "$@" | xargs -0 "${command[@]}"
}

native=('*.cpp' '*.hpp' '*.c' '*.java')
web=('*.js' '*.mjs' '*.css' '*.html')
if [[ ${1-} == --fix ]]; then
  on clang-format -i -- "${native[@]}"
  on /usr/bin/black -q -l 100 -- '*.py' '*.pyi'
  on prettier --log-level=warn --print-width=100 --write -- "${web[@]}"
  exit
fi

on clang-format --dry-run -Werror -- "${native[@]}"
on shellcheck -x -- '*.sh' .ci/run
on /usr/bin/black -q -l 100 --check --diff -- '*.py' '*.pyi'
on /usr/bin/flake8 --max-line-length=120 --extend-ignore=E203 -- '*.py'
on /usr/bin/mypy --strict --cache-dir=/dev/null -- 'configs/*.py' 'scripts/*.py' 'runner/*.py' '*.pyi'
on prettier --log-level=warn --print-width=100 --check -- "${web[@]}"
on eslint --config $settings/eslint.config.mjs -- '*.js' '*.mjs'
on stylelint --config $settings/stylelint.json -- '*.css'
on html-validate --config $settings/html-validate.json -- '*.html'
types=(tsc --allowJs --checkJs --noEmit --strict --noUnusedParameters --target es2022 --skipLibCheck)
on "${types[@]}" --lib es2022,dom,dom.iterable --typeRoots /dev/null -- 'runner/*.js'
on "${types[@]}" --module node16 --typeRoots $settings/node_modules/@types --types node -- 'configs/*.js'

[[ ${1-} != --quick ]] || exit 0
# clang-tidy gets a build folder of its own, since it cannot read GCC's precompiled headers. It takes a
# whole folder of sources at a time, as the compiler does, since most of its time goes into headers.
configure build-lint -DSNAKELADDER_TESTS=ON -DSNAKELADDER_QUICK_BUILD=ON -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON \
  "$python_option"
echo clang-tidy >&2
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build-lint/compile_commands.json | grep -v thread_tests.dir | sort -u |
  xargs -d '\n' -P "$(nproc)" -n 1 clang-tidy --quiet -p build-lint \
    --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-unused-command-line-argument
