"""主程序。具体的函数分开放在 migong 文件夹里，请老师一起下载。"""
from migong import *

if __name__ == "__main__":
    try:
        name = input("请输入迷宫文件名（直接回车是 maze1.txt）：").strip('" ')
    except EOFError:
        name = ""
    try:
        cells, width, height = load_maze(name or "maze1.txt")
    except (OSError, ValueError) as e:
        print("读取失败：", e)
    else:
        walk = walk_maze(cells, width, height)
        route = remove_backtracking(walk)
        for p in route:
            print("Current position: (" + str(p // width) + "," + str(p % width) + ")")
        print("一共走过 " + str(len(walk)) + " 个位置（不算原地转向）")
        print("直接路线有 " + str(len(route)) + " 个位置")
        print("Maze solved")
