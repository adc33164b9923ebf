# Maze lab - follow the wall with your right hand

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3


def turn_right(heading):
    if heading == DOWN:
        return LEFT
    elif heading == LEFT:
        return UP
    elif heading == UP:
        return RIGHT
    else:
        return DOWN


def turn_left(heading):
    if heading == DOWN:
        return RIGHT
    elif heading == RIGHT:
        return UP
    elif heading == UP:
        return LEFT
    else:
        return DOWN


def wheres_ahead(pos, heading, width):
    if heading == DOWN:
        answer = pos + width
    elif heading == LEFT:
        answer = pos - 1
    elif heading == UP:
        answer = pos - width
    else:
        answer = pos + 1
    return answer


def move_forward(pos, heading, width):
    newpos = wheres_ahead(pos, heading, width)
    return newpos


def load_maze(filename):
    f = open(filename, "r")
    text = f.read()
    f.close()

    # get the two numbers first
    i = 0
    numbers = []
    while len(numbers) < 2:
        while text[i].isspace():
            i = i + 1
        number = ""
        while text[i] in "0123456789":
            number = number + text[i]
            i = i + 1
        numbers.append(int(number))
    width = numbers[0]
    height = numbers[1]

    cells = []
    for letter in text[i:]:
        if letter != " " and letter != "\t" and letter != "\n":
            cells.append(letter)
    print("loaded", filename, "width =", width, "height =", height)
    return cells, width, height


def can_go(cells, width, height, pos, heading):
    row = pos // width
    col = pos % width
    # dont fall off the edge!
    if heading == DOWN and row == height - 1:
        return False
    elif heading == UP and row == 0:
        return False
    elif heading == LEFT and col == 0:
        return False
    elif heading == RIGHT and col == width - 1:
        return False
    elif cells[wheres_ahead(pos, heading, width)] == "#":
        return False
    else:
        return True


def walk_maze(cells, width, height):
    start = 0
    while cells[start] == "#":
        start = start + 1
    end = (height - 1) * width
    while cells[end] == "#":
        end = end + 1
    print("DEBUG start is", start, "and end is", end)

    walk = []
    pos = start
    heading = DOWN
    while pos != end:
        walk.append(pos)
        # print("at", pos, "facing", heading)
        if can_go(cells, width, height, pos, turn_right(heading)) == True:
            heading = turn_right(heading)
            pos = move_forward(pos, heading, width)
        elif can_go(cells, width, height, pos, heading) == True:
            pos = move_forward(pos, heading, width)
        else:
            heading = turn_left(heading)
    walk.append(end)
    print("got out!!")
    return walk


def remove_backtracking(walk):
    route = []
    used = {}  # "if pos in route" was way too slow on the big maze
    for pos in walk:
        if pos in used and used[pos] == True:
            # been here already so undo everything since then
            while route[len(route) - 1] != pos:
                wrong = route.pop()
                used[wrong] = False
        else:
            route.append(pos)
            used[pos] = True
    print("DEBUG took out", len(walk) - len(route))
    return route


if __name__ == "__main__":
    for name in ["maze1.txt", "maze2.txt", "maze3.txt"]:
        cells, width, height = load_maze(name)
        walk = walk_maze(cells, width, height)
        route = remove_backtracking(walk)
        for p in route:
            print("Current position: (" + str(p // width) + "," + str(p % width) + ")")
        print("total steps:" + str(len(walk)))
        print("directory steps:" + str(len(route)))
        print("Maze solved")
