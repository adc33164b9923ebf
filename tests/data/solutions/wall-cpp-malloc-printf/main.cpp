#include <stdio.h>
#include "Maze.h"

int main(void)
{
	char name[256];
	printf("Maze File: ");
	if(scanf("%255s",name)!=1) return 1;
	if(!LoadMaze(name)) return 1;
	SolveMaze();
	return 0;
}
