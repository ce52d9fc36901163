"""One isolated server, laid out in a fresh folder and stepped by clock.c."""

import os
import re
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import isolate
from .gamedata import Map, build_game_folder, install, write
from .lab import Lab, SetupError, own_library

MAX_PLAYERS = 32
MAX_ORDER_FRAMES = 1000  # clock.c has the same limit
MAX_SEED = 10_000  # each seed starts on its own day, and a 32-bit clock ends in 2038
FIRST_DAY, DAY = 11_600, 86_400

COMMAND_LINE = {
    "rehlds": "./hlds_linux -nomaster -insecure -nobreakpad -noipx",
    "hlds": "./hlds_linux -nomaster -insecure -nobreakpad -noipx",
    "xash": "./xash -noip6 +public 0 +clearmasters +sv_hibernate_when_empty 0",
}
COMMON_ARGUMENTS = f"+ip 127.0.0.1 +sv_lan 1 +sys_ticrate 0 +maxplayers {MAX_PLAYERS}"
RULES = """\
sv_aim 0
sv_clienttrace 3.5
sv_maxspeed 270
pausable 0
mp_timelimit 0
mp_fraglimit 0
"""
AG_START = """\
sv_ag_allowed_gamemodes {mode}
sv_ag_gamemode {mode}
"""
# These follow the mode's own rules: a match never ends, and runs at Adrenaline Gamer's speed.
AG_RULES = """
mp_timelimit 0
mp_fraglimit 0
sv_ag_ctf_capturelimit 0
sv_maxspeed 300
"""
# jk_botti's usual settings, except that it adds no bots and keeps the team it is given.
JK_SETTINGS = """\
autowaypoint 1
bot_add_level_tag 0
team_balancetype 0
bot_shoot_breakables 2
"""
ROUTINE_LINE = re.compile(r"\[META\] (ini|dll): (?!Failed)|Server cvar|was never closed")


class ServerFailure(Exception):
    """The server crashed or hung, or the bots were not those asked for (exit status 1)."""


@dataclass(frozen=True)
class Setup:
    """What all the servers of one invocation have in common."""

    lab: Lab
    racc: Path | None
    proxy: bool
    gamemode: str | None  # one of Adrenaline Gamer's
    fps: int
    console_lines: tuple[str, ...]
    jk_waypoints: bool
    keep: Path | None
    hang_seconds: float


@dataclass(frozen=True)
class Plan:
    """What is particular to one server."""

    label: str
    level: Map
    seed: int
    plugins: tuple[str, ...]  # any of "watcher", "racc" and "jk", in loading order
    metamod: bool  # without it, racc is loaded as a proxy


class Server:
    def __init__(self, setup: Setup, plan: Plan, folder: Path) -> None:
        self.setup, self.plan, self.folder = setup, plan, folder
        self.epoch = (FIRST_DAY + plan.seed) * DAY
        self.frames = 0
        self.cpu_seconds = 0.0  # of the whole process, up to the last report
        self._step_ns = -(-1_000_000_000 // setup.fps)
        self._clock, far_end = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self._clock.settimeout(setup.hang_seconds)
        program, game = COMMAND_LINE[setup.lab.engine], setup.lab.game.folder
        arguments = f"{program} -game {game} {COMMON_ARGUMENTS}".split()
        environment = {k: v for k, v in os.environ.items() if k.startswith(("RACC_", "RUST_"))}
        environment |= {
            "TZ": "UTC",
            "HOME": str(folder),
            "XASH3D_BASEDIR": str(folder),
            "REFEREE_SOCKET": str(far_end.fileno()),
            "REFEREE_STEP_NS": str(self._step_ns),
            "REFEREE_EPOCH": str(self.epoch),
        }
        with far_end, (folder / "console.log").open("wb") as console:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-S", isolate.__file__, "./clock.so", *arguments],
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=console,
                stderr=console,
                bufsize=0,
                pass_fds=[far_end.fileno()],
            )

    @property
    def seconds(self) -> float:
        """Game time since the server started."""
        return self.frames / self.setup.fps

    def type(self, *lines: str) -> None:
        """Types console lines; they run in the next frame."""
        assert self.process.stdin
        try:
            self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        except BrokenPipeError:
            raise self._ended() from None

    def run(self, seconds: float) -> list[int]:
        """Plays on, at least for a frame. Returns each frame's CPU time in microseconds."""
        left = max(1, round(seconds * self.setup.fps))
        frame_times: list[int] = []
        while left:
            frames = min(left, MAX_ORDER_FRAMES)
            frame_times += self._exchange(frames)
            self.frames += frames
            left -= frames
        return frame_times

    def await_start(self) -> None:
        self._exchange(None)

    def _exchange(self, frames: int | None) -> list[int]:
        try:
            if frames is not None:
                self._clock.send(struct.pack("<I", frames))
            report = self._clock.recv(8 + 4 * MAX_ORDER_FRAMES)
        except TimeoutError:
            raise self.failure(f"hung for {self.setup.hang_seconds:g} s") from None
        except ConnectionError:
            report = b""
        if not report:
            raise self._ended()
        cpu_ns, *frame_times = struct.unpack(f"<Q{frames or 0}I", report)
        self.cpu_seconds = cpu_ns / 1e9
        return frame_times

    def await_workers(self) -> None:
        """Lets background threads finish: they would otherwise fall far behind the fast clock."""
        deadline = time.monotonic() + self.setup.hang_seconds
        while self._workers_busy():
            if time.monotonic() > deadline:
                raise self.failure(f"kept a thread busy for {self.setup.hang_seconds:g} s")
            time.sleep(0.005)

    def _workers_busy(self) -> bool:
        for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
            try:
                state = (thread / "stat").read_text().rpartition(")")[2].split()[0]
            except OSError:
                continue  # it has just ended
            if thread.name != str(self.process.pid) and state in "RD":
                return True
        return False

    def memory_mb(self) -> float:
        return self._status_mb("VmRSS:")

    def peak_memory_mb(self) -> float:
        return self._status_mb("VmHWM:")

    def _status_mb(self, label: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(label)[2].split()[0]) / 1024

    def quit(self) -> None:
        """Shuts down as an operator would. A crash on the way out is still a crash."""
        self.type("quit")
        self._clock.send(struct.pack("<I", MAX_ORDER_FRAMES))
        try:
            status = self.process.wait(self.setup.hang_seconds)
        except subprocess.TimeoutExpired:
            raise self.failure("hung while quitting") from None
        if status != 0 or self._caught_signal():
            raise self._ended()

    def close(self) -> None:
        with self.process, self._clock:
            self.process.kill()

    def _ended(self) -> Exception:
        try:
            status = self.process.wait(self.setup.hang_seconds)
        except subprocess.TimeoutExpired:
            return self.failure("stopped answering")
        if status == isolate.REFUSED:
            return SetupError(self._console_tail().strip())
        number = -status if status < 0 else self._caught_signal()
        if number:
            return self.failure(f"crashed ({signal.strsignal(number)})")
        return self.failure(f"ended early with exit status {status}")

    def _caught_signal(self) -> int | None:
        """Xash catches its own crashes, prints this line and exits with status 0."""
        found = re.search(r"^Crash: signal (\d+)", self._console(), re.MULTILINE)
        return int(found[1]) if found else None

    def failure(self, what: str) -> ServerFailure:
        where = f"{self.plan.label}, after {self.seconds:.0f} game seconds"
        return ServerFailure(f"{where}: the server {what}. Its last words:\n{self._console_tail()}")

    def _console(self) -> str:
        coloured = (self.folder / "console.log").read_text(errors="replace")
        return re.sub(r"\x1b\[[\d;]*m", "", coloured)

    def _console_tail(self) -> str:
        lines = [line for line in self._console().splitlines() if line.strip()]
        telling = [line for line in lines if not ROUTINE_LINE.search(line)]
        return "\n".join(f"    {line[:200]}" for line in telling[-15:])


def lay_out(setup: Setup, plan: Plan, folder: Path) -> None:
    lab, valve = setup.lab, folder / "valve"
    (folder / lab.game.folder).mkdir()
    if not valve.exists():  # engines look in both, and a mod's folder holds everything
        valve.symlink_to(lab.game.folder)
    sources = {"racc": setup.racc, "jk": lab.jk / "jk_botti.so", "watcher": own_library("watcher")}
    places = {
        "racc": "addons/racc/racc.so" if plan.metamod else "dlls/racc.so",
        "jk": "addons/jk_botti/dlls/jk_botti.so",
        "watcher": "addons/watcher/watcher.so",
    }
    libraries = {"dlls/hl.so": lab.game_library}
    libraries |= {places[name]: source for name in plan.plugins if (source := sources[name])}
    build_game_folder(valve, lab, plan.level, list(libraries.values()))
    for place, source in libraries.items():
        install(source, valve / place)
    if lab.game.files:
        shutil.copytree(lab.root / lab.game.files, valve, dirs_exist_ok=True)

    first_loaded = places["racc"] if "racc" in plan.plugins else "dlls/hl.so"
    if plan.metamod:
        first_loaded = "addons/metamod/metamod.so"
        install(lab.metamod, valve / first_loaded)
        write(valve / "addons/metamod/config.ini", "gamedll dlls/hl.so\n")
        plugin_list = "".join(f"linux {places[name]}\n" for name in plan.plugins)
        write(valve / "addons/metamod/plugins.ini", plugin_list)
    liblist = f'game "{lab.game.title}"\ngamedll "dlls/hl.dll"\ngamedll_linux "{first_loaded}"\n'
    write(valve / "liblist.gam", liblist)
    write(valve / "server.cfg", RULES)
    if setup.gamemode:
        write(valve / "startup_server.cfg", AG_START.format(mode=setup.gamemode))
        with (valve / f"gamemodes/{setup.gamemode}.cfg").open("a") as rules:
            rules.write(AG_RULES)

    if "jk" in plan.plugins:
        home = valve / "addons/jk_botti"
        write(home / "jk_botti.cfg", JK_SETTINGS)
        (home / "waypoints").mkdir()
        for text in lab.jk.glob("*.txt"):
            install(text, home / text.name)
        if setup.jk_waypoints and (waypoints := lab.jk_waypoints(plan.level.name)):
            install(waypoints, home / "waypoints" / waypoints.name)

    for program in lab.engine_files:
        install(program, folder / program.name)
        (folder / program.name).chmod(0o755)
    install(own_library("clock"), folder / "clock.so")
    if lab.engine != "xash":
        install(own_library("steam_double"), folder / "libsteam_api.so")


@contextmanager
def running(setup: Setup, plan: Plan) -> Iterator[Server]:
    """A started server with no map yet. It and, without --keep, its folder go afterwards."""
    if setup.keep:
        setup.keep.mkdir(parents=True, exist_ok=True)
    prefix = f"{plan.label}-" if setup.keep else "racc-referee-"
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=setup.keep)).resolve()
    try:
        lay_out(setup, plan, folder)
        server = Server(setup, plan, folder)
        try:
            server.await_start()
            yield server
        finally:
            server.close()
    finally:
        if not setup.keep:
            shutil.rmtree(folder)
