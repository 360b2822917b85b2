import json

import pytest

from ketting_client.marking.source import Program
from tests.support.entries import as_files


def program(files):
    return Program(as_files(files), ["sorteer"])


def run(source, file="a.py"):
    """Run what is kept of a file, and give its names and its syntax errors."""
    found, names = program({file: source}), {"__name__": "a"}
    for statement in found.statements[file]:
        exec(statement.code, names)
    return names, found.errors


def test_a_syntax_error_takes_its_own_function_and_moves_no_line():
    names, errors = run('''
        TEKST = """
        een
        twee"""
        def leeg():
        @staticmethod
        def sorteer():
            return [
        1,
        ]
        def open_haakje():
            return (1
        if TEKST:
            ja = True
        else:
            ja = False
        class Puzzel:
            def kapot(self)
                pass

            def heel(self):
                return 2
        ''')
    assert (names["TEKST"], names["sorteer"](), names["ja"]) == ("\neen\ntwee", [1], True)
    assert names["Puzzel"]().heel() == 2
    assert names["Puzzel"].heel.__code__.co_firstlineno == 21
    assert errors == [
        "a.py, line 5: SyntaxError: expected an indented block after function definition",
        "a.py, line 12: SyntaxError: '(' was never closed",
        "a.py, line 18: SyntaxError: expected ':'",
    ]


@pytest.mark.parametrize("slip", ["   ", "     ", "\t"])
def test_a_method_that_is_indented_wrongly_costs_no_other(slip):
    methods = (("    ", "boven"), (slip, "scheef"), ("    ", "onder"))
    body = "".join(f"{indent}def {name}(self):\n        return 1\n" for indent, name in methods)
    names, errors = run(f"class sorteer:\n{body}")
    made = names["sorteer"]()
    assert (made.boven(), made.onder(), [each[:12] for each in errors]) == (1, 1, ["a.py, line 4"])
    with pytest.raises(SyntaxError):
        made.scheef()


def test_a_function_that_is_indented_wrongly_costs_no_other():
    above = "def boven():\n    def binnen():\n        return 1\n    return binnen()\n"
    names, errors = run(f"{above} def sorteer():\n    return 2\n")
    assert (names["boven"](), errors) == (1, ["a.py, line 5: SyntaxError: unexpected indent"])


def test_any_number_of_pasted_examples_may_come_first():
    names, errors = run(">>> sorteer()\n" * 100 + "def sorteer():\n    return 1")
    assert (names["sorteer"](), len(errors)) == (1, 100)


def test_a_notebook_counts_for_its_code():
    cells = [("markdown", "x = 1"), ("code", "def sorteer():\n    return 1"), ("code", "!ls")]
    notebook = {"cells": [{"cell_type": kind, "source": [text]} for kind, text in cells]}
    names, _ = run(json.dumps(notebook), "a.ipynb")
    assert (names["sorteer"](), "x" in names) == (1, False)


def test_a_cell_may_be_indented_as_a_whole():
    cell = {"cell_type": "code", "source": [" def sorteer():\n", "     return 1"]}
    names, errors = run(json.dumps({"cells": [cell]}), "a.ipynb")
    assert (errors, names["sorteer"]()) == ([], 1)


def test_a_part_is_looked_for_where_it_is_defined_and_not_in_a_test():
    defines = "def sorteer(): pass\n"
    others = {"main.py": "from een import sorteer", "test_een.py": f"{defines}def test_a(): pass"}
    found = program({"een.py": defines, "oud/een.py": defines, "uitleg.txt": defines, **others})
    assert found.homes_of("sorteer") == ["een.py", "oud/een.py"]
