"""The folders in which calcvm keeps its own files.

platformdirs is not used: it ignores an XDG variable that holds a relative or a Windows path, where
earlier releases kept games, and it fails for a user who has no home.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from .errors import CalcError
from .files import cannot_write
from .language import tr

STATE_VARIABLE = "XDG_STATE_HOME"
CACHE_VARIABLE = "XDG_CACHE_HOME"
USUAL_STATE_HOME = "~/.local/state"  # on every system
OWNER_ONLY = 0o700
WRITABLE_BY_OTHERS = 0o022


def state_folder(*parts: str) -> Path:
    """Create and return the folder for the history, games and progress, or a subfolder of it."""
    return make_folder(own_folder(STATE_VARIABLE, USUAL_STATE_HOME).joinpath(*parts))


def state_folders_to_read(*parts: str) -> list[Path]:
    """Return today's state folder or its subfolder, and then those that earlier releases used.

    Today's is created if need be. If XDG_STATE_HOME does not start with /, older releases either
    ignored it or did not expand its ~, so both of those places are searched too.
    """
    folders = [state_folder(*parts)]
    setting = os.environ.get(STATE_VARIABLE, "")
    if setting and not setting.startswith("/"):
        folders.append(Path(setting, "calcvm", *parts))
        with suppress(CalcError):
            folders.append(expand_home(USUAL_STATE_HOME, STATE_VARIABLE).joinpath("calcvm", *parts))
    by_real_path = {os.path.realpath(folder): folder for folder in folders}  # without repeats
    return [folder for folder in by_real_path.values() if os.path.isdir(folder)]


def find_state_file(name: str) -> Path:
    """Return the path of a file in any release's state folder, or else in today's."""
    paths = [folder / name for folder in state_folders_to_read()]
    return next(filter(os.path.exists, paths), state_folder() / name)


def cache_folder(*parts: str) -> Path:
    """Create and return the folder for what can be made again, or a subfolder of it.

    Only its owner may write there, since it holds code that calcvm will run.
    """
    folder = make_folder(own_folder(CACHE_VARIABLE, usual_cache_home()))
    try:
        if folder.stat().st_mode & WRITABLE_BY_OTHERS:
            folder.chmod(OWNER_ONLY)
    except OSError as error:
        raise cannot_write(folder, error) from None
    return make_folder(folder.joinpath(*parts))


def usual_cache_home() -> str:
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    return "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"


def own_folder(variable: str, usual_parent: str) -> Path:
    """Return calcvm's folder under the one that this environment variable names, or the usual."""
    return expand_home(os.environ.get(variable) or usual_parent, variable) / "calcvm"


def expand_home(path: str, variable: str) -> Path:
    """Return the path with any ~ expanded. Raise CalcError if there is no home for that.

    The error advises setting the environment variable `variable`. As in a shell, a ~ before a name
    that is no user's is an ordinary character.
    """
    expanded = Path(os.path.expanduser(path))
    if expanded.parts[:1] == ("~",):
        raise CalcError(tr("there is no home folder"), tr("set {name}", name=variable))
    return expanded


def make_folder(folder: Path) -> Path:
    """Create `folder` and its parents if they are missing, and return it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise cannot_write(folder, error) from None
    return folder
