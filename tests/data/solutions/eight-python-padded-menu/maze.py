# Maze lab, the textbook way: a wall of sentinels round the grid,
# a stack of [x, y, direction], and a queue in an array with a "pre" field.
import random

DX = [0, 0, 1, 1, 1, -1, -1, -1]
DY = [1, -1, 0, 1, -1, 0, 1, -1]


def addBorder(grid):
    n = len(grid[0])
    mg = [[1] * (n + 2)]
    for row in grid:
        mg.append([1] + row + [1])
    mg.append([1] * (n + 2))
    return mg


def generate_maze(rows, cols):
    grid = []
    for i in range(rows):
        grid.append([])
        for j in range(cols):
            grid[i].append(random.randint(0, 1))
    # dig one way through so that it can be solved
    x = y = 0
    grid[0][0] = 0
    while x != rows - 1 or y != cols - 1:
        k = random.randint(1, 3)
        if k != 1 and x < rows - 1:
            x += 1
        if k != 2 and y < cols - 1:
            y += 1
        grid[x][y] = 0
    return grid


def find_path(grid):
    m, n = len(grid), len(grid[0])
    mg = addBorder(grid)
    if mg[1][1] == 1 or mg[m][n] == 1:
        return []
    st = [[1, 1, 0]]
    mg[1][1] = -1
    while len(st) > 0:
        x, y, d = st[-1]
        if x == m and y == n:
            return [(e[0] - 1, e[1] - 1) for e in st]
        while d < 8 and mg[x + DX[d]][y + DY[d]] != 0:
            d += 1
        if d == 8:
            st.pop()  # dead end, go back
        else:
            st[-1][2] = d + 1
            mg[x + DX[d]][y + DY[d]] = -1
            st.append([x + DX[d], y + DY[d], 0])
    return []


def shortest_path(grid):
    m, n = len(grid), len(grid[0])
    mg = addBorder(grid)
    if mg[1][1] == 1 or mg[m][n] == 1:
        return []
    sq = [(1, 1, -1)]
    mg[1][1] = -1
    front = 0
    while front < len(sq):
        x, y, pre = sq[front]
        if x == m and y == n:
            path = []
            while front != -1:
                x, y, front = sq[front]
                path.append((x - 1, y - 1))
            path.reverse()
            return path
        for d in range(8):
            i, j = x + DX[d], y + DY[d]
            if mg[i][j] == 0:
                mg[i][j] = -1
                sq.append((i, j, front))
        front += 1
    return []


def render(grid, route):
    mg = addBorder(grid)
    if route != None:
        for x, y in route:
            mg[x + 1][y + 1] = 2
    s = ""
    for i in range(len(mg)):
        for j in range(len(mg[0])):
            if i == 0 or j == 0 or i == len(mg) - 1 or j == len(mg[0]) - 1:
                s += "▲"
            else:
                s += "□■☆"[mg[i][j]]
        s += "\n"
    return s


def save_path(route, filename):
    f = open(filename, "w")
    for p in route:
        f.write("(%d,%d)\n" % (p[0] + 1, p[1] + 1))
    f.close()


def askSize(what):
    while True:
        s = input(what + " (1-49): ").strip()
        if s.isdecimal() and 1 <= int(s) <= 49:
            return int(s)
        print("Bad size.")


if __name__ == "__main__":
    while True:
        choice = input("1 Type a maze   2 Random maze   3 Quit\n> ").strip()
        if choice == "3":
            break
        if choice not in ("1", "2"):
            continue
        m = askSize("Rows")
        n = askSize("Columns")
        if choice == "1":
            digits = []
            while len(digits) < m * n:
                digits += [int(ch) for ch in input() if ch in "01"]
            g = [digits[i * n:i * n + n] for i in range(m)]
        else:
            g = generate_maze(m, n)
        print(render(g, None))
        p = shortest_path(g)
        if p:
            print(render(g, p))
            save_path(p, "route.txt")
        else:
            print("此迷宫无解")
        input("Press Enter")
