"""Whether a window can open here. Qt aborts the process where it cannot, so this is asked first, without Qt."""

import ctypes
import os
import sys

from gaapp.errors import InputError

_QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}


def check_window_can_open() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise _no_display("there is no display to open the window on")
    needed = _QT_LIBRARIES | (_X11_LIBRARIES if platform == "xcb" else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        remedy = f"On Debian or Ubuntu, install them with: sudo apt-get install {' '.join(missing)}\n"
        raise InputError("the window needs system libraries that are missing", remedy=remedy)
    if platform == "xcb" and not _x_server_answers():
        raise _no_display(f"the display {os.environ['DISPLAY']} does not answer")


def _no_display(cause: str) -> InputError:
    command = os.environ.get("GAAPP_COMMAND", "gaapp")  # set by a start script, whose users have no `gaapp` on PATH
    return InputError(
        cause, remedy=f"To train the example in the terminal, run: {command} train --example iris-classic\n"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x_server_answers() -> bool:
    """Whether an X server answers. The connection stays open: an X server resets when its last client leaves."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
