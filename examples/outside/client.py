"""A small outside mind: it collects what it lacks, and shoots whom it sees.

    RACC_SECRET=... python3 client.py [[ADDRESS:]PORT [BOT]]

It needs only Python 3.10. The protocol is in docs/scripter/outside-minds.md.
"""

import json
import os
import socket
import sys
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

# The best first.
GUNS = ["egon", "9mmAR", "gauss", "shotgun", "357", "crossbow", "9mmhandgun"]


class Collector:
    def __init__(self) -> None:
        self.goal: list[float] | None = None
        self.due = 0.0
        self.visited: dict[tuple[float, ...], float] = {}

    def decide(self, percept: Json) -> Json:
        me, now, feedback = percept["self"], percept["game"]["time"], percept["feedback"]
        is_over = feedback["go_to"] in ("arrived", "no_route", "lacks_equipment")
        if self.goal and (is_over or feedback["stocked"] is False or now > self.due):
            self.visited[tuple(self.goal)], self.goal = now, None
        if not self.goal:
            owned = {weapon["name"] for weapon in me["weapons"]}
            choices = [
                (pickup["distance"] / (4 if pickup["name"] in set(GUNS) - owned else 1), at)
                for pickup in percept.get("known_pickups", [])
                if not 0 <= now - self.visited.get(tuple(at := pickup["at"]), -99) < 30
            ]
            self.goal, self.due = min(choices)[1] if choices else None, now + 20

        act: Json = {"go_to": self.goal} if self.goal else {"wander": True, "recall": True}
        loaded = [weapon["name"] for weapon in me["weapons"] if weapon["clip"] or weapon["reserve"]]
        act["select"] = next((gun for gun in GUNS if gun in loaded), "crowbar")
        if enemies := [player for player in percept["players"] if not player["friend"]]:
            nearest = min(enemies, key=lambda enemy: enemy["distance"])
            act["attack"] = nearest["id"]
            if nearest["distance"] < 700:  # It stays to fight, and dodges by the keys.
                act |= {
                    "go_to": None,
                    "wander": False,
                    "keys": ["left" if now % 2 < 1 else "right"],
                }
        return act


def play(decide: Callable[[Json], Json]) -> None:
    """Answers each percept until the server hangs up, and prints a summary as JSON."""
    address, _, port = (sys.argv[1] if len(sys.argv) > 1 else "27200").rpartition(":")
    hello = {"protocol": 1, "secret": os.environ.get("RACC_SECRET", "")}
    if len(sys.argv) > 2:
        hello["bot"] = sys.argv[2]
    last: Json = {}
    weapons: set[str] = set()
    try:
        link = socket.create_connection((address.strip("[]") or "127.0.0.1", int(port)))
    except (OSError, ValueError) as error:
        sys.exit(f"cannot connect: {error}")
    with link, link.makefile("rb") as lines:
        try:
            link.sendall(json.dumps(hello).encode() + b"\n")
            for message in map(json.loads, lines):
                if message["type"] == "percept":
                    last = message
                    weapons |= {weapon["name"] for weapon in last["self"]["weapons"]}
                    if error_text := last["feedback"]["error"]:
                        print("the last act was refused:", error_text, file=sys.stderr)
                    link.sendall(json.dumps(decide(message)).encode() + b"\n")
                elif message["type"] != "pause":
                    print(message, file=sys.stderr)
        except (ConnectionError, KeyboardInterrupt):
            pass
    if not last:
        sys.exit("no bot was played")
    summary = {key: last["self"][key] for key in ("name", "kills", "deaths")}
    summary |= {"weapons": sorted(weapons), "builtin_seconds": last["feedback"]["builtin_seconds"]}
    print(json.dumps(summary))


if __name__ == "__main__":
    play(Collector().decide)
