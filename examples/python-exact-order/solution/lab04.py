from Stack import Stack


def solveMaze(maze, startX, startY):
    stack = Stack()
    stack.push((startX, startY))
    step = 1
    maze[startX][startY] = step
    while not stack.isEmpty():
        x, y = stack.peek()
        for r, c in ((x - 1, y), (x, y - 1), (x + 1, y), (x, y + 1)):
            if maze[r][c] == "G":
                return True
            if maze[r][c] == " ":
                step += 1
                maze[r][c] = step
                stack.push((r, c))
                break
        else:
            stack.pop()
    return False
