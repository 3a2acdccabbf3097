"""The programs in `examples/` run, and do what they set out to show."""

import runpy
import sys

import pytest
from servers import ROOT


@pytest.fixture
def run(monkeypatch, capsys):
    def lines(name):
        monkeypatch.setattr(sys, "argv", [name])
        runpy.run_path(str(ROOT / "examples" / name))
        return capsys.readouterr().out.splitlines()

    return lines


def test_the_travel_agent_asks_on_the_first_trip_only(run):
    said = [line for line in run("travel_agent.py") if line.startswith("agent:")]
    assert "seafront" in said[0]
    assert said[1:] == ["agent: Booked Villa Mar."] * 2


def test_the_subgraph(run):
    asked, *served = run("subgraph.py")
    assert asked.startswith("Monday: Which")
    assert served == [f"{day}: One iced tea, coming up." for day in ("Monday", "Tuesday")]


def test_the_shop(run):
    lines = run("shop.py")
    bought = lines[lines.index("Bought") + 1].split(" with ")[1].split(",")[0]
    assert all(bought in line for line in lines[-3:])
    assert "leather" not in "".join(lines)
    assert max(int(line.split("$")[1]) for line in lines if "$" in line) <= 100


def test_the_mail_assistant_needs_one_edit(run):
    lines = run("mail_assistant.py")
    assert sum(line.startswith("Ana edits it") for line in lines) == 1
    assert {"Hi Kofi,", "[x] Use no exclamation marks."} <= set(lines)
