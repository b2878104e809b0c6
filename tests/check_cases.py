"""Run a folder of worked cases through the installed `fracas calc`, and fail on any difference.

python tests/check_cases.py FOLDER
"""

import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

from fracas.engine.registry import installed_modes

FRACAS = Path(sys.executable).with_name("fracas")


def holds(answer, expected):
    """Whether the answer has all that is expected of it. It may have more keys."""
    if isinstance(expected, dict) and isinstance(answer, dict):
        return all(key in answer and holds(answer[key], expected[key]) for key in expected)
    if isinstance(expected, list) and isinstance(answer, list):
        return len(answer) == len(expected) and all(map(holds, answer, expected))
    return answer == expected


def numbered(text):
    lines = enumerate(text.split("\n"), 1)
    return {number: json.loads(line, parse_float=Decimal) for number, line in lines if line.strip()}


def differences(text):
    run = subprocess.run(
        [FRACAS, "calc", "--json", "-"], input=text, capture_output=True, encoding="utf-8"
    )
    if run.returncode:
        return [run.stderr.strip()]
    pairs = zip(numbered(text).items(), numbered(run.stdout).values(), strict=True)
    return [
        f"line {number}: expected {case['expect']}, "
        f"got { ({key: answer.get(key) for key in case['expect']}) }"
        for (number, case), answer in pairs
        if not holds(answer, case["expect"])
    ]


def main(folder):
    checked = failed = 0
    for file in sorted(Path(folder).glob("*.jsonl")):
        text = file.read_text(encoding="utf-8-sig")
        cases = numbered(text).values()
        if missing := {case["mode"] for case in cases} - set(installed_modes()):
            print(f"{file.name}: passed over, as {', '.join(sorted(missing))} is not installed")
            continue
        found = differences(text)
        print(f"{file.name}: {len(cases)} cases, {len(found)} wrong", *found, sep="\n  ")
        checked += len(cases)
        failed += len(found)
    if not checked:
        sys.exit(f"{folder} holds no case that can be checked")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
