# -*- coding: utf-8 -*-
"""把迷宫放到复平面上：z = 列 + 行·i。虚轴朝下，所以乘 i 就是右转。"""
import re
import sys
from pathlib import Path

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3
单位根 = (1j, -1 + 0j, -1j, 1 + 0j)

turn_right = lambda heading: 单位根.index(单位根[heading] * 1j)
turn_left = lambda heading: 单位根.index(单位根[heading] * -1j)


def 编号(z, 宽):
    return int(z.imag) * 宽 + int(z.real)


def wheres_ahead(pos, heading, width):
    return pos + 编号(单位根[heading], width)  # 编号是线性的


move_forward = wheres_ahead  # 这两个其实是同一个函数


def load_maze(filename):
    字节 = Path(filename).read_bytes()
    try:
        文本 = 字节.decode("utf-8-sig")
    except UnicodeError:
        文本 = 字节.decode("gb18030")
    宽, 高, 其余 = re.match(r"\s*(\d+)\s+(\d+)(.*)", 文本, re.S | re.A).groups()
    宽, 高 = int(宽), int(高)
    return re.sub(r"[ \t\r\n]", "", 其余)[:宽 * 高], 宽, 高


def walk_maze(cells, width, height):
    通路 = {complex(k % width, k // width) for k, c in enumerate(cells) if c != "#"}
    z, v = next(complex(x) for x in range(width) if x in 通路), 1j
    轨迹 = [z]
    while z.imag < height - 1:
        if z + v * 1j in 通路:
            v *= 1j
            z += v
        elif z + v in 通路:
            z += v
        else:
            v *= -1j
        轨迹.append(z)
    return [编号(点, width) for 点 in 轨迹]


def remove_backtracking(walk):
    # 每到一格，直接跳到最后一次经过它之后，中间的都是白走
    最后一次 = {p: t for t, p in enumerate(walk)}
    路线, t = [], 0
    while t < len(walk):
        路线.append(walk[t])
        t = 最后一次[walk[t]] + 1
    return 路线


if __name__ == "__main__":
    for 文件 in sys.argv[1:] or sorted(Path().glob("maze*.txt")):
        格子, 宽, 高 = load_maze(文件)
        过程 = walk_maze(格子, 宽, 高)
        路线 = remove_backtracking(过程)
        print(f"【{文件}】宽{宽}，高{高}")
        print(*(f"Current position: ({p // 宽},{p % 宽})" for p in 路线), sep="\n")
        print(f"total steps:{len(过程)}\ndirectory steps:{len(路线)}\nMaze solved")
