/* A contest program, which is compiled for it: it plays the last cell that it may. */
#include <stdio.h>

int main(void) {
    char line[64];
    int x = 0, y = 0;
    if (!fgets(line, sizeof line, stdin)) return 1;
    char seat = line[0];
    for (int row = 0; fgets(line, sizeof line, stdin) && line[0] == 'X'; row++)
        for (int column = 0; line[column]; column++)
            if (line[column] == ' ' || line[column] == seat) x = column, y = row;
    printf("%d\n%d\n", x, y);
}
