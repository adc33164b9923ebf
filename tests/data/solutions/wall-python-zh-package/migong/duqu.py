"""读取迷宫文件"""
import re


def load_maze(filename):
    # 不知道文件是什么编码，挨个试
    for bianma in ("utf-8-sig", "gbk", "latin-1"):
        try:
            with open(filename, encoding=bianma) as f:
                text = f.read()
            break
        except UnicodeDecodeError:
            continue
    _, width, height, body = re.split("([0-9]+)[ \t\n]+([0-9]+)", text, maxsplit=1)
    width, height = int(width), int(height)
    cells = re.findall("[^ \t\n]", body)
    if len(cells) < width * height:
        raise ValueError("格子的个数不够")
    return cells[:width * height], width, height
