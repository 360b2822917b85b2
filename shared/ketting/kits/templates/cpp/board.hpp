// The shape of a board: which cells are open, and which of them touch.
#pragma once

#include <string>
#include <utility>
#include <vector>

// A cell is a number. `Board` turns it into x and y, and back.
using Cell = int;

// The move (0, 0).
constexpr Cell PASS = 0;

class Board {
public:
    // An 'X' in the rows is a wall.
    explicit Board(const std::vector<std::string>& rows)
        : width_(static_cast<int>(rows.at(0).size())), height_(static_cast<int>(rows.size())),
          neighbours_(size()) {
        auto is_open = [&](int x, int y) { return at(x, y) != PASS && rows[y - 1][x - 1] != 'X'; };
        for (int y = 1; y <= height_; y++) {
            for (int x = 1; x <= width_; x++) {
                if (!is_open(x, y)) continue;
                cells_.push_back(at(x, y));
                for (auto [dx, dy] : {std::pair{0, -1}, {-1, 0}, {1, 0}, {0, 1}}) {
                    if (!is_open(x + dx, y + dy)) continue;
                    neighbours_[at(x, y)].push_back(at(x + dx, y + dy));
                }
            }
        }
    }

    int width() const { return width_; }
    int height() const { return height_; }

    // The length of an array that has room for every cell.
    int size() const { return (width_ + 1) * (height_ + 1); }

    // The open cells, in reading order.
    const std::vector<Cell>& cells() const { return cells_; }

    // The cell in column x and row y, from (1, 1) at the top left. Off the board, it is PASS.
    Cell at(int x, int y) const {
        return x >= 1 && x <= width_ && y >= 1 && y <= height_ ? y * (width_ + 1) + x : PASS;
    }

    int x(Cell cell) const { return cell % (width_ + 1); }
    int y(Cell cell) const { return cell / (width_ + 1); }

    bool is_open(Cell cell) const { return cell > 0 && cell < size() && capacity(cell) > 0; }

    // The open cells above, left of, right of and below a cell.
    const std::vector<Cell>& neighbours(Cell cell) const { return neighbours_[cell]; }

    // The number of points at which a cell explodes.
    int capacity(Cell cell) const { return static_cast<int>(neighbours_[cell].size()); }

private:
    int width_, height_;
    std::vector<Cell> cells_;
    std::vector<std::vector<Cell>> neighbours_;
};
