#!/bin/sh
# usage: install-cpu-torch.sh PYTHON
# On Linux, PyPI's torch brings about 3 GB of CUDA. This installs the CPU build of the pinned version in its place.
# Where that cannot be had it does nothing, and the install that follows takes PyPI's.
[ "$(uname)" = Linux ] || exit 0

python=$1
wanted="$(grep '^torch==' "$(dirname "$0")/constraints.txt")+cpu"

install() {
  "$python" -m pip install --quiet --disable-pip-version-check --no-deps --retries 1 --timeout 10 "$@" "$wanted" 2>/dev/null
}

# Pip's own sources come first, since a mirror may hold it.
install || install --index-url "${TORCH_INDEX:-https://download.pytorch.org/whl/cpu}" ||
  echo "The CPU build of torch could not be had, so PyPI's is installed, with about 3 GB of CUDA."
