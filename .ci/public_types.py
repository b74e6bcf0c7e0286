"""Check that mypy sees a real type for each public name, in a user's script outside the checkout."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import coupsur

EXPRESSIONS = [
    *(f"coupsur.{name}" for name in coupsur.__all__),
    'coupsur.game("nim").start.play("a1")',
    'coupsur.solve("nim").winner',
    'coupsur.pack("6x10").count()',
]

with tempfile.TemporaryDirectory() as folder:
    lines = ["import coupsur", *(f"reveal_type({expression})" for expression in EXPRESSIONS)]
    Path(folder, "script.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--strict", "script.py"]
    checked = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
if checked.returncode:
    sys.exit(checked.stdout + checked.stderr)

types = re.findall(r'Revealed type is "(.*)"', checked.stdout)
# A decorator that loses its function's signature leaves the second form.
VAGUE = ("Any", "def (*Any, **Any) -> Any")
if vague := [expression for expression, seen in zip(EXPRESSIONS, types, strict=True) if seen in VAGUE]:
    sys.exit(f"mypy sees no type for {', '.join(vague)}")
