# The PyInstaller recipe. packaging/build runs it; on Windows, run `pyinstaller packaging/bundle/gaapp.spec`.

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtGui import QImage

os.environ["NUMBA_CPU_NAME"] = "generic"  # kernels for any processor; numba reads this as it loads

import gaapp
from gaapp.api.formula import compile_kernels
from gaapp.formula.compiling import BUNDLED, folders_in_use

project = Path(SPECPATH).parents[1]
icon = str(Path(workpath) / "gaapp.png")
QImage(str(project / "gaapp/assets/icon.svg")).scaled(256, 256).save(icon)

compile_kernels()
kernels = [(str(folder), f"gaapp/formula/{BUNDLED.name}/{folder.name}") for folder in folders_in_use()]

analysis = Analysis(
    [str(Path(SPECPATH) / "entry.py")],
    pathex=[str(project)],
    # Commands and tabs are imported by name.
    hiddenimports=[
        *collect_submodules("gaapp", filter=lambda name: name != "gaapp.sklearn"),
        "ziamath.fonts",
        "ziafont.fonts",
    ],
    datas=kernels + [file for package in ("gaapp", "ziamath", "ziafont", "latex2mathml") for file in collect_data_files(package)],
    module_collection_mode={"gaapp.formula": "pyz+py"},  # kernels are found by a hash of their sources
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    # What the development environment holds and libraries import only if they find it.
    excludes=["dask", "distributed", "jax", "mypy", "onnxruntime", "openpyxl", "pytest", "scipy", "sklearn", "sympy", "tkinter"],
)
archive = PYZ(analysis.pure)


def program(name, console):
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon if sys.platform != "linux" else None)


# Windows and macOS tell programs with a terminal from those without.
programs = [program("gaapp", True)] if sys.platform == "linux" else [program("gaapp-window", False), program("gaapp", True)]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="gaapp")

if sys.platform == "darwin":
    document = {"CFBundleTypeName": "gaapp project", "CFBundleTypeExtensions": ["gaapp"], "CFBundleTypeRole": "Editor"}
    # PyInstaller would take all but the first of these from the last program, which is the terminal's.
    info = {"CFBundleDocumentTypes": [document], "CFBundleExecutable": "gaapp-window", "LSBackgroundOnly": False, "NSHighResolutionCapable": True}
    BUNDLE(folder, name="gaapp.app", icon=icon, version=gaapp.__version__, info_plist=info)
