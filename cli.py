"""The launcher in a checkout: `python cli.py solve nim`. It is installed as `coupsur.cli`, and run as `coupsur`."""

from coupsur.cli import commands, main

__all__ = ["commands", "main"]

if __name__ == "__main__":
    main()
