"""Verify the data pack at full effort: every block state, and every box from every side.

python -m scripts.verify_datapacks [RELEASE ...]
"""

import sys

import blockray as br

RELEASES = ("1.14.4", "1.16.5", "1.20.4", "1.21.11", "26.3")
# Each release gets the default pack at full effort, and these at normal effort.
VARIANTS = ({"shapes": "collision", "fluids": "source"}, {"fluids": "any", "players": True})


def main():
    passed = True
    for release in sys.argv[1:] or RELEASES:
        for options in ({}, *VARIANTS):
            result = br.ray_pack(release, **options).verify(effort="normal" if options else "full")
            print(
                f"{release} {options or 'default'}: {result.wrong} wrong of {result.rays:,} rays, "
                f"{result.grazing} grazing, {result.skipped} left out, "
                f"99% within {result.p99_error:.5f}",
                *result.faults,
                sep="\n  ",
                flush=True,
            )
            passed &= result.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
