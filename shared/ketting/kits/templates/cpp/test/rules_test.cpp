// Holds the rules to Ketting's own. The top of vectors.txt explains its lines.
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "../game.hpp"

namespace {

std::vector<Cell> read_cells(const Board& board, const std::string& text) {
    std::istringstream numbers(text);
    std::vector<Cell> cells;
    for (int x, y; numbers >> x >> y;) cells.push_back(board.at(x, y));
    return cells;
}

} // namespace

int main() {
    std::ifstream vectors("test/vectors.txt");
    std::optional<Game> game;
    int number = 0, checks = 0;
    for (std::string line; std::getline(vectors, line);) {
        number++;
        std::string word;
        std::istringstream(line) >> word;
        std::string rest = line.substr(word.size());

        bool holds = true;
        if (word == "from") {
            game.emplace(read_state(rest));
        } else if (word == "play") {
            for (Cell cell : read_cells(game->board(), rest)) game->play(cell);
        } else if (word == "gives") {
            holds = *game == Game(read_state(rest));
            checks++;
        } else if (word == "legal") {
            holds = game->legal_moves() == read_cells(game->board(), rest);
            checks++;
        }
        if (!holds) {
            std::cerr << "The rules differ at line " << number << " of test/vectors.txt\n";
            return 1;
        }
    }
    if (checks == 0) {
        std::cerr << "test/vectors.txt is missing: run this in the bot's folder\n";
        return 1;
    }
    std::cout << checks << " checks passed\n";
}
