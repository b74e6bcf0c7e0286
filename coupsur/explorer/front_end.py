"""The scripts and styles of the browser's side, which the widget and the page put together."""

from importlib.resources import files

SHARED_SCRIPTS = ("clicks.js", "board.js", "explorer.js")


def joined(*names: str) -> str:
    """Both anywidget and a page of one file take a single script, so the scripts are joined, and import nothing."""
    return "\n".join((files(__package__) / name).read_text("utf-8") for name in names)
