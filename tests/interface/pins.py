"""kept.txt lists the public names, arguments, flags, JSON fields and CSV columns.

Add a line there for each that is new, and never take one away. An attribute with no underscore that
is not public all the same has a line starting with "private".
"""

from pathlib import Path

KEPT = Path(__file__).with_name("kept.txt").read_text(encoding="utf-8").splitlines()
OVEN = Path(__file__).parents[2] / "examples/oven/assets/example/blockstates/oven.json"


def assert_kept(lines, prefix):
    kept = {line for line in KEPT if line.startswith(prefix)}
    assert sorted(kept - set(lines)) == [], "these were promised, and are gone"
    assert sorted(set(lines) - kept) == [], "add these to kept.txt"
