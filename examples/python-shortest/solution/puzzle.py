from collections import deque


def solve_puzzle(board, source, destination):
    came_from = {source: None}
    queue = deque([source])
    while queue:
        cell = queue.popleft()
        if cell == destination:
            path = []
            while cell is not None:
                path.append(cell)
                cell = came_from[cell]
            return path[::-1]
        row, col = cell
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            inside = 0 <= r < len(board) and 0 <= c < len(board[0])
            if inside and board[r][c] != "#" and (r, c) not in came_from:
                came_from[r, c] = cell
                queue.append((r, c))
    return None
