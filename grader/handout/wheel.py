"""Writing wheels, so that what is handed out never has to find the grader on a package index."""

import base64
import csv
import hashlib
import io
import re
import zipfile
from collections.abc import Collection, Mapping
from importlib.metadata import Distribution

from grader.api.program import Files
from grader.core.storage import digest


def wheel_of(
    installed: Distribution, version: str, contents: Files, edition: str, unneeded: Collection[str] = ()
) -> dict[str, bytes]:
    """The file under its name. The version follows the contents, or pip would keep an older kit's copy."""
    version = f"{version.partition('+')[0]}+{edition}{digest(dict(contents))[:8]}"
    stem = f"{re.sub(r'[-_.]+', '_', installed.name).lower()}-{version}"
    needs = [need for need in installed.requires or () if "extra ==" not in need]
    texts = {
        "METADATA": [
            "Metadata-Version: 2.1",
            f"Name: {installed.name}",
            f"Version: {version}",
            *(f"Requires-Python: {python}" for python in installed.metadata.get_all("Requires-Python", [])),
            *(f"Requires-Dist: {need}" for need in needs if re.split(r"[^\w.-]", need)[0] not in unneeded),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            "Generator: maze-grader",
            "Root-Is-Purelib: true",
            "Tag: py3-none-any",
        ],
        "entry_points.txt": (installed.read_text("entry_points.txt") or "").splitlines(),
    }
    info = {f"{stem}.dist-info/{name}": "\n".join([*lines, ""]).encode() for name, lines in texts.items()}
    files = {**contents, **info}
    record_name, record = f"{stem}.dist-info/RECORD", io.StringIO()
    rows = [(name, f"sha256={_checksum(content)}", len(content)) for name, content in files.items()]
    csv.writer(record).writerows([*rows, (record_name, "", "")])
    return {f"{stem}-py3-none-any.whl": zipped(files | {record_name: record.getvalue().encode()})}


def _checksum(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """Scripts are marked as runnable, also when the zip is made on Windows."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
