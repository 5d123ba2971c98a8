#!/bin/bash
# Installs the committed cxg from a built wheel and from a git URL, outside the checkout, and times
# each one's first sentence. On Linux that runs without a network.
set -eu
checkout=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
offline=$(unshare -rn true 2>/dev/null && echo "unshare -rn" || true)

python3 -m pip wheel -q --no-deps "git+file://$checkout"
for source in ./*.whl "git+file://$checkout"; do
    python3 -m venv --clear venv
    venv/bin/pip install -q "$source"
    TIMEFORMAT="${source%%:*}${offline:+, offline}: %R s"
    time $offline venv/bin/cxg comprehend "Sarah gives Peter a new watch."
done
