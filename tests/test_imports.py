from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_through_others_even_lazily():
    graph = grimp.build_graph("youju", "agent", "tools", "knowledge", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
