#include <stdio.h>

#define N 5

struct node {
    int x, y, before;
} queue[N * N];

int maze[N][N];

void print_route(int i)
{
    if (queue[i].before >= 0)
        print_route(queue[i].before);
    printf("(%d, %d)\n", queue[i].x, queue[i].y);
}

int main(void)
{
    int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1};
    int tail = 1;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            scanf("%d", &maze[i][j]);
    queue[0] = (struct node){0, 0, -1};
    maze[0][0] = 1;
    for (int head = 0; head < tail; head++) {
        if (queue[head].x == N - 1 && queue[head].y == N - 1) {
            print_route(head);
            break;
        }
        for (int k = 0; k < 4; k++) {
            int x = queue[head].x + dx[k], y = queue[head].y + dy[k];
            if (x >= 0 && x < N && y >= 0 && y < N && maze[x][y] == 0) {
                maze[x][y] = 1;
                queue[tail++] = (struct node){x, y, head};
            }
        }
    }
    return 0;
}
