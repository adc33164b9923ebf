import re, sys
from collections import Counter

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3

FILE = re.compile(r'''
    \s* (?P<w>[0-9]+)     # width
    \s+ (?P<h>[0-9]+)     # height
    (?P<cells>.*)         # everything else
''', re.X | re.S)
GAP = re.compile(r'[^#]')

turn_right = lambda heading: (heading + 1) & 3
turn_left = lambda heading: (heading + 3) & 3
wheres_ahead = lambda pos, heading, width: pos + (width, -1, -width, 1)[heading]
move_forward = lambda pos, heading, width: wheres_ahead(pos, heading, width)


def load_maze(filename):
    with open(filename) as f: m = FILE.match(f.read())
    if not m: raise ValueError('not a maze: %s' % filename)
    return re.sub(r'[ \t\r\n]+', '', m['cells']), int(m['w']), int(m['h'])


def walk_maze(cells, width, height):
    # put a frame of # round the text so there are no edges to check
    W = width + 2
    s = '#' * W + re.sub('.{%d}' % width, r'#\g<0>#', ''.join(cells)) + '#' * W
    p, end = GAP.search(s).start(), GAP.search(s, W * height).start()
    ahead, right = W, -1          # offsets in s
    seen = [p]
    while p != end:
        if GAP.match(s, p + right): ahead, right = right, -ahead; p += ahead
        elif GAP.match(s, p + ahead): p += ahead
        else: ahead, right = -right, ahead
        seen += [p]
    return [(q // W - 1) * width + q % W - 1 for q in seen]


def remove_backtracking(walk):
    # if a cell is going to come up again, ignore everything until its last time
    to_come, out, waiting = Counter(walk), [], None
    for p in walk:
        to_come[p] -= 1
        if waiting is None: waiting = p
        if p == waiting and not to_come[p]:
            out += [p]
            waiting = None
    return out


if __name__ == '__main__':
    c, w, h = load_maze((sys.argv + ['maze1.txt'])[1])
    walk = walk_maze(c, w, h); route = remove_backtracking(walk)
    for p in route: print('Current position: (%d,%d)' % divmod(p, w))
    print('total steps:%d\ndirectory steps:%d\nMaze solved' % (len(walk), len(route)))
