// Talks to Ketting: a line of JSON comes in for each turn, and "x y" goes out.
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <string>

#include "bot.hpp"

int main() {
    // What the bot prints goes to standard error, so that it is no answer.
    std::FILE* answers = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::setbuf(stdout, nullptr);

    std::fputs("ready\n", answers);
    std::fflush(answers);
    for (std::string line; std::getline(std::cin, line);) {
        State state = read_state(line);
        Game game(state);
        Cell move = choose(game, std::chrono::milliseconds(state.time_ms));
        std::fprintf(answers, "%d %d\n", game.board().x(move), game.board().y(move));
        std::fflush(answers);
    }
}
