"""Describes the interpreter that runs it. Any Python 3 can parse it."""

import json
import site
import sys

custom = getattr(sys.modules.get("sitecustomize"), "__file__", None)
facts = {
    "executable": sys.executable,
    "version": sys.version_info[:3],
    "prefixes": [sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix],
    "path": [folder for folder in sys.path if folder],
    "sites": getattr(site, "getsitepackages", list)(),
    "customisation": custom,
}
print("\n" + json.dumps(facts))
