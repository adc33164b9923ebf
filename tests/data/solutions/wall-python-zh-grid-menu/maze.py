# 实验：沿墙走迷宫
# 一维的看着头晕，我先变成二维再走

DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3


def turn_right(heading):
    if heading==RIGHT:
        return DOWN
    else:
        return heading+1

def turn_left(heading):
    if heading==DOWN:
        return RIGHT
    else:
        return heading-1

def wheres_ahead(pos, heading, width):
    if heading==DOWN:
        return pos+width
    elif heading==LEFT:
        return pos-1
    elif heading==UP:
        return pos-width
    else:
        return pos+1

def move_forward(pos, heading, width):
    return wheres_ahead(pos,heading,width)

def load_maze(filename):
    try:
        with open(filename,encoding='utf-8-sig') as f:
            s=f.read()
    except UnicodeDecodeError:   #记事本存成ANSI的时候
        with open(filename,encoding='gbk') as f:
            s=f.read()
    i=0
    shu=[]
    for k in range(2):   #读两个整数
        while s[i] in ' \t\r\n':
            i+=1
        t=''
        while s[i] in '0123456789':
            t+=s[i]
            i+=1
        shu.append(int(t))
    gezi=[]
    for c in s[i:]:
        if c not in ' \t\r\n':
            gezi.append(c)
    return gezi[:shu[0]*shu[1]],shu[0],shu[1]

def walk_maze(cells, width, height):
    #外面再包一圈墙就不会越界了，所以行列都从1开始
    ditu=[['#']*(width+2)]
    for i in range(height):
        ditu.append(['#']+list(cells[i*width:(i+1)*width])+['#'])
    ditu.append(['#']*(width+2))
    dx=[1,0,-1,0]
    dy=[0,-1,0,1]
    x=1
    y=1
    while ditu[x][y]=='#':
        y+=1
    fx=DOWN
    lujing=[]
    while True:
        lujing.append((x-1)*width+y-1)
        if x==height:
            break
        you=turn_right(fx)
        if ditu[x+dx[you]][y+dy[you]]!='#':
            fx=you
        elif ditu[x+dx[fx]][y+dy[fx]]=='#':
            fx=turn_left(fx)
            continue
        x+=dx[fx]
        y+=dy[fx]
    return lujing

def remove_backtracking(walk):
    zhan=[]
    zai=set()   #一开始写的 in zhan，大迷宫太慢了
    for p in walk:
        if p in zai:
            while zhan[-1]!=p:
                zai.remove(zhan.pop())
        else:
            zhan.append(p)
            zai.add(p)
    return zhan


if __name__=='__main__':
    while True:
        print('======走迷宫======')
        print('1~3.走对应的迷宫   0.退出')
        try:
            n=input('请选择：').strip()
        except EOFError:
            break
        if n=='0':
            break
        if n not in ['1','2','3']:
            print('输入有误，请重新输入！')
            continue
        try:
            m,w,h=load_maze('maze'+n+'.txt')
        except FileNotFoundError:
            print('没找到文件！')
            continue
        a=walk_maze(m,w,h)
        b=remove_backtracking(a)
        for p in b:
            print('Current position: (%d,%d)'%(p//w,p%w))
        print('total steps:%d'%len(a))
        print('directory steps:%d'%len(b))
        print('Maze solved')
    print('再见')
