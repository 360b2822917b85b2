// Your bot. It tries each move, and takes the one that leaves it the most safe points.
#include "bot.hpp"

#include <algorithm>
#include <limits>
#include <random>

namespace {

using Clock = std::chrono::steady_clock;

std::mt19937 dice{std::random_device{}()};

// A cell is safe if it would explode before any rival's cell next to it.
bool is_safe(const Game& game, Cell cell) {
    for (Cell other : game.board().neighbours(cell)) {
        bool is_rivals = game.owner(other) != 0 && game.owner(other) != game.owner(cell);
        if (is_rivals && game.missing(other) <= game.missing(cell)) return false;
    }
    return true;
}

// How good a position is for a seat: the higher, the better.
int score(const Game& game, int me) {
    if (game.winner() == me) return std::numeric_limits<int>::max();
    int total = 0;
    for (Cell cell : game.board().cells()) {
        if (game.owner(cell) == me && is_safe(game, cell)) {
            // Edges and corners explode sooner, so they are worth more.
            total += game.points(cell) + 4 - game.board().capacity(cell);
        }
    }
    return total;
}

} // namespace

Cell choose(const Game& game, std::chrono::milliseconds time) {
    auto deadline = Clock::now() + time * 3 / 4;
    auto moves = game.legal_moves();
    std::shuffle(moves.begin(), moves.end(), dice);

    Cell best = moves.front();
    int best_score = std::numeric_limits<int>::min();
    for (Cell move : moves) {
        int value = score(game.after(move), game.next());
        if (value > best_score) {
            best = move;
            best_score = value;
        }
        if (Clock::now() >= deadline) break;
    }
    return best;
}
