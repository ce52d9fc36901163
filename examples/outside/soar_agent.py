"""Joins a Soar agent to a bot. The rules in soar_agent.soar make every decision.

    pip install soar-sml
    RACC_SECRET=... python3 soar_agent.py [[ADDRESS:]PORT [BOT]]

Each percept becomes ^io.input-link.percept, and ^io.output-link.act becomes the answer. A vector
has ^x, ^y and ^z, any other list is a multi-valued attribute, and a null is left out.
"""

import sys
from pathlib import Path
from typing import Any

import soar_sml as sml  # type: ignore[import-untyped]
from client import Json, play

RULES = Path(__file__).with_suffix(".soar")
MOST_DECISIONS = 50


def add(parent: Any, attribute: str, value: Any) -> None:
    """Puts a JSON value into working memory."""
    match value:
        case bool():
            parent.CreateStringWME(attribute, str(value).lower())
        case int():
            parent.CreateIntWME(attribute, value)
        case float():
            parent.CreateFloatWME(attribute, value)
        case str():
            parent.CreateStringWME(attribute, value)
        case [float(x), float(y), float(z)]:
            add(parent, attribute, {"x": x, "y": y, "z": z})
        case list():
            for item in value:
                add(parent, attribute, item)
        case dict():
            child = parent.CreateIdWME(attribute)
            for key, item in value.items():
                add(child, key, item)


def read(element: Any) -> Any:
    """Takes a JSON value out of working memory."""
    if not element.IsIdentifier():
        text = element.GetValueAsString()
        kind = {"int": int, "double": float}.get(element.GetValueType(), str)
        return {"true": True, "false": False}.get(text, kind(text))
    parent = element.ConvertToIdentifier()
    fields: Json = {}
    for child in map(parent.GetChild, range(parent.GetNumberChildren())):
        if child.GetAttribute() == "keys":
            fields.setdefault("keys", []).append(read(child))
        else:
            fields[child.GetAttribute()] = read(child)
    return [fields[axis] for axis in "xyz" if axis in fields] if "x" in fields else fields


class SoarMind:
    def __init__(self) -> None:
        # By default the kernel would open a port of its own, for the debugger.
        self.kernel = sml.Kernel.CreateKernelInCurrentThread(True, sml.Kernel.kSuppressListener)
        self.agent = self.kernel.CreateAgent("racc")
        if not self.agent.LoadProductions(str(RULES)):
            sys.exit(f"{RULES}: {self.agent.GetLastErrorDescription()}")
        self.turn = 0

    def decide(self, percept: Json) -> Json:
        self.turn += 1
        input_link = self.agent.GetInputLink()
        if old := input_link.FindByAttribute("percept", 0):
            old.DestroyWME()
        add(input_link, "percept", percept | {"turn": self.turn})
        for _ in range(MOST_DECISIONS):
            self.agent.RunSelf(1)
            for index in range(self.agent.GetNumberCommands()):
                act: Json = read(self.agent.GetCommand(index))
                if act.pop("turn", None) == self.turn:
                    return act
        sys.exit(f"the rules did not act:\n{self.agent.ExecuteCommandLine('print --stack')}")


if __name__ == "__main__":
    mind = SoarMind()
    play(mind.decide)
    mind.kernel.Shutdown()
