"""Records every move of a match, and has it compared."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..bots import Side, add_bots, check_attendance, load_map, run_patiently
from ..figures import Json
from ..gamedata import Map
from ..server import Plan, Setup, running
from . import compare, track
from .track import Track


def play(
    setup: Setup, side: Side, minutes: float, level: Map, seed: int
) -> list[tuple[str, Track]]:
    """A track for each bot, under the map's name."""
    plan = Plan(f"human-{level.name}-seed{seed}", level, seed, ("watcher", side.plugin), True)
    seconds = max(1, round(minutes * 60))
    with running(setup, plan) as server:
        load_map(server)
        add_bots(server, [side])
        server.type("watch moves", "watch start")
        start = server.seconds
        run_patiently(server, seconds)
        server.quit()
        check_attendance(server, [side], start, start + seconds)
        whole_lines = (server.folder / "moves.log").read_text().split("\n")[:-1]
    rows = np.loadtxt(whole_lines, ndmin=2)
    rows[:, 1] /= 1000
    slots = np.unique(rows[:, 0])
    return [(level.name, track.resample(rows[rows[:, 0] == slot, 1:])) for slot in slots]


def summarise(
    matches: Sequence[list[tuple[str, Track]]],
    folder: Path,
    more_people: Sequence[Path],
    plots: Path | None,
) -> Json:
    people = compare.read_people("people", [folder / "quakeworld", *more_people])
    goldsrc = compare.read_people("goldsrc", [folder / "goldsrc"])
    bots = compare.group("bots", (pair for match in matches for pair in match))
    if plots:
        from .plots import draw  # only this needs matplotlib

        draw(plots, people, goldsrc, bots)
    return compare.summarise(people, goldsrc, bots)
