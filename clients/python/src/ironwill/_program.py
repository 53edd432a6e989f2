"""Finding the program `ironwill`."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from ._exceptions import IronwillError

_PACKAGES = Path(__file__).parent.parent


def find_program() -> str:
    """The one on the PATH, which a shell would run too, or else the one that was installed with this package."""
    if program := shutil.which("ironwill"):
        return program
    for path in _places_of_carried_program():
        if path.is_file():
            return str(path.resolve())
    raise IronwillError(
        "the program ironwill is not on the PATH, and this package was installed without it; "
        "install a wheel for your platform, which carries it, "
        "or run `cargo install --locked --path .` in a checkout of Ironwill"
    )


def _places_of_carried_program() -> Iterator[Path]:
    names = ("ironwill", "ironwill.exe")
    # The installer's record is right for a virtual environment, for --user and for --prefix alike.
    for distribution in metadata.distributions(name="ironwill", path=[str(_PACKAGES)]):
        yield from (Path(file.locate()) for file in distribution.files or () if file.name in names)
    # `pip install --target` moves the program after it has written that record.
    yield from (_PACKAGES / "bin" / name for name in names)
