"""What import-linter does not check of the layout."""

import ast
import re
from graphlib import TopologicalSorter

import grimp

from ir_trace_widget import registry
from tests.corpus import ROOT

PACKAGE = ROOT / "ir_trace_widget"
MODULES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
_OF_NAMED_TUPLES = {"_replace", "_asdict", "_fields", "_make"}


def test_no_import_circle():
    graph = grimp.build_graph(PACKAGE.name, cache_dir=None)
    # The top module imports the public names only when one is asked for.
    modules = graph.modules - {PACKAGE.name}
    imports = {each: graph.find_modules_directly_imported_by(each) for each in modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100


def own_names(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            yield getattr(node, "attr", None) or getattr(node, "id", None)


def test_no_module_reads_the_private_fields_of_another():
    """Hooks must read those of their compilers."""
    found = [
        f"{path.name}:{node.lineno} {node.attr}"
        for path, tree in MODULES.items()
        if "compilers" not in path.parts
        for own in [{*own_names(tree), *_OF_NAMED_TUPLES}]
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and re.match(r"_[a-z]", node.attr)
        if node.attr not in own and ast.unparse(node.value) not in ("self", "cls", "super()", "os")
    ]
    assert found == []


def test_the_core_and_the_viewer_name_no_compiler_or_language():
    names = {*registry.languages(), *(each.name.lower() for each in registry.compilers())}
    quoted = re.compile(rf'"(?:{"|".join(names - {"plain", "c"})})"', re.IGNORECASE)
    core = [path for path in MODULES if not {"compilers", "languages"} & set(path.parts)]
    files = [*core, *(ROOT / "js/src").rglob("*.ts*")]
    # The default of `example` names a bundled folder.
    texts = {path: re.sub(r"def example\(.*", "", path.read_text("utf-8")) for path in files}
    assert [path.name for path, text in texts.items() if quoted.search(text)] == []
