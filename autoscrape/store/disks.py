"""What SQLite must be told about the place of a file."""

from pathlib import Path, PurePath
from urllib.parse import quote

_NETWORK_SYSTEMS = ("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "9p", "fuse.sshfs")


def sqlite_address(path: PurePath) -> str:
    """For an absolute path. `as_uri` would make a share's server the host, which SQLite refuses."""
    place = path.as_posix()
    escaped = quote(place, safe="/:", errors="surrogateescape")
    return f"file://{'' if place.startswith('/') else '/'}{escaped}"


def is_on_network(folder: Path) -> bool:
    """Resolving turns a drive letter that Windows maps to a share into the share's own name."""
    import psutil

    place = folder.resolve()
    if place.drive:
        return place.drive.startswith("\\\\")
    mounts = [m for m in psutil.disk_partitions(all=True) if place.is_relative_to(m.mountpoint)]
    mounts.sort(key=lambda mount: len(mount.mountpoint))
    return bool(mounts) and mounts[-1].fstype in _NETWORK_SYSTEMS
