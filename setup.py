"""`COMPILE_FRACAS=1 pip install .` compiles the modules listed in pyproject.toml, with mypyc.

Without that variable this file changes nothing, and no compiler is needed.
"""

import os
import tomllib
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Extension, setup
from setuptools.command.bdist_wheel import bdist_wheel

PYPROJECT = tomllib.loads(Path("pyproject.toml").read_text())
COMPILED = PYPROJECT["tool"]["fracas"]["compiled"]


def translated_to_c(scratch: Path) -> list[Extension]:
    from mypyc.build import mypycify  # It is installed only after this file's first run.

    # mypy names a module by its path, so it gets the layout of an installed copy.
    (scratch / "fracas").mkdir()
    for folder in PYPROJECT["tool"]["setuptools"]["package-dir"].values():
        (scratch / "fracas" / folder).symlink_to(Path(folder).resolve())
    with chdir(scratch):
        files = [f"fracas/{file}" for file in COMPILED["modules"]]
        return mypycify(
            ["--explicit-package-bases", "--follow-imports=silent", *files],
            opt_level=os.environ.get("MYPYC_OPT_LEVEL", "2"),
            debug_level="0",
            group_name="fracas.compiled",
            target_dir=str(scratch / "c"),
        )


if os.environ.get("COMPILE_FRACAS") == "1":
    # Nothing is left in build/, where a later wheel would pick it up.
    with TemporaryDirectory() as scratch:

        class CompiledWheel(bdist_wheel):
            def run(self) -> None:
                self.distribution.ext_modules = translated_to_c(Path(scratch))
                self.root_is_pure = False
                super().run()

        setup(
            setup_requires=[*COMPILED["requires"], *PYPROJECT["project"]["dependencies"]],
            cmdclass={"bdist_wheel": CompiledWheel},
            options={"build": {"build_base": f"{scratch}/build"}},
        )
else:
    setup()
