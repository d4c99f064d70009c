"""Whose certificates the HTTP client believes: this computer's authorities, and Mozilla's."""

import os
import ssl
from pathlib import Path

import certifi
import pycurl


def trust_options() -> dict[int, object]:
    """SSL_CERT_FILE replaces both lists. No file is named: libcurl takes few letters in a path."""
    system = ssl.get_default_verify_paths()
    chosen = os.environ.get("SSL_CERT_FILE")
    files = [chosen] if chosen else [system.openssl_cafile, certifi.where()]
    authorities = b"\n".join(Path(file).read_bytes() for file in files if Path(file).is_file())
    options: dict[int, object] = {pycurl.CAINFO_BLOB: authorities + b"\n"}
    if system.capath:
        options[pycurl.CAPATH] = os.fsencode(system.capath)
    if not chosen:
        options[pycurl.SSL_OPTIONS] = pycurl.SSLOPT_NATIVE_CA  # where the list is not a file
    return options
