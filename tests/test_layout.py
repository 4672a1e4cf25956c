"""The shape of the package, read from its imports and its rules."""

import ast
import re
from graphlib import TopologicalSorter

from support.workflow import ROOT

PACKAGE = ROOT / "workflow/scripts/vidcause"
# Each may import those on earlier lines. Those on one line do not import each other.
LAYERS = """
errors paths cores trace
progress settings
files
device plugins store
tables models
media
corpus
changeit whyact
config report
planning jobs runner
api launcher
review
cli
"""
LEVELS = {name: level for level, line in enumerate(LAYERS.split("\n")) for name in line.split()}
LEVELS["prepare"] = LEVELS["corpus"]
MODULES = {
    ".".join(file.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
    if file != PACKAGE / "__init__.py"
}


def imports(file):
    """Inside functions too, and those for type checkers alone."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in (name.removeprefix("vidcause.") for name in names if name.startswith("vidcause.")):
            yield name if name in MODULES else name.rpartition(".")[0]


GRAPH = {name: set(imports(file)) for name, file in MODULES.items()}


def test_imports_point_one_way():
    packages = {(name.split(".")[0], other.split(".")[0]) for name in GRAPH for other in GRAPH[name]}
    assert [(one, other) for one, other in packages if one != other and LEVELS[other] >= LEVELS[one]] == []


def test_no_module_or_folder_is_in_a_cycle():
    folders = {}
    for name, others in GRAPH.items():
        for other in others:
            one, two = (MODULES[module].parent for module in (name, other))
            if one.parent == two.parent and one != two:
                folders.setdefault(one, set()).add(two)
    for graph in (GRAPH, folders):
        assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)


def test_each_rule_has_a_job_of_its_name_that_nothing_imports():
    rules = "\n".join(file.read_text() for file in ROOT.glob("workflow/rules/*.smk"))
    scripted = re.findall(r"(?m)^(?:rule|checkpoint) (\w+):\n(?:    .*\n)*?    script:", rules)
    jobs = [name for name in MODULES if re.search(r"\bjobs\.", name)]
    assert sorted(job.rpartition(".")[2] for job in jobs) == sorted(scripted)
    assert not set(jobs) & set().union(*GRAPH.values())


def test_each_class_name_has_one_meaning():
    names = [name for file in MODULES.values() for name in re.findall(r"(?m)^class ([A-Z]\w+)", file.read_text())]
    assert sorted({name for name in names if names.count(name) > 1}) == []
