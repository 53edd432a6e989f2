"""Puts the program that IRONWILL_WHEEL_PROGRAM names into the wheel. Without that, the wheel is pure Python.

The platform tag is read from the program, since the Python that builds the wheel may be for another.
"""

from __future__ import annotations

import os
import re
import struct
from pathlib import Path
from typing import Any, BinaryIO

from elftools.elf.dynamic import DynamicSection
from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerNeedSection
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_ELF_MACHINES = {"EM_X86_64": "x86_64", "EM_AARCH64": "aarch64"}
_MACH_O_MACHINES = {0x0100_0007: "x86_64", 0x0100_000C: "arm64"}
_WINDOWS_TAGS = {0x8664: "win_amd64", 0xAA64: "win_arm64"}

# What a manylinux wheel may expect of every system, as far as a Rust program uses it.
_SYSTEM_LIBRARY = re.compile(r"(libc|libm|libdl|librt|libpthread|libutil|libgcc_s|ld-linux-[\w-]+)\.so\.\d+")
_OLDEST_GLIBC_MINOR = 17
# Where the oldest macOS stands in each load command that gives it: LC_VERSION_MIN_MACOSX and LC_BUILD_VERSION.
_MACOS_VERSION_OFFSETS = {0x24: 8, 0x32: 12}


class CarryProgram(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not (named := os.environ.get("IRONWILL_WHEEL_PROGRAM")):
            return
        program = Path(named)
        if not (program.is_absolute() and program.is_file()):
            raise ValueError(f"IRONWILL_WHEEL_PROGRAM must be the full path of the built program, not {named}")
        platform = platform_tag(program)
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        build_data["shared_scripts"][named] = "ironwill.exe" if platform.startswith("win") else "ironwill"


def platform_tag(program: Path) -> str:
    """The tag of the systems that can run `program`."""
    readers = {b"\x7fELF": _linux_tag, b"\xcf\xfa\xed\xfe": _macos_tag, b"MZ": _windows_tag}
    with program.open("rb") as file:
        start = file.read(4)
        for magic, read_tag in readers.items():
            if start.startswith(magic) and (tag := read_tag(file)):
                return tag
    raise ValueError(f"{program} is not a program for Linux, macOS or Windows on x86-64 or 64-bit Arm")


def _linux_tag(file: BinaryIO) -> str | None:
    elf = ELFFile(file)
    if not (machine := _ELF_MACHINES.get(elf["e_machine"])):
        return None
    libraries: list[str] = []
    versions: list[str] = []
    for section in elf.iter_sections():
        if isinstance(section, DynamicSection):
            libraries += [tag.needed for tag in section.iter_tags("DT_NEEDED")]  # type: ignore[attr-defined]
        elif isinstance(section, GNUVerNeedSection):
            versions += [need.name for _, needs in section.iter_versions() for need in needs]
    return f"{linux_family(libraries, versions)}_{machine}"


def linux_family(libraries: list[str], versions: list[str]) -> str:
    """manylinux with the newest glibc among `versions`, or plain `linux`, which promises nothing, if more is needed."""
    if "libc.so.6" not in libraries or not all(_SYSTEM_LIBRARY.fullmatch(library) for library in libraries):
        return "linux"
    # This one marks packed relocations, which came with glibc 2.36.
    versions = ["GLIBC_2.36" if version == "GLIBC_ABI_DT_RELR" else version for version in versions]
    minors = [int(version.split(".")[1]) for version in versions if version.startswith("GLIBC_2.")]
    return f"manylinux_2_{max([_OLDEST_GLIBC_MINOR, *minors])}"


def _macos_tag(file: BinaryIO) -> str | None:
    if not (machine := _MACH_O_MACHINES.get(_number_at(file, 4))):
        return None
    at = 32
    for _ in range(_number_at(file, 16)):
        if offset := _MACOS_VERSION_OFFSETS.get(_number_at(file, at)):
            major, minor = divmod(_number_at(file, at + offset) >> 8, 256)
            # From macOS 11 on, installers know only whole versions.
            if major >= 11 and minor > 0:
                major, minor = major + 1, 0
            return f"macosx_{major}_{minor}_{machine}"
        at += _number_at(file, at + 4)
    return None


def _windows_tag(file: BinaryIO) -> str | None:
    header = _number_at(file, 0x3C)
    return _WINDOWS_TAGS.get(_number_at(file, header + 4) & 0xFFFF)


def _number_at(file: BinaryIO, offset: int) -> int:
    file.seek(offset)
    return int(struct.unpack("<I", file.read(4))[0])
