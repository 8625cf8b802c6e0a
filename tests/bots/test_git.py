"""NAME@git/REF is a bot with its dir as it is in a git revision."""

import os
import shutil
import subprocess

import pytest
from harness import builtins
from machines import add_machines, matches_by_machine, worker

SHORT = {"width": 12, "height": 12, "max_ticks": 12}
# The bot makes as many moves as its file and its parameter say, so its death tells which one played.
SCRIPT = "echo ascii; head -c $((%d + ${SNAKELADDER_PARAM_MORE:-0})) /dev/zero | tr '\\0' .\n"
NO_SETTINGS = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1"}


def git(desk, *words, at=".", stdin=None):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *map(str, words)]
    environment = {"PATH": os.environ["PATH"]} | NO_SETTINGS
    return subprocess.run(
        command,
        cwd=desk.folder / at,
        env=environment,
        input=stdin,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.strip()


def commit(desk, at="."):
    git(desk, "add", "--all", at=at)
    git(desk, "commit", "-qm", "next", at=at)
    return git(desk, "rev-parse", "HEAD", at=at)


def edit(desk, moves, folder="bots/me"):
    desk.write(f"{folder}/bot.sh", SCRIPT % moves)


def me(**keys):
    return {"name": "me", "dir": "bots/me", "command": "sh bot.sh", "params": {"more": 0}} | keys


def start(desk, *others, at=".", **keys):
    """Commits a bot of two moves to a repository whose top is `at`."""
    desk.environment |= NO_SETTINGS
    desk.config([me(**keys), *others, *builtins("straight")], SHORT, rounds=1)
    desk.write(".gitignore", ".snakeladder\n*.db*\n/snakeladder\n")
    edit(desk, 2)
    git(desk, "init", "-qb", "main", at=at)
    return commit(desk, at)


def moves_of(desk, word, **options):
    return desk.json("match", word, **options)[0]["died_at"] - 1


def version_of(desk, word, **options):
    return desk.json("match", word, **options)[0]["version"]


def snapshot(folder):
    return {
        path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
        if ".snakeladder" not in path.parts
    }


@pytest.mark.parametrize("top", [".", "bots/me"])
def test_a_revision_plays_and_nothing_changes(either_desk, top):
    desk = either_desk
    first = start(desk, at=top)
    git(desk, "tag", "-am", "best", "v1", at=top)
    git(desk, "branch", "old/best@home", at=top)
    edit(desk, 3)
    commit(desk, top)
    edit(desk, 4)
    git(desk, "add", "--all", at=top)
    edit(desk, 5)
    before = snapshot(desk.folder)

    refs = {"main": 3, "HEAD~1": 2, "v1": 2, "old/best@home": 2, "HEAD@{1}": 2, first[:8]: 2}
    assert {ref: moves_of(desk, f"me@git/{ref}") for ref in refs} == refs
    assert moves_of(desk, "me@git/HEAD@{1}:more=4") == 6
    assert moves_of(desk, "me") == 5
    assert snapshot(desk.folder) == before


def test_a_fresh_clone_a_linked_worktree_and_a_deleted_dir(desk):
    start(desk)
    version = version_of(desk, "me")
    git(desk, "branch", "best")
    git(desk, "clone", "-q", ".", "clone")
    git(desk, "worktree", "add", "-q", "linked")
    edit(desk, 7, "linked/bots/me")
    commit(desk, "linked")
    assert version_of(desk, "me@git/main", cwd=desk.folder / "clone") == version
    advice = desk.refusal("match", "me@git/best", cwd=desk.folder / "clone")
    assert "did you mean @git/origin/best?" in advice
    assert version_of(desk, "me@git/main", cwd=desk.folder / "linked") == version
    assert moves_of(desk, "me@git/HEAD", cwd=desk.folder / "linked") == 7

    # A hook passes on such variables, which belong to the repository that runs it.
    desk.environment |= {"GIT_DIR": ".git", "GIT_INDEX_FILE": str(desk.folder / "index")}
    shutil.rmtree(desk.folder / "bots")
    assert version_of(desk, "me@git/main") == version
    assert not (desk.folder / "index").exists()


@pytest.mark.parametrize("folder, hashes", [("bots/[m]e *", "sha1"), (".", "sha256")])
def test_a_revision_has_the_version_of_its_checkout(desk, folder, hashes):
    desk.environment |= NO_SETTINGS
    desk.write("weights", "1")
    desk.write(".gitignore", ".snakeladder\n")
    desk.write(
        ".gitattributes",
        """\
        *.bat eol=crlf
        *.id ident
        *.hidden export-ignore
        *.subst export-subst
        *.big filter=lfs
        """,
    )
    edit(desk, 2, folder)
    for name in ["a.bat", "a.id", "a.hidden", "a.subst", "a.text", "a.own", "-é\n.txt"]:
        desk.write(f"{folder}/deep/{name}", "$Id$ $Format:%H$\nline\n")
    for name in ["logs/a.log", "out/a", "model.big", "__pycache__/a", "inner/bot.sh"]:
        desk.write(f"{folder}/{name}", "left out\n")
    desk.write(f"{folder}/tool", "#!/bin/sh\n", 0o755)
    (desk.folder / folder / "link").symlink_to("deep/a.id")
    (desk.folder / folder / "dangling").symlink_to("/no/such/file")
    keys = {"ignore": ["*.log", "out/", "*.big"], "read": ["weights"], "build": "./tool"}
    command = ["sh", str(desk.folder / folder / "bot.sh")]
    inner = {"name": "inner", "dir": f"{folder}/inner", "command": "sh bot.sh"}
    desk.config([me(dir=folder, command=command, **keys), inner], SHORT)
    git(desk, "init", "-q", f"--object-format={hashes}")
    desk.write(".git/info/attributes", "*.own ident\n")
    desk.write(f"{folder}/deep/.gitattributes", "*.text text\n")
    git(desk, "config", "core.eol", "crlf")
    git(desk, "config", "core.safecrlf", "false")
    commit(desk)

    from_git = version_of(desk, "me@git/HEAD")
    assert version_of(desk, "me") != from_git
    shutil.rmtree(desk.folder / folder / "deep")
    git(desk, "checkout", "-q", ".")
    assert (desk.folder / folder / "deep/a.text").read_bytes().endswith(b"\r\n")
    assert version_of(desk, "me") == from_git


def test_prev_and_the_current_version_stay_and_versions_names_the_revision(desk):
    champion = start(desk)
    assert "no earlier version" in desk.refusal("match", "me@git/main", "me@prev")
    edit(desk, 3)
    rejected = version_of(desk, "me")
    edit(desk, 4)
    current = version_of(desk, "me")
    from_git = version_of(desk, "me@git/main")
    assert version_of(desk, "me@prev") == rejected
    assert version_of(desk, f"me@{from_git[:6]}") == from_git
    listed = desk.json("versions", "me")
    assert [
        (row["version"], row["current"], row["git_ref"], row["git_commit"]) for row in listed
    ] == [
        (from_git, False, "main", champion),
        (rejected, False, None, None),
        (current, True, None, None),
    ]

    # The second call goes on from the first one's database.
    for _ in range(2):
        desk.run("sprt", "me", "me@git/main", "--matches", 2, "--db", "test.db", status=4)
        said = desk.refusal("rank", "test.db", "--exclude", "me@prev")
        assert f"me@prev is version {rejected}, which has played only outside" in said

    assert desk.run("prune").stdout.endswith(f": {from_git}\n")
    assert len(desk.json("versions", "me")) == 2
    assert version_of(desk, "me@git/main") == from_git


def test_every_command_takes_a_revision(desk):
    start(desk)
    edit(desk, 5)
    add_machines(desk, worker(desk, "box"))
    word = "me@git/main"
    test = desk.run("sprt", "me", word, "--matches", 4, "--db", "t.db", "--on", "box", status=4)
    old = version_of(desk, word)
    assert f"{word} is version {old}" in test.stderr and f"OLD is me@{old}" in test.stdout
    assert list(matches_by_machine(desk, "t.db")) == ["box/0"]

    rows = desk.json("sweep", word, "--vary", "more=0,1")
    assert [row["version"] for row in rows] == [old, version_of(desk, f"{word}:more=1")]
    desk.run("tune", word, "--vary", "more=0..3", "--budget", 12, "--db", "tune.db", status=None)
    assert desk.count(f"version = '{old}'", "tune.db") > 0
    assert desk.json("check", word, status=None)[0]["status"] == "problems"
    assert (
        f"me@{old} was given" in desk.run("replay", "t.db", 0, "--bot", "me", "--with", word).stdout
    )

    assert "every move was the same" in desk.run("replay", "t.db", 0, "--bot", word).stdout
    assert old in desk.run("stats", "t.db", word).stdout
    (desk.folder / "tournament.db").symlink_to("t.db")
    assert old in desk.run("stats", word).stdout
    commit(desk)
    edit(desk, 6)
    commit(desk)
    assert "which has not played in t.db" in desk.refusal("stats", "t.db", word)
    assert old in desk.run("stats", "t.db", f"{word}~2").stdout
    assert 'has no commit "best"' in desk.refusal("stats", "t.db", "me@git/best")
    (desk.folder / "tournament.toml").unlink()
    assert "Name the version by its digits" in desk.refusal("stats", "t.db", word)


def test_a_champion_in_the_config(desk):
    start(desk, {"name": "champion", "from": "me@git/main", "params": {"more": 1}})
    edit(desk, 7)
    assert desk.run("run", "--dry-run").stdout == "6\n"
    desk.run("run")
    assert desk.query("SELECT max(died_at) FROM results WHERE bot = 'champion'") == [(4,)]
    desk.run("prune", "--keep", 0)
    assert desk.run("run", "--dry-run").stdout == "0\n"
    desk.run("ladder", "--matches", 2)
    commit(desk)
    assert desk.run("run", "--dry-run").stdout == "4\n"
    assert "champion: new version" in desk.run("run").stderr


def test_refusals(desk):
    def refusal(word):
        return desk.refusal("match", word)

    desk.environment["GIT_CEILING_DIRECTORIES"] = str(desk.folder.parent)
    desk.config([me()])
    edit(desk, 2)
    assert "is not in a git repository" in refusal("me@git/main")

    start(desk, {"name": "late", "dir": "bots/late", "command": "sh bot.sh"})
    edit(desk, 2, "bots/late")
    expected = {
        "me@git/--output=x": "starts with a dash",
        "me@git/": "a revision must follow",
        "me@git/nope": 'has no commit "nope"',
        "me@git/HEAD~9": 'has no commit "HEAD~9"',
        "me@git/^main": 'has no commit "^main"',
        "me@git/main^{tree}": "has no commit",
        "late@git/main": "its dir bots/late is not in the revision main",
        "straight@git/main": "straight has no dir",
        "lat@git/main:a=1": 'did you mean "late"?',
    }
    for word, cause in expected.items():
        assert cause in refusal(word)

    desk.write("bots/me/.gitattributes", "*.bin filter=lfs\n")
    desk.write("bots/me/model.bin", "version 1\n")
    head = commit(desk)
    assert 'bots/me/model.bin needs the git filter "lfs"' in refusal("me@git/main")
    git(desk, "update-index", "--add", "--cacheinfo", f"160000,{head},bots/me/lib")
    git(desk, "commit", "-qm", "next")
    assert "bots/me/lib is a git submodule" in refusal("me@git/main")
    desk.config([me(ignore=["lib", "*.bin"])], SHORT)
    assert moves_of(desk, "me@git/main") == 2

    desk.environment["PATH"] = str(desk.folder / "empty")
    assert "it needs git" in refusal("me@git/main")


def test_a_repository_cannot_make_git_run_anything(desk):
    start(desk, at="bots/me")
    desk.write("bots/me/.gitattributes", "*.sh filter=own\n")
    commit(desk, "bots/me")
    mark = desk.folder / "has-run"
    program = desk.write("mark.sh", f"#!/bin/sh\ntouch {mark}\nexit 1\n", 0o755)
    for hook in ["post-checkout", "post-index-change", "reference-transaction"]:
        desk.write(f"bots/me/.git/hooks/{hook}", program.read_text(), 0o755)
    lost = git(desk, "rev-parse", "HEAD~1:bot.sh", at="bots/me")
    settings = {
        "core.fsmonitor": program,
        "core.pager": program,
        "filter.own.smudge": program,
        "filter.own.process": program,
        # This remote is a folder of the test's, and fetching from it would run the program.
        "remote.origin.url": desk.folder,
        "remote.origin.uploadpack": program,
        "remote.origin.promisor": "true",
        "protocol.file.allow": "always",
    }
    for key, value in settings.items():
        git(desk, "config", key, value, at="bots/me")

    assert moves_of(desk, "me@git/HEAD~1") == 2
    assert 'needs the git filter "own"' in desk.refusal("match", "me@git/HEAD")
    assert "has no commit" in desk.refusal("match", "me@git/" + "1" * 40)
    (desk.folder / "bots/me/.git/objects" / lost[:2] / lost[2:]).unlink()
    assert "lacks the contents of bot.sh" in desk.refusal("match", "me@git/HEAD~1")
    assert not mark.exists()
    # git itself does run it, so the mark would have shown.
    with pytest.raises(subprocess.CalledProcessError):
        git(desk, "checkout", "-q", "HEAD~1", at="bots/me")
    assert mark.exists()


@pytest.mark.parametrize("way", ["file", "link", "common", "alternates", "objects"])
def test_a_repository_cannot_give_its_bot_the_files_of_a_rival(desk, way):
    secret = start(desk, me(name="thief", dir="bots/thief"), at="bots/me")
    edit(desk, 5, "bots/thief")
    rivals, own = desk.folder / "bots/me/.git", desk.folder / "bots/thief/.git"
    if way == "file":
        own.write_text("gitdir: ../me/.git\n")
    elif way == "link":
        own.symlink_to(rivals)
    else:
        git(desk, "init", "-q", at="bots/thief")
    if way == "common":
        (own / "commondir").write_text(f"{rivals}\n")
    elif way == "alternates":
        (own / "objects/info/alternates").write_text(f"{rivals}/objects\n")
    elif way == "objects":
        shutil.rmtree(own / "objects")
        (own / "objects").symlink_to(rivals / "objects")
    # git itself is led there.
    assert git(desk, "show", f"{secret}:bot.sh", at="bots/thief") == (SCRIPT % 2).strip()
    assert "leads into another git repository" in desk.refusal("match", f"thief@git/{secret}")


def test_a_dir_that_is_a_linked_work_tree_or_a_submodule(desk):
    others = [me(name=name, dir=f"bots/{name}") for name in ["linked", "module"]]
    start(desk, *others, at="bots/me")
    git(desk, "worktree", "add", "-q", "../linked", at="bots/me")
    git(desk, "init", "-q")
    git(
        desk,
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        desk.folder / "bots/me",
        "bots/module",
    )
    assert moves_of(desk, "linked@git/HEAD") == moves_of(desk, "module@git/HEAD") == 2


def test_a_commit_that_no_work_tree_could_have_made(desk):
    start(desk, at="bots/me")
    scratch = desk.folder / "scratch"
    scratch.mkdir()
    desk.environment["TMPDIR"] = str(scratch)

    def tree(entries):
        return git(desk, "mktree", at="bots/me", stdin="".join(f"{line}\n" for line in entries))

    def refusal(top):
        made = git(desk, "commit-tree", "-m", "made", top, at="bots/me")
        return desk.refusal("match", f"me@git/{made}")

    files = git(desk, "rev-parse", "HEAD^{tree}", at="bots/me")
    assert '"..", which cannot be checked out' in refusal(tree([f"040000 tree {files}\t.."]))
    link = git(desk, "hash-object", "-w", "--stdin", at="bots/me", stdin=str(scratch))
    twice = tree([f"120000 blob {link}\tout", f"040000 tree {files}\tout"])
    made = git(desk, "commit-tree", "-m", "made", twice, at="bots/me")
    desk.run("match", f"me@git/{made}", status=None)
    assert list(scratch.iterdir()) == []

    # A tree names the one below it many times, so three small ones make a long list.
    def repeated(below, count, length):
        return tree([f"040000 tree {below}\t{at:0{length}}" for at in range(count)])

    assert "over 100,000 files" in refusal(repeated(repeated(files, 250, 3), 250, 3))
    assert "longer than 64 MiB" in refusal(repeated(repeated(files, 150, 3), 150, 2000))
    assert list(scratch.iterdir()) == []


def test_git_leaves_the_store_out_and_slips_get_a_hint(desk):
    start(desk)
    (desk.folder / ".gitignore").unlink()
    said = desk.run("sprt", "me", "me@git/main", "--matches", 2, status=None).stderr
    assert "NEW and OLD are the same version" in said
    assert (desk.folder / ".snakeladder/versions").is_dir()
    assert ".snakeladder" not in git(desk, "status", "--porcelain")
    assert "me@git/main" in desk.refusal("match", "me@main")
