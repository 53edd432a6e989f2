"""Whatever fails, the error is prompt and clear, and no process is left behind."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import distributed
import pytest

from ironwill import Client, Disconnected, IronwillError, Server, _cluster, lab
from ironwill.env import parallel_env

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in for the program is a shell script")

GAMES = ["random:meeting", "--set", "a:kinds.attacker.health=95", "--games", "32", "--seconds", "1"]
STALL = "exec sleep 600"
PATIENCE_SECONDS = 60


class Program:
    """Stands in for `ironwill` on the PATH. It notes each process, and runs the real one unless told otherwise."""

    def __init__(self, folder):
        self.folder, self._real = folder, shutil.which("ironwill")
        self.does()

    def does(self, **scripts):
        cases = "".join(f"{command}) {script};;\n" for command, script in scripts.items())
        note = f'cd "{self.folder}"; echo $$ >> "$1.pids"'
        (self.folder / "ironwill").write_text(f'#!/bin/sh\n{note}\ncase $1 in\n{cases}esac\nexec "{self._real}" "$@"\n')
        (self.folder / "ironwill").chmod(0o755)

    def pids(self, command="*"):
        return [int(pid) for file in self.folder.glob(f"{command}.pids") for pid in file.read_text().split()]

    def running(self):
        return [pid for pid in self.pids() if is_running(pid)]

    def once_a_batch_runs(self, act):
        threading.Thread(target=lambda: (wait_until(lambda: self.pids("batch")), act()), daemon=True).start()


def is_running(pid):
    try:
        os.kill(pid, 0)
        # An orphan that has ended stays a zombie where the first process does not collect it.
        return not Path("/proc/self").exists() or ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (ProcessLookupError, FileNotFoundError):
        return False


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE_SECONDS / 2
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(autouse=True)
def _no_hang():
    before = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("it hangs"))
    signal.alarm(PATIENCE_SECONDS)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGALRM, before)


@pytest.fixture
def program(tmp_path, monkeypatch):
    program = Program(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    yield program
    try:
        wait_until(lambda: not program.running())
    finally:
        for pid in program.running():
            os.kill(pid, signal.SIGKILL)


def processes(method="fork", **options):
    return ProcessPoolExecutor(2, multiprocessing.get_context(method), **options)


@pytest.fixture(params=["threads", "fork", "spawn"])
def pool(request, program):
    with ThreadPoolExecutor(2) if request.param == "threads" else processes(request.param) as pool:
        yield pool


@pytest.fixture
def dask(program):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1}
    with distributed.LocalCluster(threads_per_worker=2, **options) as cluster, distributed.Client(cluster) as client:
        yield client


class Scripted(Executor):
    def __init__(self, settle):
        self._settle = settle

    def submit(self, *_):
        future = Future()
        self._settle(future)
        return future


def test_a_pool_can_be_used_again_after_a_failure(program, pool):
    program.does(batch="echo out of memory >&2; exit 1")
    with pytest.raises(IronwillError, match="batch failed: out of memory"):
        lab.compare(*GAMES, cluster=pool)
    assert program.running() == []
    program.does()
    assert lab.compare(*GAMES, cluster=pool) == lab.compare(*GAMES)


def test_one_failure_ends_the_batches_that_began_before_it(program, pool):
    program.does(batch=f"mkdir first 2>/dev/null && {STALL}; exit 3")
    with pytest.raises(IronwillError, match="status 3"):
        lab.compare(*GAMES, cluster=pool)
    assert program.running() == []


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("kill -9 $$", "ended by signal 9"),
        ("exit 0", "with one line"),
        ("printf []; exit 0", "with one line"),
        ("echo []; echo []; exit 0", "with one line"),
        ("echo nonsense; exit 0", "an answer cannot be read"),
    ],
)
def test_a_batch_without_a_proper_answer_is_an_error(program, script, message):
    program.does(batch=script)
    with processes() as pool, pytest.raises(IronwillError, match=message):
        lab.compare(*GAMES, cluster=pool)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_that_is_killed_takes_its_batch_with_it(program, method):
    program.does(batch=f"mkdir first 2>/dev/null && sleep 1 && kill -9 $PPID; {STALL}")
    with processes(method) as pool, pytest.raises(IronwillError, match="BrokenProcessPool"):
        lab.compare(*GAMES, cluster=pool)


def test_a_worker_that_cannot_start_is_an_error(program):
    with (
        processes(initializer=os._exit, initargs=(1,)) as pool,
        pytest.raises(IronwillError, match="BrokenProcessPool"),
    ):
        lab.compare(*GAMES, cluster=pool)


def test_a_worker_without_the_program_says_so(program):
    with processes(initializer=os.environ.update, initargs=({"PATH": "/nowhere"},)) as pool:  # noqa: SIM117
        with pytest.raises(IronwillError, match="not on the PATH"):
            lab.compare(*GAMES, cluster=pool)


def test_a_call_that_cannot_be_pickled_is_an_error(program, monkeypatch):
    monkeypatch.setattr(_cluster, "_play", lambda *_: b"")
    with processes() as pool, pytest.raises(IronwillError, match=r"(?i)pickle|local object"):
        lab.compare(*GAMES, cluster=pool)


def test_an_executor_that_is_shut_down_is_an_error(program):
    pool = ThreadPoolExecutor(1)
    pool.shutdown()
    with pytest.raises(IronwillError, match="after shutdown"):
        lab.compare(*GAMES, cluster=pool)


@pytest.mark.parametrize(
    ("settle", "message"),
    [
        (Future.cancel, "cancelled a batch"),
        (lambda future: future.set_exception(SystemExit(0)), "SystemExit"),
        (lambda future: future.set_result(None), "with one line"),
    ],
)
def test_an_executor_that_gives_no_answer_is_an_error(program, settle, message):
    with pytest.raises(IronwillError, match=message):
        lab.compare(*GAMES, cluster=Scripted(settle))


def test_what_is_no_cluster_is_refused_before_anything_starts(program):
    with pytest.raises(TypeError, match="not int"):
        lab.compare(*GAMES, cluster=4)
    assert program.pids() == []


def test_a_lab_that_dies_ends_its_batches(program, pool):
    program.does(batch=STALL)
    program.once_a_batch_runs(lambda: os.kill(program.pids("compare")[0], signal.SIGKILL))
    with pytest.raises(IronwillError, match="compare failed: it was ended by signal 9"):
        lab.compare(*GAMES, cluster=pool)
    assert program.running() == []


def test_a_lab_that_prints_no_json_is_ended(program):
    program.does(compare=f"echo hello; trap '' TERM; {STALL}")
    with pytest.raises(IronwillError, match="hello"):
        lab.compare(*GAMES)
    assert program.running() == []


def test_a_program_that_cannot_be_run_is_named(program):
    (program.folder / "ironwill").write_bytes(b"\0")
    with pytest.raises(IronwillError, match="cannot be started"):
        lab.compare(*GAMES)


def test_an_interrupt_ends_everything_and_leaves_no_draft(program, tmp_path):
    (tmp_path / "out").mkdir()
    program.does(batch=STALL)
    program.once_a_batch_runs(lambda: os.kill(os.getpid(), signal.SIGINT))
    with processes() as pool, pytest.raises(KeyboardInterrupt):
        lab.compare(*GAMES, "--report", tmp_path / "out" / "page.html", cluster=pool)
    assert (program.running(), list((tmp_path / "out").iterdir())) == ([], [])


def test_a_caller_that_is_killed_takes_its_lab_and_server_with_it(program):
    script = "from ironwill import Server, lab; s = Server('fords'); lab.compare('random:fight', '--games', '100000')"
    with subprocess.Popen([sys.executable, "-c", script]) as caller:
        try:
            wait_until(lambda: len(program.running()) == 2)
            time.sleep(0.5)
        finally:
            caller.kill()


def test_a_failure_on_dask_ends_the_other_batches(program, dask):
    program.does(batch=f"mkdir first 2>/dev/null && {STALL}; exit 3")
    with pytest.raises(IronwillError, match="status 3"):
        lab.compare(*GAMES, cluster=dask)


def test_a_dask_cluster_that_loses_all_its_workers_is_an_error(program, dask, monkeypatch):
    monkeypatch.setattr(_cluster, "_SECONDS_WITHOUT_WORKERS", 1)
    program.does(batch=STALL)
    program.once_a_batch_runs(lambda: dask.cluster.scale(0))
    with pytest.raises(IronwillError, match="lost all its workers"):
        lab.compare(*GAMES, cluster=dask)


def test_a_dask_client_that_is_closed_is_an_error(program, dask):
    program.does(batch=STALL)
    program.once_a_batch_runs(dask.close)
    with pytest.raises(IronwillError, match=r"cluster|closed"):
        lab.compare(*GAMES, cluster=dask)


def test_the_programs_warnings_are_passed_on(program, capsys):
    lab.compare("random:meeting", "--games", "2", "--seconds", "1")
    assert "warning: A and B are the same rules" in capsys.readouterr().err
    program.does(serve="echo warning: no such smoke >&2")
    Server("fords").close()
    assert "warning: no such smoke" in capsys.readouterr().err


def test_a_server_that_never_listens_is_ended(program):
    program.does(serve=STALL)
    with pytest.raises(IronwillError, match=r"did not start within 0\.2 s"):
        Server("fords", timeout=0.2)


def test_a_recording_that_cannot_be_written_is_an_error(tmp_path):
    (tmp_path / "out").mkdir()
    server = Server("fords", flags=["--record", str(tmp_path / "out" / "game.replay")])
    shutil.rmtree(tmp_path / "out")
    with pytest.raises(IronwillError, match=r"game\.replay"):
        server.close()
    server.close()


def test_an_environment_says_how_its_server_died(program):
    with closing(parallel_env()) as arena:
        arena.reset()
        os.kill(program.pids("serve")[0], signal.SIGKILL)
        with pytest.raises(Disconnected, match="signal 9"):
            arena.step({})


def test_a_client_leaves_though_a_forked_worker_holds_its_socket():
    with Server("fords", lockstep=True, timeout=10) as server, processes() as pool:
        with Client(server.address) as client:
            client.claim("blue")
            client.step(3)
            pool.submit(int).result()
        assert server.report()["ticks"] == 3
