#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define N 49

int maze[N][N], seen[N][N];
int m, n;
struct point { int row, col, pre; } queue[N * N];
int head, tail;
int dr[8] = {-1, -1, 0, 1, 1, 1, 0, -1}, dc[8] = {0, 1, 1, 1, 0, -1, -1, -1};

// 广度优先搜索，返回出口在队列中的位置
int search()
{
    head = tail = 0;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            seen[i][j] = 0;
    if (maze[0][0] == 1) return -1;
    queue[0].row = queue[0].col = 0;
    queue[tail++].pre = -1;
    seen[0][0] = 1;
    for (; head < tail; head++) {
        point p = queue[head];
        if (p.row == m - 1 && p.col == n - 1) return head;
        for (int d = 0; d < 8; d++) {
            int r = p.row + dr[d], c = p.col + dc[d];
            if (r < 0 || r >= m || c < 0 || c >= n) continue;
            if (maze[r][c] == 1 || seen[r][c]) continue;
            seen[r][c] = 1;
            queue[tail].row = r;
            queue[tail].col = c;
            queue[tail++].pre = head;
        }
    }
    return -1;
}

void generate()
{
    do {
        for (int i = 0; i < m; i++)
            for (int j = 0; j < n; j++)
                maze[i][j] = rand() % 10 < 3;
        maze[0][0] = 0;
        maze[m - 1][n - 1] = 0;
    } while (search() < 0);
}

void draw()
{
    printf("迷宫入口\n");
    for (int j = 0; j < n + 2; j++) printf(j == 1 ? "↓" : "▲");
    for (int i = 0; i < m; i++) {
        printf("\n▲");
        for (int j = 0; j < n; j++)
            printf(maze[i][j] == 1 ? "■" : maze[i][j] == 0 ? "□" : "☆");
        printf(i == m - 1 ? "→迷宫出口" : "▲");
    }
    printf("\n");
    for (int j = 0; j < n + 2; j++) printf("▲");
    printf("\n");
}

void solve()
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) printf("%d ", maze[i][j]);
        printf("\n");
    }
    draw();
    int last = search();
    if (last < 0) {
        printf("此迷宫无解\n");
        return;
    }
    FILE *fp = fopen("path.txt", "w");
    printf("迷宫路径为：\n");
    for (int k = last; k >= 0; k = queue[k].pre) {
        printf("(%d,%d)\n", queue[k].row + 1, queue[k].col + 1);
        fprintf(fp, "(%d,%d)\n", queue[k].row + 1, queue[k].col + 1);
        maze[queue[k].row][queue[k].col] = 3;
    }
    fclose(fp);
    printf("迷宫通路(用☆表示)如下所示：\n");
    draw();
}

int main()
{
    int choice;
    srand(time(NULL));
    while (1) {
        printf("********************\n1 手动生成迷宫\n2 自动生成迷宫\n3 退出\n请选择：");
        scanf("%d", &choice);
        if (choice == 3) break;
        if (choice != 1 && choice != 2) continue;
        do {
            printf("请输入行数和列数(1-49)：");
            scanf("%d%d", &m, &n);
        } while (m < 1 || m > N || n < 1 || n > N);
        if (choice == 2) generate();
        else
            for (int i = 0; i < m; i++)
                for (int j = 0; j < n; j++) scanf("%d", &maze[i][j]);
        solve();
        printf("按回车继续\n");
        getchar();
        while (getchar() != '\n');
    }
}
