"""A compiler launcher with which a build elsewhere finds the dev build's objects in ccache.

ccache makes paths relative to the build folder, so two builds ask it the same if their sources and
their Python packages lie at the same relative places. pip puts pyarrow and nanobind in a temporary
folder; this links that to where the checkout has its own. ccache still compares every file's bytes.

Arguments: the checkout's site-packages, relative to it; then the compiler's command.
"""

import contextlib
import os
import re
import sys

place, *command = sys.argv[1:]
sources = os.path.abspath("../..")
link = os.path.join(sources, place)
for index, word in enumerate(command):
    if found := re.fullmatch(r"(-I|)(/.*/site-packages)(/.*)", word):
        flag, packages, rest = found.groups()
        os.makedirs(os.path.dirname(link), exist_ok=True)
        with contextlib.suppress(FileExistsError):
            os.symlink(packages, link)
        command[index] = flag + link + rest
os.execvpe("ccache", ["ccache", *command], os.environ | {"CCACHE_BASEDIR": sources})
