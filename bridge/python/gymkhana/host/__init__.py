"""The program with which train steps a Python environment. It is built into train, and needs no installing."""
