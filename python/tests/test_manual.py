import doctest
import re
import subprocess
import sys
from pathlib import Path

import analogos

ROOT = Path(__file__).parents[2]


def test_the_examples_of_the_manual_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", "docs/python.md", 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert tried > 0 and failed == 0


def test_the_examples_of_the_package_run():
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "python/README.md").read_text(), re.S)
    exec(example)
    failed, tried = doctest.testmod(analogos)
    assert tried > 0 and failed == 0


def test_the_agent_resumes_and_learns_the_rule(tmp_path):
    command = [sys.executable, ROOT / "examples/agent.py", tmp_path / "agent.db"]
    runs = [subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(3)]
    assert [run.stdout.split()[0] for run in runs] == ["0", "8", "16"]
    assert all(run.stderr == "" for run in runs)
    by_rule = re.findall(r"Day(\d+): .*\n  by this rule", runs[-1].stdout)
    assert by_rule == re.findall(r"what happened: \(late trip(\d+)", runs[-1].stdout) != []
