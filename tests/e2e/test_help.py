"""Help, the man page and bash completion, which all come from the command table."""

import itertools
import re
import shlex

import pytest

from support import tools

MAN_PAGE = tools.PREFIX / "share/man/man1/xraykit.1"
COMPLETION = tools.PREFIX / "share/bash-completion/completions/xraykit"


@pytest.fixture(scope="module")
def helps():
    listing = tools.xraykit("--help").stdout
    names = re.findall(r"(?m)^  ([a-z-]+) ", listing)
    assert {"cc", "run", "account"} <= set(names)
    return {name: tools.xraykit(name, "--help").stdout for name in names}


def options_in(text):
    return re.findall(r"(?m)^  (--?[\w-]+)", text.partition("\nExamples:")[0])


def test_every_command_has_examples_that_use_its_real_options(helps):
    for name, text in helps.items():
        examples = text.partition("\nExamples:\n")[2].splitlines()
        assert any(f"xraykit {name} " in example for example in examples), name
        for example in examples:
            words = shlex.split(example, comments=True)
            if words[:2] == ["xraykit", name] and name != "cc":
                own = itertools.takewhile(lambda word: word not in ("|", ">", "&&", "--"), words[2:])
                tools.xraykit(name, "--help", *own)


def test_the_man_page_has_every_command_and_option_and_no_roff_warning(helps):
    page = tools.run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", MAN_PAGE)
    assert page.stderr == ""
    assert tools.xraykit("--version").stdout.strip() in page.stdout
    for name, text in helps.items():
        section = page.stdout.split(f"\n   xraykit {name} ")[1].split("\n   xraykit ")[0]
        assert all(option in section for option in options_in(text)), name
        assert text.splitlines()[-1].strip() in section, name


def complete(*words):
    script = ('source "$0"; COMP_WORDS=(xraykit "$@"); COMP_CWORD=$#; COMPREPLY=(); '
              '$(complete -p xraykit | grep -o "_xraykit\\b"); printf "%s\\n" "${COMPREPLY[@]}"')
    result = tools.run("bash", "-c", script, COMPLETION, *words)
    assert result.stderr == ""
    return result.stdout.split()


def test_completion_offers_every_command_and_option(helps):
    assert set(complete("")) == {*helps, "help", "--help", "--version"}
    for name, text in helps.items():
        assert set(complete(name, "-")) == {*options_in(text), "--help"}, name


@pytest.mark.parametrize("words, expected", [
    (["acc"], ["account"]),
    (["help", "ru"], ["run"]),
    (["account", "--format", "=", "js"], ["json"]),
    (["account", "-format", "js"], ["json"]),
    (["account", "--format", "=", "json", "--for"], ["--format"]),
    (["account", "some-fi"], []),  # Left to bash, which completes file names.
    (["run", "-o", "out", "--", "sha256su"], ["sha256sum"]),
    (["run", "make", "--ba"], []),
    (["unknown", "-x", "=", ""], []),
])
def test_completion_follows_the_command_line(words, expected):
    assert sorted(set(complete(*words))) == expected


def test_the_completion_script_passes_shellcheck():
    tools.run("shellcheck", "--shell=bash", COMPLETION)
