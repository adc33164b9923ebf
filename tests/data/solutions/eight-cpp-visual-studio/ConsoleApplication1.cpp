// ConsoleApplication1.cpp : 此文件包含 "main" 函数。程序执行将在此处开始并结束。
//
#define _CRT_SECURE_NO_WARNINGS
#include <iostream>
#include <iomanip>
#include <queue>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
using namespace std;

struct Point
{
	int x;
	int y;
};

int g_nRow, g_nCol;
int g_Map[60][60];
int g_Step[60][60];

void InputNumber(const char* szTip, int& nValue, int nMax)
{
	while (true)
	{
		cout << szTip;
		cin >> nValue;
		if (cin.good() && nValue >= 1 && nValue <= nMax) return;
		if (cin.eof()) exit(0);
		cin.clear();
		cin.ignore(1024, '\n');
		cout << "输入错误！" << endl;
	}
}

bool BFS()
{
	memset(g_Step, 0, sizeof(g_Step));
	if (g_Map[1][1] == 1) return false;
	queue<Point> q;
	q.push({ 1, 1 });
	g_Step[1][1] = 1;
	while (!q.empty())
	{
		Point pt = q.front();
		q.pop();
		for (int k = 0; k < 9; k++)
		{
			int x = pt.x + k / 3 - 1, y = pt.y + k % 3 - 1;
			if (x < 1 || y < 1 || x > g_nRow || y > g_nCol) continue;
			if (g_Map[x][y] == 1 || g_Step[x][y] != 0) continue;
			g_Step[x][y] = g_Step[pt.x][pt.y] + 1;
			q.push({ x, y });
		}
	}
	return g_Step[g_nRow][g_nCol] > 0;
}

void ShowMap()
{
	for (int i = 0; i <= g_nRow + 1; i++)
	{
		for (int j = 0; j <= g_nCol + 1; j++)
		{
			if (i == 0 && j == 1) cout << "入";
			else if (i == g_nRow + 1 && j == g_nCol) cout << "出";
			else if (i == 0 || j == 0 || i == g_nRow + 1 || j == g_nCol + 1) cout << "▲";
			else if (g_Map[i][j] == 0) cout << "□";
			else if (g_Map[i][j] == 1) cout << "■";
			else cout << "☆";
		}
		cout << endl;
	}
}

void ShowPath()
{
	FILE* pFile = fopen("result.txt", "w");
	int x = g_nRow, y = g_nCol, nCount = 0;
	cout << "最短路径共" << g_Step[x][y] - 1 << "步：" << endl;
	while (true)
	{
		g_Map[x][y] = 2;
		cout << "(" << x << "," << y << ")\t";
		if (pFile != NULL) fprintf(pFile, "(%d,%d)\n", x, y);
		if (++nCount % 8 == 0) cout << endl;
		if (g_Step[x][y] == 1) break;
		for (int k = 0; k < 9; k++)
		{
			int i = x + k / 3 - 1, j = y + k % 3 - 1;
			if (g_Step[i][j] == g_Step[x][y] - 1)
			{
				x = i;
				y = j;
				break;
			}
		}
	}
	cout << endl;
	if (pFile != NULL) fclose(pFile);
	ShowMap();
}

int main()
{
	srand((unsigned int)time(NULL));
	while (true)
	{
		system("cls");
		cout << "\t\t======== 迷宫求解系统 ========" << endl;
		cout << "\t\t1、键盘输入\n\t\t2、随机生成\n\t\t3、退出系统" << endl;
		int nChoice;
		InputNumber("请输入您的选择：", nChoice, 3);
		if (nChoice == 3) return 0;
		InputNumber("行数：", g_nRow, 49);
		InputNumber("列数：", g_nCol, 49);
		if (nChoice == 1) cout << "请输入迷宫数据：" << endl;
		for (int i = 1; i <= g_nRow; i++)
			for (int j = 1; j <= g_nCol; j++)
			{
				char ch = rand() % 3 == 0 ? '1' : '0';
				if (nChoice == 1) cin >> ch;
				g_Map[i][j] = ch == '0' ? 0 : 1;
			}
		if (nChoice == 2)
		{
			// 随机拆墙，直到走得通
			g_Map[1][1] = g_Map[g_nRow][g_nCol] = 0;
			while (!BFS()) g_Map[rand() % g_nRow + 1][rand() % g_nCol + 1] = 0;
		}
		system("cls");
		cout << endl;
		for (int i = 1; i <= g_nRow; i++)
		{
			for (int j = 1; j <= g_nCol; j++) cout << setw(3) << g_Map[i][j];
			cout << endl;
		}
		cout << endl;
		ShowMap();
		if (BFS()) ShowPath();
		else cout << "很遗憾，此迷宫无解。" << endl;
		system("pause");
	}
}

// 运行程序: Ctrl + F5 或调试 >“开始执行(不调试)”菜单
