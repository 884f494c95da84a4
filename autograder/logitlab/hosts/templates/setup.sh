#!/usr/bin/env bash
# Installs Python @PYTHON@ and the pinned libraries in /opt/logitlab, where an unprivileged user can
# read them. Gradescope itself runs on the system's Python, so nothing is installed into that.
set -euo pipefail
umask 022

if ! python3 -m pip --version >/dev/null 2>&1; then  # as in the image of `otter grade`
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-pip
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
options=(--no-cache-dir --disable-pip-version-check --no-warn-script-location --only-binary :all:)

# py-rattler is the conda project's installer library. It fetches Python from conda-forge.
python3 -m pip install "${options[@]}" --target "$scratch/installer" py-rattler==0.28.0
PYTHONPATH="$scratch/installer" python3 - "$scratch/cache" <<'PYTHON'
import asyncio
import os
import sys

import rattler


async def install_python(cache):
    records = await rattler.solve(
        ["conda-forge"],
        ["python @PYTHON@.*", "pip"],
        gateway=rattler.Gateway(cache_dir=cache),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, "/opt/logitlab", cache_dir=cache, show_progress=False)


asyncio.run(install_python(sys.argv[1]))
os._exit(0)  # rattler's threads can abort an ordinary exit, after the work is done
PYTHON

/opt/logitlab/bin/python -I -m pip install "${options[@]}" -r /autograder/source/requirements.txt
if grep -q '^matplotlib==' /autograder/source/requirements.txt; then
    /opt/logitlab/bin/python -I -c "import matplotlib.pyplot"  # lists the fonts now, not at each run
fi
chmod -R a+rX /opt/logitlab
