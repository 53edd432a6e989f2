"""The lab gives the same answer on a cluster of two local workers as by itself."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

from ironwill import IronwillError, lab

DUEL = """(
    map: Rows(["........"]), teams: [(name: "blue"), (name: "red")], win: [Eliminate("red")], lose: [Eliminate("blue")],
    units: [
        (kind: "patroller", team: "blue", at: (1, 0), facing: East),
        (kind: "patroller", team: "red", at: (6, 0), facing: West),
    ],
)"""


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture
def duel(tmp_path):
    path = tmp_path / "duel.ron"
    path.write_text(DUEL)
    return path


def test_a_comparison_is_the_same_and_both_workers_play(cluster, duel):
    arguments = [duel, "random:meeting", "--set", "a:kinds.patroller.health=95", "--games", "64"]
    assert lab.compare(*arguments, cluster=cluster) == lab.compare(*arguments)
    tasks = cluster.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks) == 2
    assert all(count > 0 for count in tasks.values())


def test_an_ablation_and_a_search_are_the_same(cluster, duel, tmp_path):
    arguments = [duel, "--only", "goals.attack", "--games", "8", "--no-cliffs", "--seconds", "20"]
    assert lab.ablate(*arguments, cluster=cluster) == lab.ablate(*arguments)
    arguments = [duel, "--vary", "kinds.patroller.health=40..120", "--games", "200", "--check-games", "20", "--out"]
    here = lab.tune(*arguments, tmp_path / "here.ron")
    there = lab.tune(*arguments, tmp_path / "there.ron", cluster=cluster)
    assert (there["numbers"], there["after"]) == (here["numbers"], here["after"])


def test_a_mistake_is_raised_with_its_fix(duel):
    with ThreadPoolExecutor(1) as executor, pytest.raises(IronwillError, match='did you mean "attack"'):
        lab.compare(duel, "--set", "a:goals.atack.weight=1", cluster=executor)
