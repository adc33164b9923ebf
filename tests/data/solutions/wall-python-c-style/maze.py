#########################################################
# maze.py : right-hand wall follower
# Written like the C++ version; lab names are at the end.
#########################################################
import sys

DOWN = 0
LEFT = 1
UP = 2
RIGHT = 3

mazeWidth = 0
mazeHeight = 0
pMaze = None
pPath = None
nPathLen = 0


def TurnRight(nDir):
    nDir += 1
    if (nDir > RIGHT):
        nDir = DOWN
    return nDir


def TurnLeft(nDir):
    nDir -= 1
    if (nDir < DOWN):
        nDir = RIGHT
    return nDir


def WheresAhead(nPos, nDir, nWidth):
    nStride = 1 if (nDir & 1) else nWidth
    if (nDir == LEFT or nDir == UP):
        return nPos - nStride
    return nPos + nStride


def ReadInt(fp):
    """Like scanf("%d"). Also gives back the character it stopped on."""
    n = 0
    ch = fp.read(1)
    while (ch.isspace()):
        ch = fp.read(1)
    while ('0' <= ch <= '9'):
        n = n * 10 + ord(ch) - ord('0')
        ch = fp.read(1)
    return n, ch


def LoadMaze(szFile):
    with open(szFile) as fp:
        nWidth, ch = ReadInt(fp)
        nHeight, ch = ReadInt(fp)
        pBuf = ['#'] * (nWidth * nHeight)
        i = 0
        while (ch != '' and i < nWidth * nHeight):
            if (ch not in ' \t\r\n'):
                pBuf[i] = ch
                i += 1
            ch = fp.read(1)
    return pBuf, nWidth, nHeight


def IsClear(nPos, nDir):
    nNext = WheresAhead(nPos, nDir, mazeWidth)
    if (nNext < 0 or nNext >= mazeWidth * mazeHeight):
        return 0
    if ((nDir & 1) and nNext // mazeWidth != nPos // mazeWidth):
        return 0
    return pMaze[nNext] != '#'


def FindGap(nRow):
    for i in range(nRow * mazeWidth, (nRow + 1) * mazeWidth):
        if (pMaze[i] != '#'):
            return i
    return -1


def Record(nPos):
    global pPath, nPathLen
    if (nPathLen == len(pPath)):        # full: double it
        pPath = pPath + [0] * nPathLen
    pPath[nPathLen] = nPos
    nPathLen += 1


def FreeAll():
    global pMaze, pPath, nPathLen, mazeWidth, mazeHeight
    pMaze = pPath = None
    nPathLen = mazeWidth = mazeHeight = 0


def SolveMaze(pCells, nWidth, nHeight):
    global pMaze, pPath, mazeWidth, mazeHeight
    pMaze = pCells
    mazeWidth = nWidth
    mazeHeight = nHeight
    pPath = [0] * 64
    try:
        nPos = FindGap(0)
        nExit = FindGap(mazeHeight - 1)
        nDir = DOWN
        while (1):
            Record(nPos)
            if (nPos == nExit):
                break
            if (IsClear(nPos, TurnRight(nDir))):
                nDir = TurnRight(nDir)
            elif (not IsClear(nPos, nDir)):
                nDir = TurnLeft(nDir)
                continue
            nPos = WheresAhead(nPos, nDir, mazeWidth)
        return pPath[0:nPathLen]
    finally:
        FreeAll()


def RemoveBacktracking(pWalk):
    nLen = len(pWalk)
    if (nLen == 0):
        return []
    pSlot = [0] * (max(pWalk) + 1)      # where each cell was last put in pOut
    pOut = [0] * nLen
    nTop = 0
    for i in range(0, nLen):
        k = pSlot[pWalk[i]]
        if (k < nTop and pOut[k] == pWalk[i]):
            nTop = k + 1
        else:
            pOut[nTop] = pWalk[i]
            pSlot[pWalk[i]] = nTop
            nTop += 1
    return pOut[0:nTop]


def Main(argc, argv):
    if (argc != 2):
        sys.stderr.write("usage: %s mazefile\n" % argv[0])
        return 1
    pCells, nWidth, nHeight = LoadMaze(argv[1])
    pWalk = SolveMaze(pCells, nWidth, nHeight)
    pRoute = RemoveBacktracking(pWalk)
    for i in range(0, len(pRoute)):
        sys.stdout.write("Current position: (%d,%d)\n" % (pRoute[i] // nWidth, pRoute[i] % nWidth))
    sys.stdout.write("total steps:%d\ndirectory steps:%d\nMaze solved\n" % (len(pWalk), len(pRoute)))
    return 0


turn_right = TurnRight
turn_left = TurnLeft
wheres_ahead = WheresAhead
move_forward = WheresAhead
load_maze = LoadMaze
walk_maze = SolveMaze
remove_backtracking = RemoveBacktracking

if __name__ == "__main__":
    sys.exit(Main(len(sys.argv), sys.argv))
