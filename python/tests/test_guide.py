import doctest
import shutil
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


def test_the_guide_tells_the_truth(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "examples/data", tmp_path / "data"))
    outcome = doctest.testfile(str(CHECKOUT / "docs/python.md"), module_relative=False)
    assert outcome.attempted > 0
    assert outcome.failed == 0
