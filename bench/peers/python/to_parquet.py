"""Converts JSON Lines to Parquet. Usage: to_parquet LIBRARY THREADS INPUT SCHEMA OUTPUT"""

import sys

from bench.peers.python.libraries import LIBRARIES

if __name__ == "__main__":
    LIBRARIES[sys.argv[1]](int(sys.argv[2])).to_parquet(*sys.argv[3:])
