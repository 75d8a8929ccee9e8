"""Using the page as a person would."""

import pysubs2
from playwright.sync_api import Page, expect

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MILLISECONDS = 60_000
expect.set_options(timeout=PATIENCE_MILLISECONDS)


def press(page: Page, *keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)


def retype(page: Page, text: str) -> None:
    press(page, "Enter", "ControlOrMeta+a")
    page.keyboard.insert_text(text)
    press(page, "Enter")
    expect(page.locator(".editor")).to_have_count(0)


def download(page: Page, key: str | None = None) -> list[tuple[int, int, str]]:
    with page.expect_download() as started:
        press(page, key) if key else page.get_by_role("button", name="SRT").click()
    cues = pysubs2.SSAFile.from_string(started.value.path().read_text(encoding="utf-8"))
    return [(cue.start, cue.end, cue.plaintext) for cue in cues]


def review(page: Page, address: str = "#?file=1") -> None:
    page.goto(address)
    expect(selected(page)).to_be_visible()


def selected(page: Page):
    return page.locator('.line[aria-current="true"]')


def saved(page: Page) -> None:
    expect(page.locator(".saved")).to_have_text("All saved")


def drag(page: Page, selector: str, start: tuple[float, float], end: tuple[float, float]) -> None:
    """Between two places, given as shares of an element's width and height."""
    area = page.locator(selector).bounding_box()
    (x, y), (u, v) = (
        (area["x"] + across * area["width"], area["y"] + down * area["height"])
        for across, down in (start, end)
    )
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(u, v, steps=4)
    page.mouse.up()


class Held:
    """Keeps the page's saves from reaching the server until `release`."""

    def __init__(self, page: Page) -> None:
        self._routes, self._holding = [], True
        page.route(
            "**/steps", lambda route: self._routes.append(route) if self._holding else route.continue_()
        )

    def release(self) -> None:
        self._holding = False
        for route in self._routes:
            route.continue_()
