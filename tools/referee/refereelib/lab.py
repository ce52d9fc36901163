"""Finds what a match needs: the lab's programs, other people's data, and our own C files."""

import hashlib
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HOME = Path(__file__).resolve().parent.parent
REPOSITORY = HOME.parent.parent

# Valve's, so they are not in the repository.
VALVE_FILES = ("models/player.mdl", "skill.cfg", "delta.lst")

ENGINE_FILES = {
    "rehlds": ("hlds_linux", "engine_i486.so", "filesystem_stdio.so"),
    "hlds": ("hlds_linux", "engine_i486.so", "filesystem_stdio.so"),
    "xash": ("xash", "filesystem_stdio.so"),
}
METAMOD_FILE = {"rehlds": "metamod-p.so", "hlds": "metamod-p.so", "xash": "metamod-fwgs.so"}
JK_FILES = ("jk_botti.so", "jk_botti_names.txt", "jk_botti_chat.txt", "waypoints")


@dataclass(frozen=True)
class Game:
    """A game library, and what a server must be told to run it."""

    library: str  # in the lab
    folder: str = "valve"
    title: str = "Half-Life"
    teams: tuple[str, str] = ("hgrunt", "scientist")
    files: str | None = None  # a folder in the lab that is laid over the game's


GAMES = {
    "portable": Game("hl.so"),
    "valve": Game("games/valve25.so"),
    "bhl": Game("games/bhl.so"),
    "opfor": Game("games/opfor.so", "gearbox", "Opposing Force"),
    "ag": Game("games/ag.so", "ag", "Adrenaline Gamer", ("blue", "red"), "games/ag"),
}

COMPILE = ("gcc", "-m32", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-fno-strict-aliasing")


class SetupError(Exception):
    """The referee cannot run as asked (exit status 2)."""


@dataclass(frozen=True)
class Lab:
    """A folder of already-built programs, laid out as README.md describes."""

    root: Path
    engine: str
    game: Game

    @property
    def engine_files(self) -> list[Path]:
        return [self.root / self.engine / name for name in ENGINE_FILES[self.engine]]

    @property
    def game_library(self) -> Path:
        return self.root / self.game.library

    @property
    def metamod(self) -> Path:
        return self.root / METAMOD_FILE[self.engine]

    @property
    def jk(self) -> Path:
        return self.root / "jk_botti"

    def jk_waypoints(self, map_name: str) -> Path | None:
        path = self.jk / "waypoints" / f"{map_name}.wpt"
        return path if path.is_file() else None

    def find_data(self, name: str) -> Path | None:
        """A file or folder that is not ours to ship: the lab's, or else the test data's."""
        places = (self.root / name, test_data() / name)
        return next((path for path in places if path.exists()), None)

    def require_data(self, name: str) -> Path:
        if found := self.find_data(name):
            return found
        raise SetupError(
            f"{name} is neither in the lab {self.root} nor in the test data {test_data()}:"
            " put it in one, or set RACC_TEST_DATA (see README.md)"
        )

    def valve_files(self) -> dict[str, Path]:
        """By their places in a game folder."""
        return {name: self.require_data(f"referee/game/{name}") for name in VALVE_FILES}

    def check(self, *, metamod: bool, jk: bool) -> None:
        needed = [*self.engine_files, self.game_library]
        needed += [self.root / self.game.files] if self.game.files else []
        needed += [self.metamod] if metamod else []
        needed += [self.jk / name for name in JK_FILES] if jk else []
        missing = [str(path.relative_to(self.root)) for path in needed if not path.exists()]
        if missing:
            raise SetupError(f"the lab {self.root} lacks {', '.join(missing)} (see README.md)")
        for path in needed:
            if path.suffix == ".so" or path in self.engine_files:
                require_i386(path)
        self.valve_files()


def test_data() -> Path:
    """As for the Rust tests, a relative path starts at the repository."""
    return (REPOSITORY / (os.environ.get("RACC_TEST_DATA") or "../shared")).resolve()


def require_i386(path: Path) -> None:
    with path.open("rb") as file:
        header = file.read(20)
    if header[:5] != b"\x7fELF\x01" or header[18:20] != b"\x03\x00":
        raise SetupError(f"{path} is not a 32-bit x86 Linux binary")


def own_library(name: str) -> Path:
    """Compiles one of the referee's C files, unless this version of it is already cached."""
    cache = Path(tempfile.gettempdir()) / f"racc-referee-cache-{os.getuid()}"
    cache.mkdir(mode=0o700, exist_ok=True)
    if cache.lstat().st_uid != os.getuid():
        raise SetupError(f"{cache} belongs to another user")
    source = HOME / f"{name}.c"
    version = hashlib.sha256(source.read_bytes() + " ".join(COMPILE).encode()).hexdigest()[:16]
    library = cache / f"{name}-{version}.so"
    if not library.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            built = Path(scratch) / library.name
            command = [*COMPILE, str(source), "-o", str(built), "-lm", "-ldl"]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode != 0:
                raise SetupError(f"gcc -m32 cannot compile {source.name}:\n{result.stderr}")
            built.replace(library)
    return library
