"""The Python API, which the command line and the window are built on."""
