"""Plays Half-Life deathmatch on a real engine and measures bots from outside. See README.md."""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from . import cost, kill, match, soak, tables, tour
from .bots import Side
from .figures import Json
from .gamedata import Map, read_map
from .lab import GAMES, Lab, SetupError, require_i386
from .server import MAX_PLAYERS, MAX_SEED, ServerFailure, Setup

RACC_SKILLS = ("novice", "easy", "normal", "hard", "expert")
JK_SKILLS = ("1", "2", "3", "4", "5")  # 1 is its best
CONDITIONS = ("command", "engine", "game", "gamemode", "mode", "fps")
DEFAULT_MAP = "maps/crossfire.bsp"

Result = TypeVar("Result")
AddOption = Callable[..., object]


def between(low: float, high: float, kind: Callable[[str], float] = int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return kind(text)

    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="referee", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    bot_count = between(0, MAX_PLAYERS)

    def command(name: str, summary: str, *, seeds: int | None, minutes: int | None) -> AddOption:
        add = commands.add_parser(name, help=summary, description=summary).add_argument
        add(
            "--lab",
            type=Path,
            default=os.environ.get("RACC_LAB") or None,
            metavar="DIR",
            help="folder of built programs (default: $RACC_LAB)",
        )
        add("--racc", type=Path, metavar="PATH", help="the i386 racc.so")
        add("--mode", choices=("metamod", "proxy"), default="metamod", help="how racc is loaded")
        add("--racc-skill", choices=RACC_SKILLS, default="expert", help="default: expert")
        add(
            "--engine", choices=("rehlds", "xash", "hlds"), default="rehlds", help="default: rehlds"
        )
        add("--game", choices=GAMES, default="portable", help="default: portable (hlsdk-portable)")
        add(
            "--gamemode", metavar="NAME", help="with --game ag: ffa (the default), tdm, ctf, lts..."
        )
        add(
            "--map",
            type=Path,
            action="extend",
            nargs="+",
            metavar="FILE",
            help="repeatable (default: crossfire)",
        )
        if seeds:
            add("--seeds", type=between(1, 1000), default=seeds, help=f"per map (default: {seeds})")
        add("--first-seed", type=between(1, MAX_SEED - 1000), default=1, help="default: 1")
        add("--fps", type=between(20, 1000), default=100, help="server frame rate (default: 100)")
        add(
            "--cfg",
            action="append",
            default=[],
            metavar="LINE",
            help="console line to run once the map is up, before bots join; repeatable",
        )
        add("--keep", type=Path, metavar="DIR", help="keep each server's folder and logs in here")
        add(
            "--timeout",
            type=between(1, 3600, float),
            default=60,
            metavar="SECONDS",
            help="wall time without progress that counts as a hang (default: 60)",
        )
        add("--json", action="store_true", help="print JSON instead of a table")
        if minutes:
            add(
                "--minutes",
                type=between(0.1, 10_000, float),
                default=minutes,
                help=f"game minutes measured in each run (default: {minutes})",
            )
            add("--jk-skill", choices=JK_SKILLS, default="1", help="default: 1, its best")
            add("--no-waypoints", action="store_true", help="withhold jk_botti's waypoints")
        if name in ("match", "tour", "human"):
            add("--jobs", type=between(1, 64), default=2, help="servers at once (default: 2)")
        return add

    add = command("match", "play deathmatch and score each side", seeds=4, minutes=10)
    add("--racc-bots", type=bot_count, default=0)
    add("--racc2-bots", type=bot_count, default=0, help="a second racc side, for comparisons")
    add("--racc2-skill", choices=RACC_SKILLS, default="expert")
    add("--racc2-with", default="", metavar="WORDS", help="more words for its `racc add`")
    add("--jk-bots", type=bot_count, default=0)
    add("--jk2-bots", type=bot_count, default=0, help="a second jk_botti side, for calibration")
    add("--jk2-skill", choices=JK_SKILLS, default="1")
    add("--teams", action="store_true", help="each side is a team; friendly fire is on")

    add = command("tour", "send one racc bot to every pickup", seeds=1, minutes=None)
    add("--limit", type=between(1, 10_000), help="visit only this many pickups")

    add = command("cost", "compare racc's CPU use with jk_botti's", seeds=4, minutes=3)
    add("--bots", type=between(1, MAX_PLAYERS), default=8, help="default: 8")

    add = command("soak", "keep one server up: racc's, or else jk_botti's", seeds=None, minutes=10)
    add("--bots", type=between(1, MAX_PLAYERS), default=8, help="default: 8")
    add(
        "--changes",
        type=between(0, 100_000),
        default=0,
        help="map changes, going round the maps with --minutes on each (default: 0)",
    )

    add = command("kill", "kill servers, and see what racc's data loses", seeds=None, minutes=None)
    add("--bots", type=between(1, MAX_PLAYERS), default=8, help="default: 8")
    add("--kills", type=between(1, 900), default=20, help="default: 20")
    add("--tool", type=Path, required=True, metavar="PATH", help="the racc tool, to read atlases")

    add = command(
        "human", "compare racc's moves, or else jk_botti's, with people's", seeds=1, minutes=4
    )
    add("--bots", type=between(1, MAX_PLAYERS), default=6, help="default: 6")
    add("--people", type=Path, action="append", default=[], metavar="DIR", help="more tracks")
    add("--plots", type=Path, metavar="DIR", help="draw two pictures in here (needs matplotlib)")

    parser.set_defaults(no_waypoints=False, jobs=1)
    return parser.parse_args()


def choose_sides(options: argparse.Namespace) -> list[Side]:
    """The first side is the numerator of any ratio."""
    if options.command in ("tour", "human") and options.mode == "proxy":
        raise SetupError(f"{options.command} needs the watcher, which proxy mode does not load")
    if options.command == "tour":
        return [Side("racc", 1, options.racc_skill)]
    if options.command == "cost":
        jk = Side("jk", options.bots, options.jk_skill)
        if options.racc:
            return [Side("racc", options.bots, options.racc_skill), jk]
        return [jk, replace(jk, name="jk2")]
    if options.command == "kill":
        return [Side("racc", options.bots, options.racc_skill)]
    if options.command in ("soak", "human"):
        if options.racc:
            return [Side("racc", options.bots, options.racc_skill)]
        if options.mode == "proxy":
            raise SetupError("jk_botti needs Metamod, which proxy mode does not load")
        return [Side("jk", options.bots, options.jk_skill)]

    sides = [
        Side("racc", options.racc_bots, options.racc_skill),
        Side("racc2", options.racc2_bots, options.racc2_skill, words=options.racc2_with),
        Side("jk", options.jk_bots, options.jk_skill),
        Side("jk2", options.jk2_bots, options.jk2_skill),
    ]
    sides = [side for side in sides if side.size]
    if not 1 <= len(sides) <= 2:
        raise SetupError("give one or two of --racc-bots, --racc2-bots, --jk-bots and --jk2-bots")
    if sum(side.size for side in sides) > MAX_PLAYERS:
        raise SetupError(f"a server holds at most {MAX_PLAYERS} players")
    if options.mode == "proxy" and any(side.plugin == "jk" for side in sides):
        raise SetupError("jk_botti needs Metamod, which proxy mode does not load")
    if not options.teams:
        return sides
    if len(sides) != 2:
        raise SetupError("--teams needs two sides")
    return [replace(side, team=team) for side, team in zip(sides, GAMES[options.game].teams)]


def check_setup(options: argparse.Namespace, sides: list[Side]) -> Setup:
    if not options.lab:
        raise SetupError("give --lab DIR or set RACC_LAB (see README.md)")
    plugins, proxy = {side.plugin for side in sides}, options.mode == "proxy"
    lab = Lab(options.lab.resolve(), options.engine, GAMES[options.game])
    lab.check(metamod="jk" in plugins or not proxy, jk="jk" in plugins)
    gamemode = options.gamemode
    if options.game == "ag":
        gamemode = gamemode or ("tdm" if sides[0].team else "ffa")
        if not (lab.root / f"{lab.game.files}/gamemodes/{gamemode}.cfg").is_file():
            raise SetupError(f"Adrenaline Gamer has no mode {gamemode}")
    elif gamemode:
        raise SetupError("--gamemode needs --game ag")
    if "racc" in plugins:
        if not options.racc:
            raise SetupError("racc bots need --racc PATH")
        require_i386(options.racc)
    return Setup(
        lab=lab,
        racc=options.racc,
        proxy=proxy,
        gamemode=gamemode,
        fps=options.fps,
        console_lines=tuple(options.cfg),
        jk_waypoints=not options.no_waypoints,
        keep=options.keep,
        hang_seconds=options.timeout,
    )


def read_maps(options: argparse.Namespace, lab: Lab) -> list[Map]:
    levels = [read_map(path) for path in options.map or [lab.require_data(DEFAULT_MAP)]]
    if len({level.name for level in levels}) < len(levels):
        raise SetupError("two of the maps have the same name")
    return levels


def play_all(
    options: argparse.Namespace, levels: list[Map], play: Callable[[Map, int], Result]
) -> list[Result]:
    """Every seed on every map. The first failure cancels the runs not yet begun."""
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    runs = [(level, seed) for level in levels for seed in seeds]
    with ThreadPoolExecutor(options.jobs) as pool:
        return list(pool.map(lambda run: play(*run), runs))


def measure(options: argparse.Namespace) -> Json:
    sides = choose_sides(options)
    setup = check_setup(options, sides)
    levels = read_maps(options, setup.lab)
    if options.command == "tour":
        return tour.summarise(
            play_all(options, levels, partial(tour.play, setup, sides[0], options.limit))
        )
    if options.command == "cost":
        rounds = play_all(options, levels, partial(cost.play, setup, sides, options.minutes))
        return cost.summarise(sides, rounds)
    if options.command == "soak":
        return soak.play(
            setup, sides[0], options.minutes, options.changes, levels, options.first_seed
        )
    if options.command == "kill":
        return kill.play(setup, sides[0], options.kills, levels, options.first_seed, options.tool)
    if options.command == "human":
        from .human import play as human  # only this needs numpy

        people = setup.lab.require_data("people")
        matches = play_all(options, levels, partial(human.play, setup, sides[0], options.minutes))
        return human.summarise(matches, people, options.people, options.plots)
    results = play_all(options, levels, partial(match.play, setup, sides, options.minutes))
    return match.summarise(sides, results)


def main() -> int:
    options = parse_arguments()
    began = time.monotonic()
    try:
        figures = measure(options)
    except (SetupError, OSError, ServerFailure) as error:
        print(f"referee: {error}", file=sys.stderr)
        return 1 if isinstance(error, ServerFailure) else 2
    if options.json:
        conditions = {name: getattr(options, name) for name in CONDITIONS}
        wall_seconds = round(time.monotonic() - began, 1)
        print(json.dumps(conditions | {"wall_seconds": wall_seconds} | figures, indent=2))
    else:
        print(getattr(tables, options.command)(figures))
    return 0
