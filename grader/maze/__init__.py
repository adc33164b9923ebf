"""Mazes as data: grids, files, generators and pictures. Nothing here knows a lab's rules."""
