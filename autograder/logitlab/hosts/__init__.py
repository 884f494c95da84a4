"""Gradescope and otter: making a release, and what runs inside its autograder.zip.

On the instructor's machine, start with `release`. It packs the engine with `autograder_zip` and
writes the files with `release_folder`. On the host, start with `runner`, which grades the one
submission; under `otter run`, `otter_plugin` starts it. `bundle` is the layout that both sides
share.

It may import `build` and the layers below that. What runs on the host must do without the libraries
that only building needs: `requirements` lists those that it gets.
"""
