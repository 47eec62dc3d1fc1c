"""Packages from conda-forge, whose Python runs from any folder."""

import asyncio
from pathlib import Path

import rattler
from common import BUILD

# What the solver is told of each system, in place of what it would detect on this one.
_OLDEST = {
    "linux-64": {"__linux": "5", "__unix": "0", "__glibc": "2.34"},
    "win-64": {"__win": "10"},
}
_PREFIX = "/opt/cartstudio"  # for the few files that name their own place


def fetch(platform: str, *wanted: str) -> tuple[Path, dict[str, rattler.PrefixRecord]]:
    """The folder that they are installed in, and every package there by name."""
    folder = BUILD / "conda" / "-".join([platform, *wanted])
    if not (folder / "complete").exists():
        asyncio.run(_install(platform, wanted, folder))
        (folder / "complete").touch()
    records = map(rattler.PrefixRecord.from_path, folder.glob("conda-meta/*.json"))
    return folder, {record.name.normalized: record for record in records}


async def _install(platform: str, wanted: tuple[str, ...], folder: Path) -> None:
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _OLDEST[platform].items()
    ]
    records = await rattler.solve(
        ["conda-forge"], wanted, platforms=[platform, "noarch"], virtual_packages=system
    )
    await rattler.install(
        records,
        folder,
        cache_dir=BUILD / "conda" / "packages",
        platform=rattler.Subdir(platform),
        show_progress=False,
        alternative_target_prefix=_PREFIX,
    )
