#!/usr/bin/env python3
"""Type-checks scripts/ with lua-language-server, whose path is the one argument."""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

with tempfile.TemporaryDirectory() as folder:
    report = Path(folder, "check.json")
    run = subprocess.run([sys.argv[1], f"--check={ROOT}", "--checklevel=Warning", "--check_format=json",
                          f"--check_out_path={report}", f"--logpath={folder}", f"--metapath={folder}"],
                         capture_output=True, text=True)
    found = json.loads(report.read_text()) if report.exists() else {}

for uri, problems in sorted((found or {}).items()):
    for problem in problems:
        line, message = problem["range"]["start"]["line"] + 1, problem["message"].splitlines()[0]
        print(f"{uri.split(str(ROOT))[-1].lstrip('/.')}:{line}: {message} [{problem['code']}]")
if run.returncode and not found:
    print(run.stdout, run.stderr)
sys.exit(1 if found or run.returncode else 0)
