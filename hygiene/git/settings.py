"""The settings and the environment of every git command. It imports next to nothing."""

import os

# A hook exports these for its own repository, which need not be the project's.
REPOSITORY_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR", "GIT_NAMESPACE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"),
)
PATHSPEC_VARIABLES = tuple(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE"))
_UNSET = {*REPOSITORY_VARIABLES, *PATHSPEC_VARIABLES, "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF"}
SETTINGS = (
    # These change the output that we parse.
    *(f"color.{command}=never" for command in ("ui", "diff", "grep", "push", "remote", "transport")),
    "core.quotepath=off",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
    "log.showRoot=true",
    "log.follow=false",
    "blame.showRoot=false",
    "grep.fullName=false",
    "diff.relative=false",
    f"diff.orderFile={os.devnull}",
    # These make a command reach further than it was asked to.
    "submodule.recurse=false",
    "fetch.recurseSubmodules=false",
    "push.recurseSubmodules=no",
    "push.followTags=false",
    "merge.autoStash=false",
    "rerere.enabled=false",
    # A cloned folder may pose as a bare repository, whose settings would name a program to run.
    "core.fsmonitor=false",
    "safe.bareRepository=explicit",
)


def git_command(arguments: list[str], more: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    environment = {name: value for name, value in os.environ.items() if name not in _UNSET}
    environment |= {
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_TERMINAL_PROMPT": "0",
        "LC_ALL": "C",
    }
    settings = (word for setting in SETTINGS for word in ("-c", setting))
    return ["git", *settings, *arguments], environment | more
