/* maze lab - I learned C first so this is mostly C */
#include <stdio.h>
#include <stdlib.h>
#include "Maze.h"

#define ROW(p) ((p)/mazeWidth)
#define COL(p) ((p)%mazeWidth)

enum Direction {DOWN, LEFT, UP, RIGHT};

int mazeWidth, mazeHeight;
static char *m;

void TurnRight(Direction &d){ d=(Direction)((d+1)%4); }
void TurnLeft(Direction &d){ d=(Direction)((d+3)%4); }

void WheresAhead(int p,Direction d,int &a)
{
	if(d==DOWN) a=p+mazeWidth;
	else if(d==UP) a=p-mazeWidth;
	else if(d==LEFT) a=p-1;
	else a=p+1;
}

void MoveForward(int &p,Direction d)
{
	int t;
	WheresAhead(p,d,t);
	p=t;
}

static int ok(int p,Direction d)
{
	if(d==UP&&ROW(p)==0) return 0;
	if(d==LEFT&&COL(p)==0) return 0;
	if(d==RIGHT&&COL(p)==mazeWidth-1) return 0;
	MoveForward(p,d);
	return m[p]!='#';
}

bool LoadMaze(const char fileName[])
{
	int i;
	FILE *fp=fopen(fileName,"r");
	if(fp==NULL){
		printf("File not found.\n");
		return false;
	}
	if(fscanf(fp,"%d %d",&mazeWidth,&mazeHeight)!=2){
		fclose(fp);
		return false;
	}
	free(m);
	m=(char*)malloc(mazeWidth*mazeHeight);
	for(i=0;i<mazeWidth*mazeHeight;i++)
		if(fscanf(fp," %c",m+i)!=1) m[i]='#';
	fclose(fp);
	return true;
}

void SolveMaze()
{
	int cap=16,n=0,k=0,p=0,i;
	int *a=(int*)malloc(cap*sizeof(int));
	int *at=(int*)calloc(mazeWidth*mazeHeight,sizeof(int)); /* index+1, 0 = not in route */
	Direction d=DOWN,r;

	while(m[p]=='#') p++;
	for(;;){
		if(n==cap){
			cap*=2;
			a=(int*)realloc(a,cap*sizeof(int));
		}
		a[n++]=p;
		if(ROW(p)==mazeHeight-1) break;
		r=d;
		TurnRight(r);
		if(ok(p,r)){ d=r; MoveForward(p,d); }
		else if(ok(p,d)) MoveForward(p,d);
		else TurnLeft(d);
	}

	/* squeeze the route into the front of the same array */
	for(i=0;i<n;i++){
		p=a[i];
		if(at[p]){
			while(k>at[p]) at[a[--k]]=0;
		}else{
			a[k++]=p;
			at[p]=k;
		}
	}

	for(i=0;i<k;i++) printf("Current position: (%d,%d)\n",ROW(a[i]),COL(a[i]));
	printf("total steps:%d\ndirectory steps:%d\nMaze solved\n",n,k);

	free(a);
	free(at);
	free(m);
	m=NULL;
}
