"""`referee soak`: one server lives through a long match or many map changes."""

from collections.abc import Sequence
from itertools import cycle, islice

from .bots import SETTLE_SECONDS, Side, add_bots, load_map, run_patiently
from .figures import Json, percentile, share
from .gamedata import Map, build_game_folder
from .records import read_log
from .server import Plan, Server, Setup, running

STRETCHES_OF_ONE_MAP = 10
KICK_ALL = {"racc": "racc kick all", "jk": "jk_botti kickall"}


def change_level(server: Server, side: Side, level: Map) -> None:
    """Bots that come back by themselves are sent away, so that each map gets the same cast."""
    build_game_folder(server.folder / "valve", server.setup.lab, level, [])
    server.type(f"changelevel {level.name}")
    run_patiently(server, SETTLE_SECONDS)
    server.type(KICK_ALL[side.plugin])
    run_patiently(server, 1)
    add_bots(server, [side])


def play_stretch(server: Server, level: Map, seconds: int) -> Json:
    start, frame_times = server.seconds, []
    for _ in range(seconds):
        server.await_workers()
        frame_times += server.run(1)
    return {
        "map": level.name,
        "from_second": round(start),
        "memory_mb": round(server.memory_mb(), 1),
        "frame_p99_us": percentile(frame_times, 0.99),
        "frame_worst_us": max(frame_times),
    }


def play(
    setup: Setup, side: Side, minutes: float, changes: int, levels: Sequence[Map], seed: int
) -> Json:
    """A stretch is one visit to a map or, with no changes, a tenth of the match."""
    plan = Plan(f"soak-seed{seed}", levels[0], seed, (side.plugin,), metamod=not setup.proxy)
    repeats = 1 if changes else STRETCHES_OF_ONE_MAP
    seconds = max(1, round(minutes * 60 / repeats))
    stretches: list[Json] = []
    with running(setup, plan) as server:
        load_map(server)
        add_bots(server, [side])
        for level in islice(cycle(levels), changes + 1):
            if stretches:
                change_level(server, side, level)
            stretches += [play_stretch(server, level, seconds) for _ in range(repeats)]
        server.quit()
        log = read_log(server)
        arrivals = sum(arrived for _, _, arrived in log.comings_and_goings)
        if arrivals < side.size * (changes + 1):
            raise server.failure(f"saw only {arrivals} of {side.size * (changes + 1)} bots join")

    kills = [death.second for death in log.deaths if death.killer not in (None, death.victim)]
    for stretch in stretches:
        count = sum(0 <= second - stretch["from_second"] < seconds for second in kills)
        stretch["kills_per_bot_minute"] = share(count, side.size * seconds / 60)
    return {"stretches": stretches}
