"""What PyInstaller is told: a hook for any game, and how to gather a bundle's Python."""

from pathlib import Path


def hook_folders() -> list[str]:
    """PyInstaller calls this, since pyproject.toml names it."""
    return [str(Path(__file__).parent)]
