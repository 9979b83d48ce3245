import pytest

from tests.reading import SAMPLES, files_in, mlir_log, read, read_data, read_folder

TREE = SAMPLES / "mlir" / "tree"


@pytest.mark.parametrize("path", [TREE, TREE / "builtin_module_net"])
def test_a_tree_is_read_in_the_order_the_passes_ran(path):
    assert read(path).steps == read_data(mlir_log("module-scope")).steps


def test_one_functions_folder_opens_alone():
    steps = read(TREE / "builtin_module_net" / "func_func_scale").steps
    assert [step.name for step in steps] == ["CSE", "Canonicalizer", "ConvertLinalgToLoopsPass"]


def test_numbers_sort_as_numbers():
    dump = "// -----// IR Dump After P{} //----- //\nmodule {{\n}}\n"
    files = {f"builtin_module_m/{number}_p.mlir": dump.format(number) for number in (10, 2, 1)}
    assert [step.name for step in read_folder(files).steps] == ["P1", "P2", "P10"]


def test_an_empty_file_is_warned_of():
    trace = read_folder(files_in(TREE) | {"builtin_module_net/3_crash.mlir": ""})
    assert trace.warnings == ("builtin_module_net/3_crash.mlir has no banner, so it was left out.",)
    assert len(trace.steps) == 9


def test_files_of_a_tree_given_in_a_list_are_one_log():
    paths = sorted((TREE / "builtin_module_net").glob("*.mlir"))
    assert [step.name for step in read(*paths).steps][-2:] == ["LowerAffinePass", "SymbolDCE"]
