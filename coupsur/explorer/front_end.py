"""The browser-side scripts and styles, from which the widget and the page are assembled."""

from importlib.resources import files

SHARED_SCRIPTS = ("clicks.js", "board.js", "explorer.js")


def joined(*names: str) -> str:
    """Concatenate these files. The widget and the page each take a single script, so no script imports."""
    return "\n".join((files(__package__) / name).read_text("utf-8") for name in names)
