"""Uses the report pages in Chromium, as a person would. ../report.rs makes them and runs this."""

import json
import math
import re
import shutil
import unittest
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, expect, sync_playwright

FACTS = json.loads(Path("facts.json").read_text())
OFFLINE = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
PATH_COLOUR = (126, 231, 135)

# The canvas as it is once a pending redraw has been made.
PIXELS = """async (box) => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const canvas = document.querySelector("canvas");
  return canvas.getContext("2d").getImageData(...(box ?? [0, 0, canvas.width, canvas.height])).data;
}"""

browser: Browser


def setUpModule() -> None:
    global browser
    playwright = sync_playwright().start()
    unittest.addModuleCleanup(playwright.stop)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
    unittest.addModuleCleanup(browser.close)


class Visit(unittest.TestCase):
    page: Page

    def open(self, name: str, width: int = 1200, touch: bool = False) -> None:
        """Any error, request or script from a name fails the test when it ends."""
        self.page = browser.new_page(viewport={"width": width, "height": 800}, has_touch=touch)
        self.addCleanup(self.page.close)
        address = Path(f"{name}.html").absolute().as_uri()
        faults: list[str] = []
        self.page.on("pageerror", lambda error: faults.append(str(error)))
        self.page.on("console", lambda line: faults.extend([line.text] * (line.type == "error")))
        self.page.on("request", lambda it: faults.extend({it.url.partition("#")[0]} - {address}))
        self.addCleanup(lambda: self.assertEqual(faults, []))
        self.addCleanup(lambda page=self.page: self.assertIsNone(page.evaluate("top.ran")))
        self.page.goto(address)
        self.page.wait_for_selector("#panel h2")

    def show(self, view: str) -> None:
        self.page.click(f"nav button[value={view}]")

    def panel(self) -> str:
        return self.page.inner_text("#panel")

    def key(self) -> str:
        return self.page.inner_text(".keys")

    def pixels(self, reduce: str, box: list[int] | None = None) -> Any:
        return self.page.evaluate(f"async (box) => ({reduce})(await ({PIXELS})(box))", box)

    def picture(self) -> int:
        return int(self.pixels("(data) => data.reduce((sum, part) => (sum * 31 + part) | 0)"))

    def count(self, test: str, box: list[int] | None = None) -> int:
        """Of the pixels whose `r`, `g` and `b` pass a test."""
        passes = f"(_, i) => i % 4 == 0 && ((r, g, b) => {test})(d[i], d[i + 1], d[i + 2])"
        return int(self.pixels(f"(d) => d.filter({passes}).length", box))

    def map_point(self, x: float, y: float) -> list[float]:
        """What the tooltip says is at a point of the canvas."""
        self.pixels("() => 0", [0, 0, 1, 1])
        self.page.hover("canvas", position={"x": x, "y": y})
        return self.tip_point()

    def tip_point(self) -> list[float]:
        words = self.page.inner_text("#tip").replace(",", "").split()
        return [float(words[-3]), float(words[-1])]

    def units_per_pixel(self) -> float:
        return (self.map_point(300, 300)[0] - self.map_point(100, 300)[0]) / 200

    def screen_point(self, at: list[float]) -> list[int]:
        (x, y), scale = self.map_point(100, 300), self.units_per_pixel()
        return [round(100 + (at[0] - x) / scale), round(300 - (at[1] - y) / scale)]

    def is_hot(self, at: list[float]) -> bool:
        """Whether the middle colours of a heat map or hotter ones are near a place."""
        x, y = self.screen_point(at)
        return self.count("r > 200 && b < 180", [x - 8, y - 8, 16, 16]) > 0


class MapReport(Visit):
    def test_every_view_and_floor_of_every_page_draws_something_else(self) -> None:
        for name in ["story", "match"]:
            self.open(name)
            pictures = []
            for tab in self.page.locator("nav button").all():
                tab.click()
                pictures.append(self.picture())
            floors = self.page.locator("#floor option").count()
            self.assertGreaterEqual(floors, 3)
            for floor in range(1, floors):
                self.page.select_option("#floor", index=floor)
                pictures.append(self.picture())
            self.assertEqual(len(set(pictures)), len(pictures))

    def test_heat_lies_where_things_happened(self) -> None:
        self.open("story")
        for view, expected in [("kills", [True, False]), ("deaths", [False, True])]:
            self.show(view)
            self.page.select_option("#weapon", FACTS["weapon"])
            self.assertEqual([self.is_hot(FACTS[who]) for who in ("killer", "victim")], expected)
        self.show("kills")
        self.page.select_option("#weapon", "357")
        self.assertEqual([self.is_hot(FACTS[who]) for who in ("killer", "victim")], [False, True])
        self.assertIn("1 kill in all", self.panel())
        self.page.select_option("#weapon", label="All")
        self.show("traffic")
        self.assertTrue(self.is_hot(FACTS["killer"]))
        self.assertIn("90 s\t90%", self.panel())
        self.show("lines")
        self.assertTrue(
            self.is_hot([(a + b) / 2 for a, b in zip(FACTS["killer"], FACTS["victim"])])
        )

    def test_tables_give_the_figures_and_lead_to_their_places(self) -> None:
        self.open("story")
        self.show("items")
        self.assertRegex(self.panel(), r"Most taken\s+Pickup\s+Taken\s+weapon_rpg\n.*\s+9\n")
        self.show("trouble")
        self.assertRegex(self.panel(), r"Stuck places\s+.*\s+1056 -96 0\s+42 s")
        self.show("spawns")
        worst = self.page.locator("tbody tr").first
        self.assertIn("75%\t40\t", worst.inner_text())
        worst.locator("button").press("Enter")
        box = self.page.locator("canvas").bounding_box()
        assert box
        middle = self.map_point(box["width"] / 2, box["height"] / 2)
        self.assertLess(math.dist(middle, FACTS["spawn"][:2]), 8)
        self.assertIn("30 of 40 lives ended within 10 s", self.page.inner_text("#tip"))

    def test_a_finding_leads_to_its_cause_and_to_the_entities_to_edit(self) -> None:
        self.open("locked")
        self.show("trouble")
        row = self.page.locator("tr", has_text="item_longjump").locator("button")
        row.press("Enter")
        card = self.page.locator("#finding")
        expect(card).to_be_focused()
        self.assertRegex(card.inner_text(), r"The way needs func_door .*\(\*\d+\) to move")
        labels = [label.split()[0] for label in card.locator("li button").all_inner_texts()]
        self.assertEqual(labels, ["func_door", "multisource", "func_button", "item_longjump"])
        self.assertIn("master: door_locked_master", card.inner_text())
        self.assertGreater(self.count("[r, g, b] == '108,182,255'"), 10)
        self.assertIn("entity to edit", self.page.inner_text(".keys"))
        shown = card.inner_text()
        self.page.reload()
        expect(card).to_have_text(shown, use_inner_text=True)
        card.press("Escape")
        expect(card).to_be_hidden()

    def test_the_address_brings_back_the_view_and_back_undoes_a_choice(self) -> None:
        self.open("story")
        pictures = [self.picture()]
        self.show("kills")
        pictures.append(self.picture())
        self.page.select_option("#weapon", FACTS["weapon"])
        pictures.append(self.picture())
        self.page.select_option("#floor", index=1)
        self.page.click("#zoom-in")
        self.page.press("canvas", "ArrowLeft")
        self.page.wait_for_url(re.compile("at=-"))
        link, point = self.page.url, self.map_point(300, 300)
        for picture in reversed(pictures):
            self.page.go_back()
            self.assertEqual(self.picture(), picture)
        self.page.goto("about:blank")
        self.page.goto(link)
        expect(self.page.locator("#weapon")).to_have_value(FACTS["weapon"])
        self.assertLess(math.dist(self.map_point(300, 300), point), 4)
        self.page.goto(link.partition("#")[0] + "#view=x&floor=99&at=a,b&pick=%3Cb%3E&time=z")
        self.assertEqual(self.picture(), pictures[0])

    def test_the_keys_name_what_is_drawn_and_no_count_is_minus_zero(self) -> None:
        self.open("peace")
        for view, words in [
            ("deaths", ["\n0 deaths in all"]),
            ("layout", ["weapon", "spawn", "ladder", "water", "named place", "marked spot"]),
            ("spawns", ["they see each other"]),
            ("items", ["never taken"]),
            ("trouble", ["stuck places"]),
        ]:
            self.show(view)
            self.picture()
            self.assertNotRegex(self.panel(), r"-0\b")
            for word in words:
                self.assertIn(word, self.panel() if view == "deaths" else self.key())

    def test_names_stay_text_and_hints_show(self) -> None:
        self.open("story")
        self.assertEqual(self.page.inner_text("h1"), FACTS["map"])
        self.assertIn(FACTS["place"], self.panel())
        self.assertIn("snipe", self.panel())
        for who, text in [("killer", FACTS["place"]), ("victim", "marked to snipe")]:
            self.map_point(*self.screen_point(FACTS[who]))
            self.assertIn(text, self.page.inner_text("#tip"))
        self.show("lines")
        self.assertIn(FACTS["weapon"], self.panel())
        self.assertEqual(self.page.locator("body :is(img, svg, b, i)").count(), 0)

    def test_without_an_atlas_it_shows_the_layout_and_says_how_to_get_one(self) -> None:
        self.open("rooms")
        for tab in self.page.locator("nav button:not([value=exposure])").all():
            tab.click()
            self.assertIn("racc match rooms_senses.bsp", self.panel())
        self.assertRegex(self.panel(), r"item_battery\n.*no move leads to it")
        for view in ["exposure", "lines"]:
            self.show(view)
            self.assertGreater(self.count("r > 200 && b < 180"), 500)

    def test_the_mouse_and_the_keyboard_pan_and_zoom(self) -> None:
        self.open("bare")
        whole, scale, fixed = self.picture(), self.units_per_pixel(), self.map_point(400, 300)
        self.page.mouse.wheel(0, -400)
        expect(self.page.locator("#tip")).to_be_hidden()
        self.assertLess(self.units_per_pixel(), scale / 2)
        self.assertLess(math.dist(self.map_point(400, 300), fixed), 2 * scale)
        self.page.drag_and_drop(
            "canvas",
            "canvas",
            source_position={"x": 400, "y": 300},
            target_position={"x": 300, "y": 350},
        )
        self.assertLess(math.dist(self.map_point(300, 350), fixed), 2 * scale)

        self.page.keyboard.press("0")
        self.assertEqual(self.picture(), whole)
        self.page.keyboard.press("ArrowRight")
        self.assertGreater(self.map_point(400, 300)[0], fixed[0] + 50 * scale)
        self.page.keyboard.press("+")
        self.assertLess(self.units_per_pixel(), scale / 1.4)
        self.page.keyboard.press("PageDown")
        floor = self.page.input_value("#floor")
        self.assertNotEqual(floor, "")
        self.page.reload()
        expect(self.page.locator("#floor")).to_have_value(floor)

    def test_fingers_pinch_and_tap_in_a_narrow_window(self) -> None:
        self.open("match", width=360, touch=True)
        for tab in self.page.locator("nav button").all():
            tab.tap()
            self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 360)
        self.page.tap("canvas", position={"x": 180, "y": 250})
        self.assertLess(math.hypot(*self.tip_point()), 1500)
        scale = self.units_per_pixel()
        screen = self.page.context.new_cdp_session(self.page)
        for kind, spread in [("touchStart", 40), ("touchMove", 80), ("touchMove", 120)]:
            fingers = [{"x": 180 + side * spread, "y": 480, "id": side + 1} for side in (-1, 1)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.assertAlmostEqual(scale / self.units_per_pixel(), 3, delta=0.2)


class Replay(Visit):
    def test_the_slider_ends_at_the_scoreboard(self) -> None:
        self.open("match")
        self.page.press("#time", "End")
        self.assertEqual(self.page.inner_text("#clock"), "1:00.0")
        shown = {
            row.locator("button").inner_text(): row.locator("td").all_inner_texts()[2:]
            for row in self.page.locator("tbody tr").all()
        }
        bots = FACTS["outcome"]["bots"]
        self.assertEqual(shown, {it["name"]: [str(it["kills"]), str(it["deaths"])] for it in bots})
        self.assertIn(FACTS["bot"], shown)
        self.assertEqual(self.page.locator("body img").count(), 0)

    def test_a_death_is_stepped_through_from_the_keyboard_with_what_the_victim_knew(self) -> None:
        self.open("match")
        deaths = self.page.locator("#feed button")
        total = sum(bot["deaths"] for bot in FACTS["outcome"]["bots"])
        self.assertEqual([deaths.count(), self.page.locator("#death-marks *").count()], [total] * 2)
        knew = []
        for index in range(total):
            self.page.keyboard.press("]")
            expect(deaths.nth(index)).to_have_attribute("aria-pressed", "true")
            knew.append(self.page.inner_text("#knowledge"))
        self.assertRegex("".join(knew), r"It sees (?!no enemy)")
        self.assertRegex("".join(knew), r"It heard (steps|shots), \d+ s ago")

        deaths.nth(total // 2).click()
        obituary = deaths.nth(total // 2).inner_text()
        self.assertIn(self.page.inner_text("tbody [aria-pressed=true]"), obituary)
        self.assertRegex(self.panel(), r"What .* knows\s+Goal: \w+, as ")
        start = int(self.page.input_value("#time"))
        for key in "." * 23 + ",":
            self.page.keyboard.press(key)
        self.assertEqual(int(self.page.input_value("#time")), start + 22)
        self.assertIn(f"knew as it died\n\n{obituary}", self.panel())

        clock = self.page.inner_text("#clock")
        self.page.wait_for_url(re.compile(f"time={(start + 22) / 10:.1f}"))
        self.page.reload()
        expect(self.page.locator("#clock")).to_have_text(clock)
        self.assertIn(obituary, self.page.inner_text("#knowledge"))

    def test_choosing_a_bot_moves_the_view_to_it(self) -> None:
        self.open("match")
        self.page.fill("#time", "10")
        box = self.page.locator("canvas").bounding_box()
        assert box
        for row in self.page.locator("tbody tr").all()[:3]:
            row.click()
            x, y = round(box["width"] / 2), round(box["height"] / 2)
            self.assertGreater(
                self.count("[r, g, b] == '240,246,252'", [x - 15, y - 15, 30, 30]), 20
            )

    def test_the_slider_and_the_buttons_take_a_finger_at_a_phones_width(self) -> None:
        self.open("match", width=320, touch=True)
        self.assertEqual(self.page.evaluate("document.documentElement.scrollWidth"), 320)
        box = self.page.locator("#time").bounding_box()
        assert box
        self.assertGreater(box["width"], 280)
        self.page.tap("#time", position={"x": box["width"] / 2, "y": box["height"] / 2})
        self.assertAlmostEqual(int(self.page.input_value("#time")), 300, delta=10)
        self.page.tap("#later-death")
        expect(self.page.locator("#feed [aria-pressed=true]")).to_have_count(1)

    def test_it_plays_and_pauses(self) -> None:
        self.open("match")
        start = self.picture()
        self.page.click("#play")
        expect(self.page.locator("#clock")).not_to_have_text(re.compile(r"0:0[01]"), timeout=60_000)
        self.page.press("canvas", "Space")
        self.assertEqual(self.page.inner_text("#play"), "Play")
        paused = self.picture()
        self.page.wait_for_timeout(300)
        self.assertEqual(self.picture(), paused)
        self.assertNotEqual(paused, start)

    def test_the_chosen_bot_shows_its_fan_its_path_and_its_goal(self) -> None:
        self.open("match")
        self.page.check("#follow")
        self.page.fill("#time", "30")
        box = self.page.locator("canvas").bounding_box()
        assert box
        places, paths, fans = set(), [], []
        for row in self.page.locator("tbody tr").all():
            row.click()
            expect(row.locator("button")).to_have_attribute("aria-pressed", "true")
            self.assertRegex(row.locator("small").inner_text(), r"^[a-z]+")
            places.add(tuple(self.map_point(box["width"] / 2, box["height"] / 2)))
            paths.append(self.count("[r, g, b] == '{},{},{}'".format(*PATH_COLOUR)))
            x, y = round(box["width"] / 2), round(box["height"] / 2)
            fans.append(
                self.count("r > g && r < 1.15 * g && b < 0.85 * g", [x - 40, y - 40, 80, 80])
            )
        self.assertEqual(len(places), len(FACTS["outcome"]["bots"]))
        self.assertGreater(max(paths), 200)
        self.assertGreater(sorted(fans)[len(fans) // 2], 50)


if __name__ == "__main__":
    unittest.main()
