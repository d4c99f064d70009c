#!/usr/bin/env python3
"""The same as the `autoscrape` command."""

from autoscrape.cli.main import main

if __name__ == "__main__":
    main()
