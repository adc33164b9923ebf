#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define N 52

int a[N][N];                    /* the maze is in 1..m, 1..n, with 1s round it */
int m, n;
int qx[N*N], qy[N*N], pre[N*N];
int dx[8] = {0, 1, 1, 1, 0, -1, -1, -1};
int dy[8] = {1, 1, 0, -1, -1, -1, 0, 1};

void eatline()
{
    int c;
    while ((c = getchar()) != '\n' && c != EOF);
}

void input()
{
    int i, j;
    printf("input %d digits:\n", m * n);
    for (i = 1; i <= m; i++)
        for (j = 1; j <= n; j++)
            if (scanf("%1d", &a[i][j]) != 1) exit(0);
}

void make()
{
    int i, j;
    for (i = 1; i <= m; i++)
        for (j = 1; j <= n; j++)
            a[i][j] = rand() % 2;
    i = j = 1;
    a[1][1] = 0;
    while (i < m || j < n) {    /* dig a way out */
        int k = rand() % 3;
        if (k != 0 && i < m) i++;
        if (k != 1 && j < n) j++;
        a[i][j] = 0;
    }
}

/* returns the place of the exit in the queue, or -1 */
int bfs()
{
    int vis[N][N] = {0};
    int head = 0, tail = 1, k;
    if (a[1][1]) return -1;
    qx[0] = qy[0] = 1; pre[0] = -1; vis[1][1] = 1;
    for (; head < tail; head++) {
        if (qx[head] == m && qy[head] == n) return head;
        for (k = 0; k < 8; k++) {
            int x = qx[head] + dx[k], y = qy[head] + dy[k];
            if (a[x][y] == 0 && !vis[x][y]) {
                vis[x][y] = 1;
                qx[tail] = x; qy[tail] = y; pre[tail++] = head;
            }
        }
    }
    return -1;
}

void draw()
{
    int i, j;
    for (i = 0; i <= m + 1; i++) {
        printf(i == 1 ? "in-> " : "     ");
        for (j = 0; j <= n + 1; j++) {
            if (i == 0 || j == 0 || i > m || j > n) printf("▲");
            else if (a[i][j] == 2) printf("☆");
            else if (a[i][j]) printf("■");
            else printf("□");
        }
        printf(i == m ? " ->out\n" : "\n");
    }
}

void save(FILE *fp, int k)
{
    if (k < 0) return;
    save(fp, pre[k]);
    fprintf(fp, "(%d,%d)\n", qx[k], qy[k]);
}

int main()
{
    int op, i, j, r, e;
    FILE *fp;
    srand((unsigned)time(NULL));
    for (;;) {
        printf("1.input  2.random  3.exit\nselect:");
        r = scanf("%d", &op);
        if (r == EOF || (r == 1 && op == 3)) break;
        if (r != 1 || op < 1 || op > 3) { printf("error!\n"); eatline(); continue; }
        for (;;) {
            printf("m n=");
            r = scanf("%d%d", &m, &n);
            if (r == EOF) return 0;
            if (r == 2 && m > 0 && m < 50 && n > 0 && n < 50) break;
            printf("error!\n");
            eatline();
        }
        for (i = 0; i < N; i++) for (j = 0; j < N; j++) a[i][j] = 1;
        if (op == 1) input(); else make();
        eatline();
        printf("\n");
        for (i = 1; i <= m; i++) {
            for (j = 1; j <= n; j++) printf("%2d", a[i][j]);
            printf("\n");
        }
        draw();
        e = bfs();
        if (e < 0) printf("此迷宫无解\n");
        else {
            for (i = e; i >= 0; i = pre[i]) {
                printf("(%d,%d)", qx[i], qy[i]);
                a[qx[i]][qy[i]] = 2;
            }
            printf("\n");
            draw();
            fp = fopen("path.txt", "w");
            if (fp) { save(fp, e); fclose(fp); }
        }
        printf("press enter...");
        eatline();
    }
    return 0;
}
