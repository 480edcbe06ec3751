"""pyproject.toml names what the code imports. tests/test_wheel.py installs the lower bounds."""

import runpy
import tomllib
from importlib.metadata import packages_distributions

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course_tools import layout

PROJECT = tomllib.loads((layout.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
NEEDED = [*map(Requirement, PROJECT["dependencies"] + EXTRAS["site"] + EXTRAS["gpt2"])]
# These are part of the interface of Matplotlib, Jinja, Sphinx and Pydantic, which choose
# their versions.
BROUGHT_ALONG = {"nncourse", "cycler", "markupsafe", "docutils", "pydantic-core"}


def test_every_dependency_has_a_lower_bound():
    for each in NEEDED:
        assert {">=", "=="} & {bound.operator for bound in each.specifier}, each


def test_every_library_that_is_imported_is_a_dependency():
    imports = grimp.build_graph(
        "course_lib", "course_tools", include_external_packages=True, cache_dir=None
    )
    declared = {canonicalize_name(each.name) for each in NEEDED} | BROUGHT_ALONG
    providers = {k: v for k, v in packages_distributions().items() if k in imports.modules}
    assert "numpy" in providers
    assert [k for k, v in providers.items() if declared.isdisjoint(map(canonicalize_name, v))] == []


@pytest.mark.parametrize(
    "path", sorted((layout.ROOT / "scripts").glob("benchmark*.py")), ids=lambda p: p.stem
)
def test_a_benchmark_can_still_be_imported(path, monkeypatch):
    monkeypatch.syspath_prepend(path.parent)
    assert runpy.run_path(str(path))["__doc__"]  # An import that has moved raises here.
