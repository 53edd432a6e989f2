"""The wheel that carries the program, installed as a bot's author would."""

import os
import runpy
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCRIPT = ROOT.parent.parent / "scripts" / "wheel.sh"
HOOK = runpy.run_path(str(ROOT / "hatch_build.py"))

GAME = """
from ironwill import Client, Server

with Server("harvest_defend", lockstep=True) as server:
    with Client(server.address) as client:
        client.claim("blue", "north_watch")
        client.act("run", at=(30, 15))
        print([event.at for event in client.step(300).events if event.event == "arrived"])
    server.report()
"""


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout.strip()


def install(python, *arguments):
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-index", *arguments)


def fresh_python(folder):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds several copies of the program, so it is not left for pytest to keep."""
    folder = tmp_path_factory.mktemp("wheel")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def wheel(folder):
    if os.name != "posix" or not SCRIPT.exists():
        pytest.skip("a wheel is built by a shell script of the checkout")
    return Path(run(SCRIPT, folder, shutil.which("ironwill"), env={**os.environ, "PYTHON": sys.executable}))


@pytest.fixture(scope="module")
def python(wheel, folder):
    python = fresh_python(folder / "venv")
    install(python, wheel)
    return python


def test_the_wheel_is_for_one_platform_and_any_python(wheel):
    assert "-py3-none-" in wheel.name
    assert not wheel.name.endswith("-any.whl")


def test_a_game_is_played_with_nothing_on_the_path(python, tmp_path):
    assert run(python, "-c", GAME, cwd=tmp_path, env={"PATH": str(tmp_path)}) == "[(30.0, 15.0)]"


def test_the_program_is_on_the_path_of_the_environment(python):
    assert run("ironwill", "--version", env={"PATH": str(python.parent)}) == run("ironwill", "--version")


def test_a_program_on_the_path_comes_before_the_carried_one(python, tmp_path):
    (tmp_path / "ironwill").write_text("#!/bin/sh\necho my own build >&2; exit 1\n")
    (tmp_path / "ironwill").chmod(0o755)
    ended = subprocess.run([python, "-c", GAME], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert "did not start: my own build" in ended.stderr


def test_the_program_is_found_in_a_target_folder(wheel, folder, tmp_path):
    python = fresh_python(tmp_path / "venv")
    install(python, "--target", folder / "target", wheel)
    environment = {"PATH": str(tmp_path), "PYTHONPATH": str(folder / "target")}
    assert run(python, "-c", GAME, cwd=tmp_path, env=environment) == "[(30.0, 15.0)]"


@pytest.mark.parametrize(
    ("libraries", "versions", "family"),
    [
        (["libc.so.6", "libgcc_s.so.1"], ["GLIBC_2.2.5", "GLIBC_2.35", "GLIBC_2.9", "GCC_4.2.0"], "manylinux_2_35"),
        (["libc.so.6"], ["GLIBC_2.34", "GLIBC_ABI_DT_RELR"], "manylinux_2_36"),
        (["libc.so.6", "libasound.so.2"], ["GLIBC_2.35"], "linux"),
        (["libc.musl-x86_64.so.1"], [], "linux"),
    ],
)
def test_a_linux_tag_promises_only_what_the_program_allows(libraries, versions, family):
    assert HOOK["linux_family"](libraries, versions) == family


def mach_o(machine, *command):
    """A header with two load commands, of which the first says nothing of versions."""
    numbers = [0xFEED_FACF, machine, 0, 2, 2, 0, 0, 0, 0x1B, 8, *command]
    return struct.pack(f"<{len(numbers)}I", *numbers)


@pytest.mark.parametrize(
    ("header", "tag"),
    [
        (mach_o(0x0100_000C, 0x32, 24, 1, 0x0B_0000), "macosx_11_0_arm64"),
        (mach_o(0x0100_000C, 0x32, 24, 1, 0x0D_0300), "macosx_14_0_arm64"),
        (mach_o(0x0100_0007, 0x24, 16, 0x0A_0C00), "macosx_10_12_x86_64"),
        (b"MZ".ljust(0x3C, b"\0") + struct.pack("<I4sHH", 0x40, b"PE", 0x8664, 5), "win_amd64"),
    ],
    ids=["arm", "between-versions", "intel", "windows"],
)
def test_the_tag_is_read_from_the_program(header, tag, tmp_path):
    (tmp_path / "program").write_bytes(header)
    assert HOOK["platform_tag"](tmp_path / "program") == tag


def test_a_script_is_not_taken_for_the_program(tmp_path):
    (tmp_path / "program").write_text("#!/bin/sh\n")
    with pytest.raises(ValueError, match="is not a program for"):
        HOOK["platform_tag"](tmp_path / "program")
