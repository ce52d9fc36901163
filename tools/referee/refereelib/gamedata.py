"""Makes a game folder for any map: three real files, and blank stand-ins for everything else.

A dedicated server draws nothing, yet refuses to run unless every model, sprite and texture that
is named exists. Only the player model, whose hitboxes decide shots, has to be real.
"""

import re
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path

from .lab import Lab, SetupError

ENTITY_LUMP, TEXTURE_LUMP = 0, 2
NAMED_IN_LIBRARY = re.compile(rb"(?:models|sprites|events)/[\w/-]+?\.(?:mdl|spr|sc)")
NAMED_IN_MAP = re.compile(rb'"([^"\n]+\.(?:mdl|spr))"', re.IGNORECASE)
WAD_KEY = re.compile(rb'"wad"\s*"([^"]*)"')
ENGINE_WADS = ("gfx.wad", "decals.wad")


@dataclass(frozen=True)
class Map:
    path: Path
    name: str  # as the server knows it: lower case, and safe to type at its console
    entities: bytes
    external_textures: tuple[bytes, ...]


def read_map(path: Path) -> Map:
    data = path.read_bytes()
    try:
        version, *lumps = struct.unpack_from("<31i", data)
        if version not in (29, 30):
            raise SetupError(f"{path} is not a Half-Life map (BSP version 29 or 30)")
        start, size = lumps[2 * ENTITY_LUMP : 2 * ENTITY_LUMP + 2]
        entities = data[start : start + size]
        start, size = lumps[2 * TEXTURE_LUMP : 2 * TEXTURE_LUMP + 2]
        (count,) = struct.unpack_from("<i", data, start) if size else (0,)
        offsets = struct.unpack_from(f"<{count}i", data, start + 4)
        textures = [struct.unpack_from("<16s8xI", data, start + at) for at in offsets if at >= 0]
    except struct.error:
        raise SetupError(f"{path} is cut short or damaged") from None
    external = {name.split(b"\0")[0].lower() for name, pixels in textures if pixels == 0}
    name = re.sub(r"[^a-z0-9_]", "_", path.stem.lower())[:31]
    return Map(path.resolve(), name, entities, tuple(sorted(external)))


def blank_model() -> bytes:
    """A studio model with one bone, one still sequence and one 16-unit hitbox."""
    bone_at, hitbox_at, sequence_at, group_at, animation_at, size = 244, 356, 388, 564, 668, 680
    box = (-8, -8, -8, 8, 8, 8)
    model = bytearray(size)
    struct.pack_into("<4si64si", model, 0, b"IDST", 10, b"blank", size)
    struct.pack_into(
        "<10i", model, 140, 1, bone_at, 0, 0, 1, hitbox_at, 1, sequence_at, 1, group_at
    )
    struct.pack_into(
        "<32s8i", model, bone_at, b"root", -1, 0, *[-1] * 6
    )  # no parent or controllers
    struct.pack_into("<8x6f", model, hitbox_at, *box)
    struct.pack_into("<32sf20xi", model, sequence_at, b"idle", 1, 2)  # frame rate, frames
    struct.pack_into("<6f2i", model, sequence_at + 96, *box, 1, animation_at)  # one blend
    return bytes(model)


def blank_sprite() -> bytes:
    """One frame of one pixel."""
    header = struct.pack("<4s3if3ifi", b"IDSP", 2, 2, 0, 1, 1, 1, 1, 0, 0)
    return header + struct.pack("<H768x", 256) + struct.pack("<5ix", 0, 0, 0, 1, 1)


def blank_wad(textures: tuple[bytes, ...]) -> bytes:
    """A texture archive with a black 16 by 16 picture under each name."""
    pictures, directory = b"", b""
    for name in textures:
        picture = struct.pack("<16s6I340xH770x", name, 16, 16, 40, 296, 360, 376, 256)
        size = len(picture)
        directory += struct.pack("<3iB3x16s", 12 + len(pictures), size, size, 0x43, name)
        pictures += picture
    return struct.pack("<4s2i", b"WAD3", len(textures), 12 + len(pictures)) + pictures + directory


def wad_files(level: Map) -> dict[str, bytes]:
    """Every archive the map names, as ReHLDS spells it; the first one holds all the textures."""
    names = []
    for entry in b";".join(WAD_KEY.findall(level.entities)).split(b";"):
        if stem := Path(as_path(entry)).stem:
            names.append(stem if "." in stem else f"{stem}.wad")
    files = {name: blank_wad(()) for name in [*names, *ENGINE_WADS]}
    usable = [name for name in names if name.lower() not in ENGINE_WADS and "decal" not in name]
    files[usable[0] if usable else "halflife.wad"] = blank_wad(level.external_textures)
    return files


def as_path(name: bytes) -> str:
    return name.decode(errors="surrogateescape").replace("\\", "/").replace("\0", "").lstrip("/")


def build_game_folder(folder: Path, lab: Lab, level: Map, libraries: list[Path]) -> None:
    """Fills `folder` with all that the map and these libraries mention."""
    named = set(NAMED_IN_MAP.findall(level.entities))
    for library in libraries:
        named.update(NAMED_IN_LIBRARY.findall(library.read_bytes()))
    blanks = {".mdl": blank_model(), ".spr": blank_sprite(), ".sc": b"\n"}
    files = {name: blanks["." + name.rsplit(".", 1)[1].lower()] for name in map(as_path, named)}
    files |= wad_files(level)
    files |= {
        "gfx/conchars": b"",
        "valve.rc": b"stuffcmds\n",
        "steam.inf": b"PatchVersion=1.1.2.2\nProductName=valve\n",
    }
    for name, content in files.items():
        if ".." not in Path(name).parts:  # a map must not make us write outside the folder
            write(folder / name, content)
    for name, source in lab.valve_files().items():
        install(source, folder / name)
    install(level.path, folder / "maps" / f"{level.name}.bsp")
    sounds = lab.find_data("sound")
    if sounds and not (folder / "sound").exists():
        (folder / "sound").symlink_to(sounds)


def write(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def install(source: Path, target: Path) -> None:
    """Copies rather than links, so that nothing a server writes can reach the original."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
