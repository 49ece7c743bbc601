"""Builds the wheel with the standard library alone, so that the sample needs nothing installed."""

import base64
import hashlib
import zipfile
from pathlib import Path

NAME, VERSION = "tally", "0.1.0"
INFO = f"{NAME}-{VERSION}.dist-info"

files = {p.relative_to("src").as_posix(): p.read_bytes() for p in sorted(Path("src").rglob("*.py"))}
files[f"{INFO}/METADATA"] = f"Metadata-Version: 2.1\nName: {NAME}\nVersion: {VERSION}\n".encode()
files[f"{INFO}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
files[f"{INFO}/entry_points.txt"] = b"[console_scripts]\ncheck = tally:check\ncount = tally:count\n"

record = ""
for name, content in files.items():
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    record += f"{name},sha256={digest},{len(content)}\n"
files[f"{INFO}/RECORD"] = f"{record}{INFO}/RECORD,,\n".encode()

Path("dist").mkdir(exist_ok=True)
with zipfile.ZipFile(f"dist/{NAME}-{VERSION}-py3-none-any.whl", "w") as wheel:
    for name, content in files.items():
        wheel.writestr(name, content)
