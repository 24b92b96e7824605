"""Where a secret still lies once `redact` has masked it in the memory."""

from collections.abc import Collection, Iterator

from hygiene.project import Project
from hygiene.repo.git import GitView
from hygiene.repo.locations import LOCAL, RECORDS
from hygiene.text.words import listing


def _our_files(project: Project, secrets: Collection[str]) -> Iterator[str]:
    """These are read here, since git may ignore them."""
    source = project.source
    for folder in (RECORDS, project.locations.archive(False) + "/"):
        for path in (folder + name for name in source.names(folder.rstrip("/"))):
            if any(secret.encode() in (source.read(path) or b"") for secret in secrets):
                yield source.shown(path)


def _in_git(git: GitView, secrets: Collection[str], paths: Collection[str]) -> Iterator[str]:
    """The secret reaches git on its standard input only."""
    question = "\n".join(secrets).encode()
    files = git.run("grep", "--untracked", "-l", "-z", "-F", "-f", "-", stdin=question)
    yield from filter(None, files.text.split("\0"))
    inside = [f":(literal){path}" for path in paths if path[0] != "/"]
    as_text = ("-p", "-U0", "--text", "--no-ext-diff", "--no-textconv")
    log = git.run("log", "--all", "--format=%x01%h", *as_text, "--", *inside)
    patches = (text.partition("\n") for text in log.text.split("\x01")[1:])
    if commits := [name for name, _, patch in patches if any(secret in patch for secret in secrets)]:
        yield f"git's history ({listing(commits)})"
    index = git.run("grep", "--cached", "-q", "-F", "-f", "-", stdin=question)
    if index.ok:
        yield "git's index"
    if files.status > 1 or index.status > 1 or (not log.ok and git.has_commits):
        yield "perhaps more of the repository, which git could not search"


def where_it_still_lies(project: Project, secrets: Collection[str], paths: Collection[str]) -> str:
    """`paths` are the files in which it was masked."""
    places = [f"the private store ({project.source.shown(LOCAL.rstrip('/'))})", *_our_files(project, secrets)]
    if project.git:
        places += _in_git(project.git, secrets, [*paths, project.locations.archive(False)])
    return f"Rotate the secret. It still lies in {listing(list(dict.fromkeys(places)), 12)}."
