"""The README's examples, and the benchmark."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CLIENT_EXAMPLE, ENV_EXAMPLE = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)


def output_of(*arguments):
    return subprocess.run([sys.executable, *arguments], stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_client_example_runs_without_the_extras():
    blocked = "import sys; sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)\n"
    assert output_of("-c", blocked + CLIENT_EXAMPLE) == "north_watch arrived at (30.0, 15.0)\n"


def test_the_environment_example_runs():
    assert "blue: " in output_of("-c", ENV_EXAMPLE)


def test_the_benchmark_reports_a_ratio():
    assert re.search(r"^ratio +\d+\.\d\d ", output_of(ROOT / "bench.py", "--rounds", "1"), re.MULTILINE)
