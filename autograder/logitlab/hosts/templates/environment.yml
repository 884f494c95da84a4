# `otter grade` cannot build its image without this file. setup.sh installs the same.
channels: [conda-forge]
dependencies:
  - python=@PYTHON@
  - pip
  - pip: [-r requirements.txt]
