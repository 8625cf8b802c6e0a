"""A command that reaches no machine still checks the names after --on."""

import pytest
from harness import builtins


@pytest.mark.parametrize(
    "command", ["run --dry-run", "run --estimate", "ladder --estimate --matches 4"]
)
def test_a_preview_refuses_an_unknown_machine_and_starts_no_known_one(desk, command):
    box = {"name": "box", "command": "touch started"}
    desk.config(builtins("random", "straight"), {"max_ticks": 5}, machines=[box], rounds=1)
    assert 'has no [[machine]] "nowhere"' in desk.refusal(*command.split(), "--on", "box,nowhere")
    desk.run(*command.split(), "--on", "local,box")
    assert not (desk.folder / "started").exists()
