"""Every `snakemake` and `vidcause run` command in the docs gets a dry run."""

import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path

import pytest
import yaml
from snakemake.cli import get_argument_parser

from support.cli import vidcause
from support.videos import noise_video
from support.workflow import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("config/*.md")]
PROGRAMS = {
    "snakemake": (sys.executable, "-m", "snakemake"),
    "vidcause run": (sys.executable, "-m", "vidcause.cli", "run"),
}
COMMAND = re.compile(
    r"(?:^|&&|;)\s*(?:\$ |nohup |\w+=\S+ )*(?:\S*bin/)?(snakemake(?= )|vidcause run)(?!\S)([^#&;|\n]*)", re.M
)
PLACEHOLDERS = {
    "<category>": "apple",
    "<method>": "guided",
    "TARGET": "all",
    "FILE": "config.yaml",
    "my.yaml": "config.yaml",
    "N": "2",
}
# It names data for every target.
CONFIG = {
    "changeit": {"categories": "categories.csv", "labelling": {"exports": "export.json"}},
    "whyact": {
        "vlogs": "videos",
        "annotations": "download",
        "labelling": {"exports": "export.json"},
        "proposal": {"conceptnet": "conceptnet.csv"},
    },
}


def commands(text):
    """The program and the words of each command in a code block or a code span."""
    blocks = re.findall(r"(?ms)^ *```[^\n]*\n(.*?)^ *```", text)
    spans = re.findall(r"`([^`]+)`", re.sub(r"(?ms)^ *```.*?^ *```", "", text))
    code = "\n".join([*blocks, *(" ".join(span.split()) for span in spans)]).replace("\\\n", " ")
    for name, value in PLACEHOLDERS.items():
        code = re.sub(rf"(?<![\w-]){re.escape(name)}(?!\w)", value, code)
    return [(program, shlex.split(re.split(r"\s\d?>", rest)[0])) for program, rest in COMMAND.findall(code)]


def grouped():
    """Commands that differ only in their targets and cores share one dry run, since each takes seconds."""
    parser, groups = get_argument_parser(), defaultdict(set)
    for program, words in (command for page in PAGES for command in commands(page.read_text())):
        targets = parser.parse_known_args(words)[0].targets or []
        options = shlex.join(word for word in words if word not in targets and word not in ("-n", "--dry-run"))
        groups[program, re.sub(r"(--cores|-c) (\d+|all)\b", "--cores 2", options)].update(targets or ["all"])
    return [pytest.param(*key, sorted(targets), id=" ".join(key)) for key, targets in groups.items()]


def test_commands_are_found_in_blocks_and_in_spans():
    page = (
        "Use `snakemake` or\n`vidcause run\nfetch`.\n```\ncd x && .venv/bin/snakemake a/<category> \\\n -n  # b\n```\n"
    )
    assert commands(page) == [("snakemake", ["a/apple", "-n"]), ("vidcause run", ["fetch"])]
    assert ("vidcause run", []) in commands((ROOT / "docs/guide.md").read_text())


@pytest.mark.parametrize(("program", "options", "targets"), grouped())
def test_a_dry_run_succeeds(program, options, targets):
    if program == "snakemake":  # which is run in the checkout
        for name in ("Snakefile", "workflow", "config", "profiles"):
            Path(name).symlink_to(ROOT / name)
    arguments = get_argument_parser().parse_known_args(shlex.split(options))[0]
    folder = Path(arguments.directory or ".")
    noise_video(folder / "videos/one.mp4", seconds=3)
    for name in ("export.json", "conceptnet.csv"):
        (folder / name).touch()
    categories = {"apple", *re.findall(r"results/changeit/([\w-]+)/", " ".join(targets))}
    rows = "".join(f"{name},videos,before,during,after\n" for name in categories)
    (folder / "categories.csv").write_text(f"category,videos,initial,action,end\n{rows}")
    for file in [folder / "config.yaml", *map(Path, arguments.configfile or [])]:
        if file.parts[0] != "config":  # those are the shipped ones, and have to exist
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(yaml.safe_dump(CONFIG))

    output = vidcause(*targets, "--dry-run", *shlex.split(options), program=PROGRAMS[program])
    assert "Job stats" in output or {"--unlock", "--help"} & set(options.split()), output
