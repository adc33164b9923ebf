// 数据结构实验：八方向迷宫（链栈回溯，链队列求最短路径）
#include <iostream>
#include <fstream>
#include <cstdlib>
#include <cstring>
#include <ctime>
using namespace std;

#define MAXSIZE 51
#define OK 1
#define ERROR 0
typedef int Status;
typedef struct { int x, y, d; } ElemType;
typedef struct LNode { ElemType data; struct LNode *next; } LNode, *LinkStack;
typedef struct { LNode *front, *rear; } LinkQueue;
typedef struct { int m, n; int arr[MAXSIZE][MAXSIZE]; } MazeType;

const int Move[8][2] = {{-1,0},{-1,1},{0,1},{1,1},{1,0},{1,-1},{0,-1},{-1,-1}};

void Push(LinkStack &S, ElemType e) { S = new LNode{e, S}; }
Status Pop(LinkStack &S, ElemType &e) {
	if (!S) return ERROR;
	LNode *p = S; e = p->data; S = p->next; delete p;
	return OK;
}
void InitQueue(LinkQueue &Q) { Q.front = Q.rear = new LNode(); }
void EnQueue(LinkQueue &Q, ElemType e) { Q.rear->next = new LNode{e, NULL}; Q.rear = Q.rear->next; }
Status DeQueue(LinkQueue &Q, ElemType &e) {
	if (Q.front == Q.rear) return ERROR;
	LNode *p = Q.front->next;
	e = p->data; Q.front->next = p->next;
	if (Q.rear == p) Q.rear = Q.front;
	delete p;
	return OK;
}

// 回溯法判断有无通路
Status MazePath(MazeType M) {
	if (M.arr[1][1]) return ERROR;
	LinkStack S = NULL;
	ElemType e = {1, 1, 0};
	Push(S, e); M.arr[1][1] = -1;
	while (S) {
		ElemType &t = S->data;
		if (t.x == M.m && t.y == M.n) { while (Pop(S, e)); return OK; }
		if (t.d == 8) { Pop(S, e); continue; }
		e = {t.x + Move[t.d][0], t.y + Move[t.d][1], 0};
		t.d++;
		if (M.arr[e.x][e.y] == 0) { M.arr[e.x][e.y] = -1; Push(S, e); }
	}
	return ERROR;
}

// 广度优先，from 记下走进每一格的方向
void ShortestPath(MazeType M, int from[][MAXSIZE]) {
	LinkQueue Q; InitQueue(Q);
	ElemType e = {1, 1, 0};
	EnQueue(Q, e); M.arr[1][1] = -1;
	while (DeQueue(Q, e))
		for (int v = 0; v < 8; v++) {
			int i = e.x + Move[v][0], j = e.y + Move[v][1];
			if (M.arr[i][j] == 0) { M.arr[i][j] = -1; from[i][j] = v; EnQueue(Q, {i, j, v}); }
		}
	delete Q.front;
}

void PrintMaze(const MazeType &M) {
	for (int i = 0; i <= M.m + 1; i++) {
		if (i == 0 || i == M.m + 1) {
			cout << "    ";
			for (int j = 0; j <= M.n + 1; j++) cout << "▲";
		} else {
			cout << (i == 1 ? "入口▲" : "    ▲");
			for (int j = 1; j <= M.n; j++)
				cout << (M.arr[i][j] == 0 ? "□" : M.arr[i][j] == 1 ? "■" : "☆");
			cout << (i == M.m ? "▲出口" : "▲");
		}
		cout << endl;
	}
}

int ReadInt(const char *tip, int max) {
	int v;
	cout << tip;
	while (!(cin >> v) || v < 1 || v > max) {
		if (cin.eof()) exit(0);
		cin.clear(); cin.ignore(10000, '\n');
		cout << "输入有误，请重新输入：";
	}
	return v;
}

void CreateMaze(MazeType &M, int way) {
	M.m = ReadInt("请输入行数(1-49)：", 49);
	M.n = ReadInt("请输入列数(1-49)：", 49);
	for (int i = 0; i < MAXSIZE; i++)
		for (int j = 0; j < MAXSIZE; j++) M.arr[i][j] = 1;
	if (way == 1) {
		cout << "请按行输入迷宫，0表示通路，1表示障碍：" << endl;
		for (int i = 1; i <= M.m; i++)
			for (int j = 1; j <= M.n; j++) {
				char c;
				if (!(cin >> c)) exit(0);
				M.arr[i][j] = c != '0';
			}
		return;
	}
	int p = 40, times = 0;	// 总是无解就少放些障碍
	do {
		for (int i = 1; i <= M.m; i++)
			for (int j = 1; j <= M.n; j++) M.arr[i][j] = rand() % 100 < p;
		M.arr[1][1] = M.arr[M.m][M.n] = 0;
		if (++times % 10 == 0) p -= 5;
	} while (!MazePath(M));
}

int main() {
	srand(time(0));
	MazeType M;
	int from[MAXSIZE][MAXSIZE];
	while (1) {
		cout << "********************************\n"
		        "*       1  手动输入迷宫        *\n"
		        "*       2  自动生成迷宫        *\n"
		        "*       3  退出                *\n"
		        "********************************\n";
		int way = ReadInt("请选择：", 3);
		if (way == 3) break;
		CreateMaze(M, way);
		cout << "\n迷宫矩阵如下：" << endl;
		for (int i = 1; i <= M.m; i++) {
			for (int j = 1; j <= M.n; j++) cout << M.arr[i][j] << "  ";
			cout << endl;
		}
		cout << "迷宫图形如下：" << endl;
		PrintMaze(M);
		if (MazePath(M)) {
			ShortestPath(M, from);
			LinkStack S = NULL;
			ElemType e = {M.m, M.n, 0};
			cout << "最短路径为（从出口到入口）：" << endl;
			while (1) {
				cout << "(" << e.x << "," << e.y << ")" << endl;
				Push(S, e); M.arr[e.x][e.y] = 2;
				if (e.x == 1 && e.y == 1) break;
				int v = from[e.x][e.y];
				e.x -= Move[v][0]; e.y -= Move[v][1];
			}
			cout << "路径图（☆表示路径）：" << endl;
			PrintMaze(M);
			ofstream out("迷宫路径.txt");
			while (Pop(S, e)) out << "(" << e.x << "," << e.y << ")" << endl;
		} else
			cout << "此迷宫无解！" << endl;
		cout << "按回车键继续……" << endl;
		cin.ignore(10000, '\n');
		cin.get();
	}
	cout << "谢谢使用！" << endl;
	return 0;
}
