"""A repository's present state, found in a few milliseconds. Even `subprocess` would take longer to import."""

import os

from hygiene.git.settings import git_command

_QUESTIONS = (
    "status --porcelain -z --branch --no-ahead-behind --no-renames --untracked-files=all --ignore-submodules=all",
    "show-ref --head",
    "config --list",
)


def find_repository(folder: str) -> tuple[str, str]:
    """Returns the top of the work tree and git's directory. Raises OSError where there is none."""
    top = os.path.realpath(folder)
    while not os.path.lexists(git := os.path.join(top, ".git")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    if os.path.isdir(git):
        return top, os.path.realpath(git)
    with open(git, "rb") as file:
        return top, os.path.realpath(os.path.join(top, os.fsdecode(file.readline()[8:].rstrip())))


def state_of(top: str) -> tuple[bytes, list[str]]:
    """Returns what git says of its files, refs and settings, and the paths that differ from HEAD."""
    running = []
    for question in _QUESTIONS:
        command, environment = git_command(["-C", top, *question.split()], {})
        reading, writing = os.pipe()
        outputs = [(os.POSIX_SPAWN_DUP2, writing, 1), (os.POSIX_SPAWN_DUP2, writing, 2)]
        running.append((os.posix_spawnp("git", command, environment, file_actions=outputs), reading))
        os.close(writing)
    answers = []
    for process, reading in running:
        with open(reading, "rb") as pipe:
            answers.append(pipe.read())
        if os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) not in (0, 1):
            raise OSError("git failed")
    changed = [os.path.join(top, os.fsdecode(row[3:])) for row in answers[0].split(b"\0")[1:-1]]
    return b"\0".join(answers), changed
