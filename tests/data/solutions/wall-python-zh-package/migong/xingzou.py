"""行走和去掉回头路"""
from .fangxiang import DOWN, PIANYI, move_forward, turn_left, turn_right


def walk_maze(cells, width, height):
    def tong(pos, heading):
        hang = pos // width + PIANYI[heading][0]
        lie = pos % width + PIANYI[heading][1]
        return hang in range(height) and lie in range(width) and cells[hang * width + lie] != "#"

    def zou(pos, heading):
        # 生成器。题目说原地转向的重复可以省略，所以真的动了才记
        yield pos
        while pos < width * (height - 1):
            heading = turn_right(heading)
            for _ in range(4):  # 按右、前、左、后的顺序试
                if tong(pos, heading):
                    break
                heading = turn_left(heading)
            pos = move_forward(pos, heading, width)
            yield pos

    rukou = min(i for i in range(width) if cells[i] != "#")
    return list(zou(rukou, DOWN))


def remove_backtracking(walk):
    # 记下每一格第一次是从哪里来的，再从出口倒着找回入口
    if not walk:
        return []
    laizi = {walk[0]: None}
    for qian, hou in zip(walk, walk[1:]):
        laizi.setdefault(hou, qian)
    route = []
    pos = walk[-1]
    while pos is not None:
        route.append(pos)
        pos = laizi[pos]
    return route[::-1]
