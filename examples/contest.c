/* A contest program: it reads one position, prints x and y, and exits.
 *
 *     cc -O2 -o contest examples/contest.c
 *     ketting bot exec:./contest
 *
 * It explodes a cell next to a rival if it can, and else takes the cell that holds least.
 */
#include <stdio.h>
#include <string.h>

#define SIDE 34 /* 32 cells and the ring */

static char owners[SIDE][SIDE + 3], points[SIDE][SIDE + 3];

/* Reads rows up to an empty line or the end, and returns how many there were. */
static int read_grid(char grid[][SIDE + 3]) {
    char line[SIDE + 3];
    int rows = 0;
    while (fgets(line, sizeof line, stdin) && line[0] == 'X' && rows < SIDE)
        strcpy(grid[rows++], line);
    return rows;
}

static int worth(int x, int y, char me) {
    const char around[] = {owners[y - 1][x], owners[y + 1][x], owners[y][x - 1], owners[y][x + 1]};
    int capacity = 0, rivals = 0;
    for (int i = 0; i < 4; i++) {
        capacity += around[i] != 'X';
        rivals += around[i] != 'X' && around[i] != ' ' && around[i] != me;
    }
    int explodes = points[y][x] - '0' + 1 == capacity;
    return explodes && rivals ? 10 + rivals : 5 - capacity;
}

int main(void) {
    char seat[8];
    if (!fgets(seat, sizeof seat, stdin))
        return 1;
    int rows = read_grid(owners), columns = (int)strcspn(owners[0], "\r\n");
    read_grid(points);

    int best = 0, best_x = 0, best_y = 0; /* 0 and 0 pass */
    for (int y = 1; y < rows - 1; y++)
        for (int x = 1; x < columns - 1; x++)
            if ((owners[y][x] == ' ' || owners[y][x] == seat[0]) && worth(x, y, seat[0]) > best)
                best = worth(x, y, seat[0]), best_x = x, best_y = y;
    printf("%d\n%d\n", best_x, best_y);
    return 0;
}
