"""Names that cannot be given to a file or folder on every system."""

# On Windows these are devices, whatever their suffix.
RESERVED_NAMES = frozenset(
    ["con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))]
)


def is_reserved(name: str) -> bool:
    return name.partition(".")[0].lower() in RESERVED_NAMES
