#include<iostream>
#include<string>
#include"Maze.h"
using namespace std;

int main()
{
	string wenjian;
	cout << "Maze File: ";
	cin >> wenjian;//输入文件名
	if (LoadMaze(wenjian.c_str()) == false)
	{
		system("pause");
		return 1;
	}
	SolveMaze();
	system("pause");//防止窗口一闪而过
	return 0;
}
