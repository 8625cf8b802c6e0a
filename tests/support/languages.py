"""A least bot in each of several languages."""

import shutil
import pytest

MOVES = r'"ascii\n........."'
C = '#include <stdio.h>\nint main(void) { fputs("OLD\\n", stderr); puts(%s); }\n' % MOVES
RUST = 'fn main() { eprintln!("OLD"); println!(%s); }' % MOVES
JAVA = "class Bot { public static void main(String[] a) { %%s; System.out.println(%s); } }" % MOVES
CSHARP = "class Bot { static void Main() { System.Console.WriteLine(%s); } }" % MOVES
CMAKE = "cmake_minimum_required(VERSION 3.10)\nproject(bot C)\nadd_executable(bot main.c)\n"


def require(desk, tool):
    if not shutil.which(tool, path=desk.environment["PATH"]):
        pytest.skip(f"this user has no {tool}")


def plays(desk, name, *flags):
    row = desk.json("match", name, "--max-ticks", 9, *flags)[0]
    return (row["death"], row["ticks"]) == (None, 9)
