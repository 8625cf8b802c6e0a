"""Every language and build tool, as root and as an ordinary user."""

import os
import shutil
import subprocess

import pytest
from harness import PYTHON
from languages import C, CMAKE, CSHARP, JAVA, MOVES, RUST, plays, require


# What init --from recognises: a file, its text, and the tool that it needs.
SOURCES = {
    "shell": (
        "run.sh",
        'echo ascii\nwhile read -r line; do [ -n "$line" ] || { echo log >/dev/stderr; printf .; }; done\n',
        "sh",
    ),
    "python": ("bot.py", f"import json, random, threading\nprint({MOVES})", "python3"),
    "node": ("bot.js", f"require('crypto'); console.log({MOVES})", "node"),
    "perl": ("bot.pl", f"print {MOVES};", "perl"),
    "ruby": ("bot.rb", f"puts {MOVES}", "ruby"),
    "lua": ("bot.lua", f"print({MOVES})", "lua"),
    "php": ("bot.php", f"<?php echo {MOVES};", "php"),
    "c": ("bot.c", C, "gcc"),
    "c++": ("bot.cpp", "#include <iostream>\nint main() { std::cout << %s; }" % MOVES, "g++"),
    "rust": ("bot.rs", RUST, "rustc"),
    "go": (
        "bot.go",
        'package main\nimport "os"\nfunc main() { os.Stdout.WriteString(%s) }' % MOVES,
        "go",
    ),
    "java": ("Bot.java", JAVA % "", "javac"),
}

# A build, its command and its files. The first file says OLD on stderr.
BUILDS = {
    "make": ("make", "./bot", {"main.c": C, "Makefile": "bot: main.o\n\tcc -o bot main.o\n"}),
    "make of a script": (
        "make",
        "sh bot",
        {
            "bot.in": "echo OLD >&2; echo ascii; echo .........",
            "Makefile": "bot: bot.in\n\tcp bot.in bot\n",
        },
    ),
    "cmake": (
        "cmake -B out && cmake --build out",
        "out/bot",
        {"main.c": C, "CMakeLists.txt": CMAKE},
    ),
    "ninja": (
        "ninja",
        "./bot",
        {"main.c": C, "build.ninja": "rule cc\n  command = cc -o $out $in\nbuild bot: cc main.c\n"},
    ),
    "cargo": (
        "cargo build --offline",
        "target/debug/bot",
        {"src/main.rs": RUST, "Cargo.toml": '[package]\nname = "bot"\nversion = "0.1.0"\n'},
    ),
    "javac": (
        "javac Bot.java",
        "java Bot",
        {
            "Word.java": 'class Word { static String get() { return "OLD"; } }',
            "Bot.java": JAVA % "System.err.println(Word.get())",
        },
    ),
}


def built_bot(desk, build, command, files, limits=None):
    require(desk, build.split()[0])
    for name, text in files.items():
        desk.write(f"bot/{name}", text.encode())
    desk.config([{"name": "bot", "dir": "bot", "build": build, "command": command}], {}, limits)


@pytest.mark.parametrize("withheld", ["", "namespaces", "landlock"])
@pytest.mark.parametrize("language", SOURCES)
def test_ordinary_bots_just_work_from_a_private_folder(either_desk, language, withheld):
    file, source, tool = SOURCES[language]
    require(either_desk, tool)
    either_desk.withhold(withheld)
    either_desk.write(f"in/it's me/{file}", source, 0o600).parent.chmod(0o700)
    either_desk.run("init", "--from", "in")
    assert plays(either_desk, "it's me")


@pytest.mark.parametrize("tool", BUILDS)
def test_the_code_that_was_saved_plays_whatever_was_built_by_hand(either_desk, tool):
    desk = either_desk
    build, command, files = BUILDS[tool]
    built_bot(desk, build, command, files)
    by_hand = {"cwd": desk.folder / "bot", "env": desk.environment, "capture_output": True}
    subprocess.run(build, shell=True, check=True, **by_hand)
    source = desk.folder / "bot" / next(iter(files))
    source.write_text(source.read_text().replace("OLD", "NEW"))
    # As after unpacking an archive, its time does not show that it is newer.
    os.utime(source, (1e9, 1e9))
    assert plays(desk, "bot", "--log", "log")
    assert (desk.folder / "log/0-bot.err").read_text() == "NEW\n"


def test_a_made_file_that_nothing_recognises_is_made_again_after_a_quick_edit(desk):
    source = "echo OLD >&2; echo ascii; yes r"
    files = {"src.sh": source, "Makefile": "OUT = bot.sh\n$(OUT): src.sh\n\tcp src.sh $(OUT)\n"}
    built_bot(desk, "make", "sh bot.sh", {**files, "bot.sh": source})
    edited = desk.folder / "bot/src.sh"
    edited.write_text(source.replace("OLD", "NEW"))
    os.utime(edited, (edited.stat().st_mtime + 0.1,) * 2)
    assert plays(desk, "bot", "--log", "log")
    assert (desk.folder / "log/0-bot.err").read_text() == "NEW\n"


@pytest.mark.parametrize("tool", ["make", "cmake", "cargo"])
def test_build_tools_work_without_namespaces(either_desk, tool):
    either_desk.withhold("namespaces")
    built_bot(either_desk, *BUILDS[tool])
    assert plays(either_desk, "bot")


@pytest.mark.parametrize("withheld", ["", "namespaces"])
def test_a_build_copies_files_with_their_modes_and_times(either_desk, withheld):
    either_desk.withhold(withheld)
    steps = [
        "cp -p src/bot one",
        "cp -a src copy",
        "cp -a src/. .",
        "cp -p one old",
        "chmod +x src/bot",
        "tar cf all.tar old && tar xpf all.tar",
        f"{PYTHON} make.py",
        "install -D -m 755 tree/two out/bot",
    ]
    files = {
        "src/bot": "#!/bin/sh\necho ascii; echo .........",
        "old": "",
        "make.py": "import shutil; shutil.copy2('old', 'copy/two'); shutil.copytree('copy', 'tree')",
    }
    built_bot(either_desk, " && ".join(steps), "out/bot", files)
    assert plays(either_desk, "bot")


def test_a_library_without_source_is_kept_and_a_syntax_error_is_not_hidden(desk):
    files = {"main.c": C, "lib.c": "int x;", "Makefile": "bot: main.c lib.o\n\tcc -o bot $^\n"}
    built_bot(desk, "make", "./bot", files)
    subprocess.run(["make", "-s"], cwd=desk.folder / "bot", check=True)
    (desk.folder / "bot/lib.c").unlink()
    assert plays(desk, "bot")
    desk.write("bot/main.c", "not C")
    assert "its build failed" in desk.refusal("match", "bot")


def test_a_build_finds_the_tools_that_the_shell_does(either_desk):
    desk = either_desk
    # /usr/bin is on the build's PATH for javac's sake, and its rustc must not win.
    desk.write("own/bin/rustc", "#!/bin/sh\necho mine\n", 0o755)
    desk.write("own/lib/rustlib/x", "")
    desk.write("loose/cmake", "#!/bin/sh\n", 0o755)
    desk.environment["PATH"] = f"{desk.folder}/own/bin:{desk.folder}/loose:/usr/bin:/bin"
    built_bot(desk, "sh -c 'rustc > said'; cmake --version", "sh run", {"run": "cat said >&2"})
    said = desk.run("match", "bot").stderr
    assert "| mine" in said and "loose/cmake is out of a build's reach" in said


def test_java_sizes_its_heap_by_the_limit_and_finds_its_scratch_folder(either_desk):
    work = """byte[][] keep = new byte[8000][];
        for (int i = 0; i < 200000; i++) keep[i % keep.length] = new byte[10000];
        try { java.io.File.createTempFile("note", ""); } catch (Exception e) { return; }"""
    built_bot(
        either_desk,
        "javac Bot.java",
        "java Bot",
        {"Bot.java": JAVA % work},
        {"memory_mb": 256, "startup_ms": 60000},
    )
    assert plays(either_desk, "bot")


@pytest.mark.parametrize("withheld", ["", "namespaces"])
def test_mono_keeps_its_handshake(either_desk, withheld):
    either_desk.withhold(withheld)
    either_desk.pretend("landlock-4" if withheld else "")
    built_bot(either_desk, "mcs bot.cs", "mono bot.exe", {"bot.cs": CSHARP})
    assert plays(either_desk, "bot", "--log", "log")
    assert (either_desk.folder / "log/0-bot.out").read_text().startswith("ascii\n")


def test_a_bot_can_list_its_own_threads_as_dotnet_does(either_desk):
    code = f"assert len(os.listdir('/proc/self/task')) == 1; print({MOVES})"
    either_desk.config([either_desk.python_bot("bot", code)], {"max_ticks": 3})
    assert plays(either_desk, "bot")


def test_dotnet_builds_and_starts(either_desk):
    """Debian has no .NET, so this runs only where `dotnet` is in PATH."""
    dotnet = shutil.which("dotnet") or pytest.skip("there is no dotnet")
    either_desk.environment["PATH"] += ":" + os.path.dirname(dotnet)
    version = subprocess.check_output([dotnet, "--version"], text=True).split(".")[0]
    project = f"""<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>
        <TargetFramework>net{version}.0</TargetFramework></PropertyGroup></Project>"""
    either_desk.write("uploads/anna/Program.cs", CSHARP)
    either_desk.write("uploads/anna/Snake.csproj", project)
    assert "dotnet" in either_desk.run("init", "cup", "--from", "uploads").stderr
    assert plays(either_desk, "anna", "--config", "cup/tournament.toml")
    either_desk.write("old/bob/Program.cs", CSHARP)
    either_desk.write("old/bob/Snake.csproj", project.replace(f"net{version}.0", "netcoreapp3.1"))
    either_desk.write("old/bob/global.json", '{"sdk": {"version": "3.1.100"}}')
    either_desk.run("add", "old/bob", "--config", "cup/tournament.toml")
    assert plays(either_desk, "bob", "--config", "cup/tournament.toml")
    own = {"build": "dotnet build -c Release -o out", "command": "dotnet out/Snake.dll"}
    either_desk.config([{"name": "bot", "dir": "uploads/anna"} | own], {"max_ticks": 3})
    assert plays(either_desk, "bot")


def test_numpy_starts_no_threads_and_a_bot_cannot_leave_its_processors(either_desk):
    code = f"""
        import os, numpy
        numpy.ones((300, 300)) @ numpy.ones((300, 300))
        before = os.sched_getaffinity(0)
        os.sched_setaffinity(0, [min(before)])
        assert "Threads:\\t1\\n" in open("/proc/self/status").read()
        assert os.sched_getaffinity(0) == before and os.environ["OMP_NUM_THREADS"] == "1"
        print({MOVES})
    """
    either_desk.write("bot.py", code)
    assert plays(either_desk, f"{PYTHON} bot.py")
