"""Three releases of a studio's own mode, `bout`, whose second rules version hits harder."""

from fracas.cli.commands.new import new


def releases(folder):
    """For each release, the environment in which a server finds it."""
    new(folder / "bout")
    source = folder / "bout/src/bout"
    points = {
        "old": {"bout": 1},
        "new": {"bout": 2},
        "both": {"bout": 2, "bout.v1": 1},
    }
    for release, versions in points.items():
        info = folder / release / "bout-1.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: bout\nVersion: 1\n")
        lines = [f"{name} = bout{version}.mode:BoutMode" for name, version in versions.items()]
        (info / "entry_points.txt").write_text("\n".join(["[fracas.modes]", *lines]))
        for version in versions.values():
            _copy(source, folder / release / f"bout{version}", version)
    return {release: {"PYTHONPATH": str(folder / release)} for release in points}


def _copy(source, target, version):
    for file in filter(lambda path: path.is_file(), source.rglob("*")):
        text = file.read_text().replace("from bout.", f"from bout{version}.")
        text = text.replace("rules_version = 1", f"rules_version = {version}")
        text = text.replace("between(1,", f"between({version},")
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text)
