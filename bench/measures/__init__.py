"""The parts of bench/project."""
