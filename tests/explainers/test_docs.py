import re
from pathlib import Path


def test_the_library_page_runs(capsys):
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text()
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), {})
    edit, phrases = capsys.readouterr().out.splitlines()
    assert edit.endswith("film. positive")
    assert "start=11, end=16" in phrases
