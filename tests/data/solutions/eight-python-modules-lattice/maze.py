"""Entry point of the lab. The work is in the modules beside this file."""

from carving import generate_maze
from drawing import render, save_path
from searching import find_path, shortest_path

__all__ = ["generate_maze", "find_path", "shortest_path", "render", "save_path"]
