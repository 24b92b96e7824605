"""A seeded share of `./dev bench fuzz`."""

from tests.helpers.fuzzing import every_layout, survives


def test_damaged_files_crash_no_command(tmp_path):
    start = every_layout(tmp_path / "start")
    for seed in range(5):
        survives(start.copy_to(tmp_path / str(seed)), seed)
