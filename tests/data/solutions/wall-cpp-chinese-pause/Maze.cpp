//实验：右手法则走迷宫
//先输出走过的全部位置，再输出去掉回头路以后的路线
#include<iostream>
#include<fstream>
#include"Maze.h"
using namespace std;

enum Direction { DOWN, LEFT, UP, RIGHT };

int mazeWidth, mazeHeight;//宽、高
char** ditu = NULL;//二维动态数组，外面多围一圈墙，防止越界
int hang = 0;//已经申请的行数

//释放地图
void shifang()
{
	for (int i = 0; i < hang; i++)
	{
		delete[] ditu[i];
	}
	delete[] ditu;
	ditu = NULL;
	hang = 0;
}

//右转
void TurnRight(Direction& heading)
{
	if (heading == DOWN) heading = LEFT;
	else if (heading == LEFT) heading = UP;
	else if (heading == UP) heading = RIGHT;
	else heading = DOWN;
}

//左转
void TurnLeft(Direction& heading)
{
	if (heading == DOWN) heading = RIGHT;
	else if (heading == RIGHT) heading = UP;
	else if (heading == UP) heading = LEFT;
	else heading = DOWN;
}

//求前方位置
void WheresAhead(int pos, Direction heading, int& ahead)
{
	if (heading == DOWN) ahead = pos + mazeWidth;
	else if (heading == UP) ahead = pos - mazeWidth;
	else if (heading == LEFT) ahead = pos - 1;
	else ahead = pos + 1;
}

//前进一步
void MoveForward(int& pos, Direction heading)
{
	int temp = 0;
	WheresAhead(pos, heading, temp);
	pos = temp;
}

//判断某个方向是不是墙
bool qiang(int pos, Direction d)
{
	int x = pos / mazeWidth + 1, y = pos % mazeWidth + 1;
	switch (d)
	{
	case DOWN:x++; break;
	case UP:x--; break;
	case LEFT:y--; break;
	case RIGHT:y++; break;
	}
	return ditu[x][y] == '#';
}

bool LoadMaze(const char fileName[])
{
	ifstream ifs(fileName, ios::in);
	if (!ifs.is_open())
	{
		cout << "文件打开失败！" << endl;
		return false;
	}
	shifang();
	ifs >> mazeWidth >> mazeHeight;
	hang = mazeHeight + 2;
	ditu = new char* [hang];
	for (int i = 0; i < hang; i++)
	{
		ditu[i] = new char[mazeWidth + 2];
		for (int j = 0; j < mazeWidth + 2; j++)
		{
			ditu[i][j] = '#';
			if (i >= 1 && i <= mazeHeight && j >= 1 && j <= mazeWidth) ifs >> ditu[i][j];
		}
	}
	ifs.close();
	return true;
}

void shuchu(int pos)
{
	cout << "Current position: (" << pos / mazeWidth << "," << pos % mazeWidth << ")" << endl;
}

void SolveMaze()
{
	int n = mazeWidth * mazeHeight;
	int* pre = new int[n];//第一次是从哪一格走过来的，-1表示没来过
	int* lu = new int[n];//路线不会比格子数多
	for (int i = 0; i < n; i++) pre[i] = -1;

	int pos = 0, sum = 1;
	while (ditu[1][pos + 1] == '#') pos++;//找入口
	int rukou = pos;
	pre[pos] = pos;
	Direction heading = DOWN;

	cout << "完整路径：" << endl;
	shuchu(pos);
	while (pos / mazeWidth < mazeHeight - 1)
	{
		int old = pos;
		Direction you = heading;
		TurnRight(you);
		if (!qiang(pos, you))//右边能走
		{
			TurnRight(heading);
			MoveForward(pos, heading);
		}
		else if (!qiang(pos, heading))//前面能走
		{
			MoveForward(pos, heading);
		}
		else//原地左转
		{
			TurnLeft(heading);
		}
		if (pre[pos] == -1) pre[pos] = old;
		shuchu(pos);
		sum++;
	}
	cout << "total steps:" << sum << endl;

	//从出口倒着找回入口
	int cnt = 0;
	for (; pos != rukou; pos = pre[pos]) lu[cnt++] = pos;
	lu[cnt++] = rukou;

	cout << "去掉回头路之后：" << endl;
	for (int i = cnt - 1; i >= 0; i--) shuchu(lu[i]);
	cout << "directory steps:" << cnt << endl;
	cout << "Maze solved" << endl;

	delete[] pre;
	delete[] lu;
	shifang();
}
