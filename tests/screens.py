"""Chromium at the two widths at which the page and the explorer are tested."""

from contextlib import contextmanager

SCREENS = {
    "desktop": {"viewport": {"width": 1200, "height": 800}},
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}


@contextmanager
def screen(browser, name):
    """A tab with no network. No script on it may fail, and nothing may stick out at the side."""
    context = browser.new_context(**SCREENS[name], offline=True)
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("console", lambda message: faults.append(message.text))
    yield Panel(tab, name == "phone")
    assert faults == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= SCREENS[name]["viewport"]["width"]
    context.close()


class Panel:
    def __init__(self, tab, is_touched):
        self.tab, self._is_touched = tab, is_touched
        self.status, self.note, self.error, self.played, self.position, self.help, self.board = (
            tab.locator(f".coupsur-{name}")
            for name in ("status", "note", "error", "played", "position", "help", "board")
        )
        self.moves = tab.locator(".coupsur-moves button")

    def _hit(self, target):
        return target.tap() if self._is_touched else target.click()

    def click(self, cells):
        for cell in cells.split():
            self._hit(self.tab.locator(f'[data-cell="{cell}"]'))

    def press(self, name):
        self._hit(self.tab.get_by_role("button", name=name, exact=True))

    def labels(self):
        found = self.tab.locator(".coupsur-label")
        return dict(found.evaluate_all("all => all.map((one) => [one.dataset.on, one.textContent])"))
