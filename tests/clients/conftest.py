import json
import os
import shutil
import subprocess
import tarfile

import pytest
from filelock import FileLock

from tests.rig.manual import ROOT, examples
from tests.rig.needs import lacking, program

MODULES = ROOT / "node_modules"


@pytest.fixture(scope="session")
def npm():
    """Runs an npm command on the SDK, and returns its output."""
    command = [program("npm"), "--silent", "--workspace", "clients/typescript"]
    if not (MODULES / ".ready").exists():
        lacking("the Node packages: run `make setup-ts`")

    def run(*arguments):
        return subprocess.check_output([*command, *arguments], cwd=ROOT, text=True, timeout=170)

    return run


@pytest.fixture(scope="session")
def app(npm, tmp_path_factory):
    """A project with the packed SDK installed, and these tests and the manual compiled on it."""
    folder = tmp_path_factory.mktemp("app")
    with FileLock(MODULES / ".pack-lock"):
        packed = npm("pack", "--pack-destination", folder).strip()
    with tarfile.open(folder / packed) as archive:
        archive.extractall(folder, filter="data")
    (folder / "node_modules/@fracas").mkdir(parents=True)
    (folder / "package").rename(folder / "node_modules/@fracas/client")
    for name in ("@msgpack", "@types", "ws"):
        (folder / "node_modules" / name).symlink_to(MODULES / name)

    for source in (ROOT / "tests/clients/typescript").glob("*.ts"):
        shutil.copy(source, folder)
    for number, example in enumerate(examples("docs/typescript-sdk.md", "ts")):
        (folder / f"example-{number}.ts").write_text(example, encoding="utf-8")
    options = {"customConditions": [], "types": ["node"], "skipLibCheck": False}
    config = {"extends": str(ROOT / "tsconfig.base.json"), "compilerOptions": options}
    (folder / "tsconfig.json").write_text(json.dumps(config))
    (folder / "package.json").write_text('{"type": "module"}')
    subprocess.run([MODULES / ".bin/tsc"], cwd=folder, check=True, timeout=170)
    return folder


@pytest.fixture(scope="session")
def csharp():
    """The command that runs csharp/Checks.cs, built with the client and the manual's example."""
    dotnet, folder = program("dotnet"), ROOT / "build/csharp"
    folder.mkdir(parents=True, exist_ok=True)
    quiet = {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    # It needs no packages, so its only source of them is a folder that has none.
    options = ["--artifacts-path", folder, "--source", folder, "--disable-build-servers"]
    manual, [example] = folder / "Manual.cs", examples("docs/csharp-sdk.md", "csharp")
    with FileLock(folder / "lock"):
        if not manual.exists() or manual.read_text("utf-8") != example:
            manual.write_text(example, "utf-8")
        command = [dotnet, "build", ROOT / "tests/clients/csharp", *options]
        subprocess.run(command, env=os.environ | quiet, check=True, timeout=170)
    return [dotnet, folder / "bin/Checks/debug/Checks.dll"]
