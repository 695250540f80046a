"""`python -m broadhead` is the `broadhead` command."""

import _broadhead_launcher

if __name__ == "__main__":
    _broadhead_launcher.main()
