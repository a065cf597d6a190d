#!/bin/sh
# Installs gdbridge on conda-forge's newest Python and checks the course there. Then runs users' code in that Python,
# and in the oldest that is supported.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
PATH="$PATH:$PWD/.octave/bin"

create() { micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@"; }

create "$work/newest" python pip
"$work/newest/bin/python" -m pip install --quiet --disable-pip-version-check --no-compile --root-user-action ignore .
"$work/newest/bin/python" --version
"$work/newest/bin/gdbridge" check

create "$work/oldest" python=3.9 pip
"$work/oldest/bin/python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore 'numpy==1.21.*'
GDBRIDGE_TEST_PYTHONS="$work/newest:$work/oldest" .venv/bin/python -m pytest --quiet tests/execution -k 'newest or oldest'
