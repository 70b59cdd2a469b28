"""Git repositories, and edits to their files."""

from support import tools


def git(source, *arguments):
    return tools.run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments, cwd=source)


def commit(source):
    for step in (["init"], ["add", "-A"], ["commit", "-m", "step"]):
        git(source, *step)


def replace(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
