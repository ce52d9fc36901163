"""`referee kill`: servers that share a data folder are killed in turn, each at a random moment."""

import random
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .bots import Side, add_bots, load_map
from .figures import Json
from .gamedata import Map
from .lab import SetupError
from .records import read_log
from .server import Plan, Server, ServerFailure, Setup, running

LONGEST_PLAY_SECONDS = 150
COMPLAINT = re.compile(r"\[RACC\] \[(?:WARN|ERROR)\].*")


def deaths_in(atlas: Path, tool: Path) -> int:
    if not atlas.exists():
        return 0
    with tempfile.TemporaryDirectory() as folder:
        command = [str(tool), "merge", str(atlas), "--out", f"{folder}/copy.atlas"]
        merged = subprocess.run(command, capture_output=True, text=True, check=False)
    if not (found := re.search(r"deaths (\d+)", merged.stdout)):
        raise ServerFailure(merged.stderr.strip())
    return int(found[1])


def drafts(data: Path) -> set[Path]:
    return set(data.rglob(".racc-draft-*"))


def play_until_killed(server: Server, data: Path, chance: random.Random) -> list[float]:
    """Half of the kills wait for a save to begin. Returns the wall time of each game second."""
    moments: list[float] = []
    last_second, awaits_save = chance.randrange(LONGEST_PLAY_SECONDS), chance.random() < 0.5
    delay, old_drafts, is_killed = chance.random() / 200, drafts(data), threading.Event()

    def kill() -> None:
        while awaits_save and drafts(data) <= old_drafts and server.process.poll() is None:
            pass
        time.sleep(0 if awaits_save else delay)
        if server.process.poll() is None:
            is_killed.set()
            server.process.kill()

    killer = threading.Thread(target=kill)
    try:
        while True:
            if len(moments) == last_second:
                killer.start()
            server.await_workers()
            moments.append(time.time())
            server.run(1)
    except (ServerFailure, OSError):
        if not is_killed.is_set():
            raise
    return moments


def play_once(setup: Setup, side: Side, level: Map, seed: int, data: Path, tool: Path) -> Json:
    atlas, chance = data / f"atlas/{level.name}.atlas", random.Random(seed)
    deaths_before, old_drafts = deaths_in(atlas, tool), drafts(data)
    plan = Plan(f"kill-seed{seed}", level, seed, ("racc",), metamod=not setup.proxy)
    with running(setup, plan) as server:
        server.type(f'racc set data "{data}"')
        load_map(server)
        joined = server.seconds
        add_bots(server, [side])
        start = server.seconds
        moments = play_until_killed(server, data, chance)
        server.process.wait()
        console = (server.folder / "console.log").read_text(errors="replace")
        deaths = read_log(server).deaths
    end = start + len(moments)

    def last_saved(path: Path) -> float:
        """A file that this server has not written counts from when the bots joined."""
        written = 0.0
        with suppress(FileNotFoundError):
            written = path.stat().st_mtime
        seconds = sum(moment <= written for moment in moments)
        return start + seconds - 1 if seconds else joined

    saved = deaths_in(atlas, tool) - deaths_before
    if saved < 0:
        raise ServerFailure(f"{plan.label}: the atlas has lost {-saved} of the earlier deaths")
    # The server's log may lack its last lines, so it alone would flatter the atlas.
    first_lost = min([last_saved(atlas), *(death.second for death in deaths[saved:])])
    memories = (data / f"memory/{level.name}/{bot}.racc" for bot in side.bots)
    return {
        "in_a_save": not drafts(data) <= old_drafts,
        "atlas_seconds_lost": end - first_lost,
        "memory_seconds_lost": end - min(map(last_saved, memories)),
        "complaints": COMPLAINT.findall(console),
    }


def play(
    setup: Setup, side: Side, kills: int, levels: Sequence[Map], first_seed: int, tool: Path
) -> Json:
    """Each server reads what the last on its map has left, so one more is run on each."""
    if not shutil.which(tool):
        raise SetupError(f"{tool} is not a program")
    with tempfile.TemporaryDirectory(prefix="racc-data-") as folder:
        data = Path(folder)
        runs = [
            play_once(setup, side, levels[run % len(levels)], first_seed + run, data, tool)
            for run in range(kills + len(levels))
        ]
        damaged = len(list(data.rglob("*.damaged")))
    return {
        "kills": kills,
        "in_a_save": sum(run["in_a_save"] for run in runs[:kills]),
        "damaged_files": damaged,
        "complaints": sorted({line for run in runs for line in run["complaints"]}),
        **{
            f"most_{figure}": round(max(run[figure] for run in runs[:kills]))
            for figure in ("atlas_seconds_lost", "memory_seconds_lost")
        },
    }
