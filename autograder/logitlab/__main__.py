"""Run the command line as `python -m logitlab`."""

from logitlab.cli import main

if __name__ == "__main__":
    main()
