# -*- coding: utf-8 -*-
"""
沿墙走迷宫（在 Spyder 里写的）
思路：状态 = 位置*4 + 朝向。先用 numpy 算出所有状态的下一个状态，走的时候查表。
"""
#%% 导入
import re
import numpy as np

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3

#%% 移动（传数组也能用）
def turn_right(heading):
    return (heading + 1) % 4

def turn_left(heading):
    return (heading - 1) % 4

def wheres_ahead(pos, heading, width):
    # 偶数是上下，奇数是左右
    return pos + (1 - heading % 2) * (1 - heading) * width + heading % 2 * (heading - 2)

def move_forward(pos, heading, width):
    return wheres_ahead(pos, heading, width)

#%% 读数据
def load_maze(filename):
    with open(filename, 'r', encoding='utf-8-sig', errors='replace') as fp:
        data = fp.read()
    head = re.search(r'([0-9]+)\s+([0-9]+)', data)
    W, H = map(int, head.groups())
    data = data[head.end():]
    for blank in ' \t\n':
        data = data.replace(blank, '')
    return data[:W * H], W, H

#%% 行走
def walk_maze(cells, width, height):
    A = np.array([c != '#' for c in cells]).reshape(height, width)
    B = np.pad(A, 1)
    # 每一格的下、左、上、右通不通
    front = np.stack([B[2:, 1:-1], B[1:-1, :-2], B[:-2, 1:-1], B[1:-1, 2:]], axis=-1).reshape(-1, 4)
    right = np.roll(front, -1, axis=1)
    P = np.arange(A.size).reshape(-1, 1)
    D = np.arange(4)
    R = turn_right(D)
    T = np.select([right, front],
                  [move_forward(P, R, width) * 4 + R, move_forward(P, D, width) * 4 + D],
                  P * 4 + turn_left(D)).ravel()
    s = int(A[0].argmax()) * 4 + DOWN
    result = [s // 4]
    while result[-1] < A.size - width:
        s = T.item(s)
        result.append(s // 4)
    return result

#%% 去回头路
def remove_backtracking(walk):
    # 同一格第一次和最后一次出现之间的 (first, last] 都不要，用差分加前缀和标出来
    n = len(walk)
    if n == 0:
        return []
    first = dict(zip(reversed(walk), range(n - 1, -1, -1)))
    last = dict(zip(walk, range(n)))
    diff = np.zeros(n + 1, dtype=int)
    diff[np.array(list(first.values())) + 1] += 1
    diff[np.array(list(last.values())) + 1] -= 1
    return np.array(walk)[diff.cumsum()[:n] == 0].tolist()

#%% 运行并画图
if __name__ == '__main__':
    for k in (1, 2, 3):
        try:
            cells, W, H = load_maze(f'maze{k}.txt')
        except FileNotFoundError:
            print(f'第{k}个迷宫不在当前目录，跳过')
            continue
        walk = walk_maze(cells, W, H)
        route = remove_backtracking(walk)
        pic = np.where(np.array(list(cells)) == '#', '墙', '\u3000')
        pic[route] = '走'
        print(f'第{k}个迷宫：')
        for line in pic.reshape(H, W):
            print(''.join(line))
        for p in route:
            print(f'Current position: ({p // W},{p % W})')
        print(f'total steps:{len(walk)}')
        print(f'directory steps:{len(route)}')
        print('Maze solved')
