#coding=utf-8
#高中搞过一点信奥，照着C++的习惯写的
DOWN, LEFT, UP, RIGHT = 0, 1, 2, 3

def turn_right(heading): return (heading+1)&3
def turn_left(heading): return (heading+3)&3
def wheres_ahead(pos,heading,width): return pos+(width,-1,-width,1)[heading]
def move_forward(pos,heading,width): return wheres_ahead(pos,heading,width)

def rd(s,i):#快读
	x=0
	while s[i]<=' ': i+=1
	while '0'<=s[i]<='9':
		x=x*10+ord(s[i])-48;i+=1
	return x,i

def load_maze(filename):
	f=open(filename,'rb');s=f.read();f.close()
	try: s=s.decode('utf-8-sig')
	except ValueError: s=s.decode('gbk','replace')
	w,i=rd(s,0);h,i=rd(s,i)
	a=['#']*(w*h)
	for k in range(w*h):
		while s[i] in ' \t\r\n': i+=1
		a[k]=s[i];i+=1
	return a,w,h

def walk_maze(cells,width,height):
	n=width*height;w=width
	#状压：ok[p]的第d位表示能不能往d走
	ok=bytearray(n)
	for p in range(n):
		if cells[p]=='#': continue
		if p+w<n and cells[p+w]!='#':
			ok[p]|=1<<DOWN;ok[p+w]|=1<<UP
		if (p+1)%w and cells[p+1]!='#':
			ok[p]|=1<<RIGHT;ok[p+1]|=1<<LEFT
	ans=[0]*(4*n+5)#(位置,朝向)最多4n种，开4倍够了
	cnt=p=0;d=DOWN
	while cells[p]=='#': p+=1
	while p<n-w:
		ans[cnt]=p;cnt+=1
		if ok[p]>>turn_right(d)&1:
			d=turn_right(d);p=move_forward(p,d,w)
		elif ok[p]>>d&1: p=move_forward(p,d,w)
		else: d=turn_left(d)
	ans[cnt]=p
	return ans[:cnt+1]

def remove_backtracking(walk):
	#手写栈，at[p]是p在栈里的下标，懒删除，O(n)
	st=[0]*(len(walk)+1);top=0
	at={}
	for p in walk:
		k=at.get(p,0)
		if 0<k<=top and st[k]==p: top=k
		else:
			top+=1;st[top]=p;at[p]=top
	return st[1:top+1]

if __name__=='__main__':
	import time
	#先过样例
	a=walk_maze('###.##...####.####.#',5,4)
	assert a==[3,8,7,6,6,6,7,8,13,18]
	assert remove_backtracking(a)==[3,8,13,18]
	print('样例通过')
	for i,x,y in((1,206,39),(2,260,42),(3,392,175)):
		t=time.perf_counter()
		try: c,w,h=load_maze('maze%d.txt'%i)
		except OSError:
			print('测试点',i,'没有文件');continue
		a=walk_maze(c,w,h);b=remove_backtracking(a)
		t=time.perf_counter()-t
		for p in b: print('Current position: (%d,%d)'%divmod(p,w))
		print('total steps:%d\ndirectory steps:%d\nMaze solved'%(len(a),len(b)))
		print('测试点',i,'AC' if (len(a),len(b))==(x,y) else 'WA','用时%.1fms'%(t*1000))
