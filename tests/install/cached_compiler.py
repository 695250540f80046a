"""A compiler launcher with which a build elsewhere finds the dev build's objects in ccache.

ccache makes paths relative to the build folder, so two builds ask it the same if their sources and
Arrow's headers lie at the same relative places. pip puts the headers in a temporary folder; this
links them to where the checkout has them. ccache still compares the content of every file.

Arguments: where the headers are in the checkout, relative to it; then the compiler's command.
"""

import contextlib
import os
import sys

place, *command = sys.argv[1:]
sources = os.path.abspath("../..")
link = os.path.join(sources, place)
for index, word in enumerate(command):
    if word.endswith("/pyarrow/include"):
        os.makedirs(os.path.dirname(link), exist_ok=True)
        with contextlib.suppress(FileExistsError):
            os.symlink(word, link)
        command[index] = link
os.execvpe("ccache", ["ccache", *command], os.environ | {"CCACHE_BASEDIR": sources})
