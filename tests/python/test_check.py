import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import certeq
import numpy as np
import pytest

CHICKEN = [[[0, 7], [2, 6]], [[0, 2], [7, 6]]]
THIRD = Fraction(1, 3)


def test_it_reports_what_the_command_does(shell):
    result = certeq.check(Path("cases/appendix-c2.yaml"), agent="1")
    assert not result and result.verdict == "profitable_deviation"
    assert result.agents[0].gap == Fraction(2, 5)
    assert result.agents[0].lambda_ in [(0, 1), (1, 0)]
    assert "gap=2/5" in repr(result.agents[0])
    assert f"{result}\n" == shell("certeq check cases/appendix-c2.yaml --agent 1", 1)
    assert result.json == shell("certeq check cases/appendix-c2.yaml --agent 1 --json", 1)
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize("eps", [0.4, "2/5", Fraction(2, 5), Decimal("0.4"), np.float32(0.4)])
def test_eps_is_exact(eps):
    assert certeq.check("cases/appendix-c2.yaml", agent="1", eps=eps).eps == Fraction(2, 5)


@pytest.mark.parametrize(
    "policy",
    [
        [[0, THIRD], [THIRD, THIRD]],
        [["0", "1/3"], [THIRD, "2/6"]],
        np.array([[0, 1], [1, 1]], np.float32) / 3,
        (np.array([[1, 9, 1], [1, 9, 0]]) / 3)[::-1, ::-2],
        {"joint": [[0, THIRD], ["1/3", THIRD]]},
    ],
)
def test_kinds_of_policy(policy):
    result = certeq.check(rewards=CHICKEN, policy=policy)
    assert result and result.agents[1].values == (5,)


def test_a_policy_replaces_that_of_a_file():
    Path("p.yaml").write_text("policy: {joint: [[1, 0], [0, 0]]}")
    for policy in {"product": [[1, 0], [1, 0]]}, {"policy": "p.yaml"}:
        assert certeq.check("cases/chicken.yaml", **policy).agents[0].gap == 2


@pytest.mark.parametrize("other", [0.2, Fraction(1, 5), "1/5"])
@pytest.mark.parametrize(
    "table", [np.full((1, 1), 0.1, np.float32), [np.float32([0.1])], [[np.float16(0.1)]]]
)
def test_floats_in_lists_keep_their_own_dtypes(table, other):
    agents = certeq.check(rewards=[table, [[other]]], policy=1).agents
    assert [agent.best for agent in agents] == [Fraction(1, 10), Fraction(1, 5)]


def test_agents_may_name_different_numbers_of_constraints():
    result = certeq.check(
        rewards=CHICKEN,
        policy=[[False, np.True_], ["0", 0]],
        constraint_rewards=np.ones((2, 1)),
        at_most=[[1], [Decimal("nan")]],
        constraint_names=[["power"], []],
    )
    assert [agent.constraints for agent in result.agents] == [("power",), ()]


def test_long_numbers_cross_both_ways():
    assert certeq.check(rewards=[[2**53 + 1, 0.5]], policy=[1, 0]).agents[0].best == 2**53 + 1
    long = Fraction(3**20000, 7**9000)
    result = certeq.check(rewards=[[long, 0]], policy=[0, 1], eps=long)
    assert result and result.agents[0].gap == long and len(repr(result.agents[0])) < 500


def test_enclosures_and_named_modifications():
    agent = certeq.check("cases/appendix-c2.yaml", enclose=True, deviation="d.json").agents[0]
    assert agent.gap_range[0] <= Fraction(2, 5) <= agent.gap_range[1]
    certeq.check("cases/appendix-c2.yaml", deviation="d.yaml", engine="glpk")
    agent = certeq.check("cases/appendix-c2.yaml", "d.yaml").agents[0]
    assert agent.modifications[0].gain == Fraction(2, 5)


def test_certificates_verify_alone(shell):
    certeq.check(rewards=CHICKEN, policy=[[0, 1], [0, 0]], cert="arrays.json")
    game = {"game": {"agents": [{"actions": 2, "reward": [1, 0]}]}}
    certeq.check(game, policy={"joint": [0, 1]}, cert="dict.json")
    shell("certeq-verify arrays.json")
    shell("certeq-verify dict.json", 1)


def test_assert_equilibrium():
    certeq.assert_equilibrium("cases/chicken.yaml")
    with pytest.raises(AssertionError, match="told to play dare, agent 1 plays yield"):
        certeq.assert_equilibrium("cases/chicken.yaml", policy=[[1, 0], [0, 0]])


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"policy": [[1, 0], [0]]}, "policy: it is not a rectangular array"),
        ({"policy": [[1, None], [0, 0]]}, r"policy\[0, 1\]: it is NaN"),
        ({"policy": [["a", 1], [0, 0]]}, '"a" is not a number'),
        ({"policy": [[1j, 0], [0, 0]]}, "its dtype is"),
        ({"policy": "missing.yaml"}, "cannot open it"),
        ({"policy": None}, "policy"),
        ({"policy": np.ma.masked_equal([[1, 0], [0, 0]], 0)}, "masked entries"),
        ({"product": []}, "an item for each agent"),
        ({"deviation": "d.lp"}, "only convert writes"),
        ({"eps": -1}, "eps: -1 is negative"),
        ({"eps": float("nan")}, "eps: .* is not a number"),
        ({"snap": 2}, "below 1"),
        ({"agent": "3"}, "unknown agent"),
        ({"agent": "1\0x"}, "zero byte"),
        ({"engine": "x"}, "engine: choose"),
        ({"jobs": 0}, "jobs"),
        ({"timeout": -1}, "timeout"),
        ({"cert": "a", "deviation": "a"}, "already uses"),
    ],
)
def test_bad_input_raises(arguments, message):
    with pytest.raises(certeq.InputError, match=message):
        certeq.check(**{"rewards": CHICKEN, "policy": 0.25, **arguments})


@pytest.mark.parametrize("wrong, right", [("transition", "transitions"), ("epsilon", "eps")])
def test_an_unknown_keyword_raises(wrong, right):
    with pytest.raises(TypeError, match=f"'{wrong}'; did you mean '{right}'"):
        certeq.check("cases/chicken.yaml", **{wrong: 1})


def test_a_bad_path_raises_before_the_work_and_leaves_nothing():
    with pytest.raises(FileNotFoundError, match="nowhere/d.json"):
        certeq.check(**long_game(), timeout=5, cert="c.json", deviation="nowhere/d.json")
    assert sorted(os.listdir()) == ["cases", "source"]


def test_limits_raise():
    with pytest.raises(certeq.LimitError, match="past the limit"):
        certeq.check(rewards=np.broadcast_to(0.0, (2, 10**6, 10**6)))
    with pytest.raises(certeq.LimitError, match="past the limit"):
        certeq.check(rewards=CHICKEN, policy=0.25, horizon=10**30)
    with pytest.raises(certeq.LimitError, match="the time ran out"):
        certeq.check(**long_game(), timeout=0.01, cert="c.json")
    assert not Path("c.json").exists()


def long_game():
    """Its exact values take many minutes."""
    random = np.random.default_rng(0)
    return {
        "horizon": 20000,
        "initial": np.eye(30)[0],
        "transitions": random.dirichlet(np.ones(30), (30, 2, 2)),
        "rewards": random.random((2, 30, 2, 2)),
        "policy": 0.25,
    }


def test_ctrl_c_stops_the_work():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts ignoring it
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        certeq.check(**long_game(), timeout=120)
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        thread.join(30)
        assert not thread.is_alive()
    assert certeq.check("cases/chicken.yaml")


def test_running_out_of_memory_raises():
    program = """if True:
        import resource, certeq
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        agents = [{"actions": 100, "reward": 0}] * 2
        try:
            certeq.check({"game": {"states": 15000, "initial": {"0": 1}, "agents": agents}})
        except MemoryError:
            print(certeq.check("cases/chicken.yaml").verdict)
    """
    assert subprocess.check_output([sys.executable, "-c", program], timeout=60) == b"equilibrium\n"


def test_more_jobs_than_memory_allows(shell):
    shell("certeq generate garnet --states 300 --horizon 10 -o g.json")
    program = """if True:
        import os, resource, certeq
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        print(certeq.check("g.json", jobs=1000) == certeq.check("g.json", jobs=1))
    """
    assert subprocess.check_output([sys.executable, "-c", program], timeout=60) == b"True\n"


def test_threads_may_call_at_once():
    def gap(k):
        return certeq.check(rewards=[[0, k]], policy=[1, 0]).agents[0].gap

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(gap, range(100))) == list(range(100))
