# 有这个文件才算一个包
from .fangxiang import DOWN, LEFT, UP, RIGHT
from .fangxiang import turn_right, turn_left, wheres_ahead, move_forward
from .duqu import load_maze
from .xingzou import walk_maze, remove_backtracking
