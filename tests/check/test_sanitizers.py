"""Bots that are built with a sanitizer."""

import pytest

SOURCE = r"""
#include <stdio.h>
#include <stdlib.h>
int main(int count, char** words) {
  char line[999];
  char* volatile cells = malloc(8);
  puts("ascii");
  while (fflush(stdout) == 0 && fgets(line, sizeof line, stdin)) {
    if (*line != '\n') continue;
    if (count > 1 && *words[1] == 'e') return 0;
    if (count > 1 && *words[1] == 'o') cells[8] = 1;
    if (count > 1 && *words[1] == 's') count <<= 40 + count;
    putchar('.');
  }
}
"""
WAY_OUT = "sandbox = false in [limits]"


def bot(desk, name, sanitizer, command="./bot", **keys):
    desk.write(f"{name}/bot.c", SOURCE)
    desk.write(f"{name}/build.sh", f"gcc -g -fsanitize={sanitizer} -o bot bot.c")
    return {"name": name, "dir": name, "build": "sh build.sh", "command": command} | keys


def problems(desk, status):
    return {row["bot"]: "\n".join(row["problems"]) for row in desk.json("check", status=status)}


def test_check_names_the_sandbox_and_the_way_out_works(desk):
    bots = [
        bot(desk, "sound", "address"),
        bot(desk, "overflows", "address", ["sh", "-c", "./bot overflow"]),
        bot(desk, "logs", "address", env={"ASAN_OPTIONS": "log_path=asan.log"}),
        bot(desk, "hushed", "address", ["sh", "-c", "./bot 2>/dev/null"])
        | {"build": "gcc -fsanitize=undefined,address -o bot bot.c"},
    ]
    desk.config(bots, {"max_ticks": 5})
    for said in problems(desk, 1).values():
        assert "built with AddressSanitizer" in said and WAY_OUT in said
    desk.config(bots, {"max_ticks": 5}, {"sandbox": False})
    found = problems(desk, 1)
    assert [name for name in found if found[name]] == ["overflows"]
    said = desk.run("check", "overflows", status=1).stdout
    assert "AddressSanitizer: heap-buffer-overflow" in said and "bot.c:11" in said
    assert WAY_OUT not in found["overflows"]


@pytest.mark.parametrize(
    "sanitizer, command, words",
    [
        ("thread", "./bot", "built with ThreadSanitizer"),
        ("leak", "./bot exit", "LeakSanitizer had to inspect"),
    ],
)
def test_check_knows_the_other_sanitizers(desk, sanitizer, command, words):
    desk.config([bot(desk, "me", sanitizer, command)], {"max_ticks": 5})
    said = problems(desk, 1)["me"]
    assert words in said and WAY_OUT in said


def test_the_sanitizer_of_undefined_behaviour_needs_no_way_out(desk):
    bots = [bot(desk, "sound", "undefined"), bot(desk, "quits", "undefined", "./bot exit")]
    desk.config(bots, {"max_ticks": 5})
    found = problems(desk, 1)
    assert not found["sound"] and "exited" in found["quits"] and "sandbox" not in found["quits"]
    desk.config([bot(desk, "shifts", "undefined", "./bot shift")], {"max_ticks": 5})
    assert "runtime error: shift exponent 42" in desk.run("check").stdout
