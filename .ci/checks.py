"""What the checks on real models share. Each takes the arguments INKHULL SHARED [CHECK...]."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

INKHULL, SHARED = sys.argv[1], Path(sys.argv[2]).resolve()
SCRATCH = tempfile.TemporaryDirectory()

# What was measured, the figures, and whether they are within bounds.
Result = tuple[str, str, bool]


def run(checks: list[Callable[[], Iterator[Result]]]) -> int:
    """Runs the checks that the command line names, or all of them, and returns the exit status."""
    outcomes = []
    for check in checks:
        if check.__name__ in sys.argv[3:] or not sys.argv[3:]:
            for subject, figures, passed in check():
                print(f"{'ok  ' if passed else 'FAIL'} {check.__name__}: {subject}: {figures}", flush=True)
                outcomes.append(bool(passed))
    print(f"{sum(outcomes)} passed, {outcomes.count(False)} failed")
    return 0 if outcomes and all(outcomes) else 1
