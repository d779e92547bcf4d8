import re
from graphlib import TopologicalSorter

import grimp

from tests.harness import ROOT

PACKAGES = ("youju", "agent", "tools", "knowledge")
IMPORT = re.compile(r"^\s*(?:from|import) (\w+)", re.MULTILINE)


def test_no_module_imports_itself_through_others_even_lazily():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def imported_by(*folders):
    files = (file for folder in folders for file in (ROOT / folder).rglob("*.py"))
    return {name for file in files for name in IMPORT.findall(file.read_text("utf-8"))}


def test_benchmarks_and_fitting_import_no_test():
    assert "tests" not in imported_by("benchmarks", "fitting", "stand_ins")


def test_the_product_imports_nothing_that_its_wheel_lacks():
    assert imported_by(*PACKAGES).isdisjoint({"benchmarks", "fitting", "stand_ins", "tests"})
