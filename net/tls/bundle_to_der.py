"""Writes the certificates of a PEM bundle in DER, one after the other.

usage: bundle_to_der.py BUNDLE OUTPUT
"""

import base64
import re
import sys
from pathlib import Path

bundle, output = map(Path, sys.argv[1:])
blocks = re.findall(b"-----BEGIN CERTIFICATE-----(.*?)-----END CERTIFICATE-----", bundle.read_bytes(), re.S)
if not blocks:
    sys.exit(f"{bundle} holds no PEM certificate; set R2_CA_BUNDLE to a CA bundle")
output.write_bytes(b"".join(map(base64.b64decode, blocks)))
