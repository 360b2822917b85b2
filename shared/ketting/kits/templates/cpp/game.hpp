// The rules of chain reaction.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <random>
#include <vector>

#include "board.hpp"
#include "state.hpp"

// Seats are numbered from 1, and 0 is nobody.
constexpr int MAX_SEATS = 9;

// A position. `play` changes it, and `after` gives a changed copy.
class Game {
public:
    explicit Game(const State& state)
        : board_(std::make_shared<Board>(state.owners)), piles_(board_->size()), turn_(state.turn),
          next_(state.next), idle_(state.idle), opening_(state.opening) {
        for (int seat : state.alive) alive_.set(seat);
        held_[0] = static_cast<int>(board_->cells().size());
        for (Cell cell : board_->cells()) {
            int row = board_->y(cell) - 1, column = board_->x(cell) - 1;
            give(cell, state.owners[row][column] - '0');
            piles_[cell].points = static_cast<std::uint8_t>(state.points[row][column] - '0');
        }
    }

    const Board& board() const { return *board_; }

    // The number of the turn to be played, from 1.
    int turn() const { return turn_; }

    // The seat to move, or 0 once the game is over.
    int next() const { return next_; }
    bool is_over() const { return next_ == 0; }
    bool is_alive(int seat) const { return alive_[seat]; }

    // The last seat standing. It is 0 while the game goes on, and after a draw.
    int winner() const { return alive_.count() == 1 ? seat_after(0) : 0; }

    int owner(Cell cell) const { return piles_[cell].owner; }
    int points(Cell cell) const { return piles_[cell].points; }

    // How many more points a cell needs to explode.
    int missing(Cell cell) const { return board_->capacity(cell) - points(cell); }

    // How many cells a seat holds.
    int held_by(int seat) const { return held_[seat]; }

    bool is_legal(Cell cell) const {
        return !is_over() && board_->is_open(cell) && (owner(cell) == 0 || owner(cell) == next_);
    }

    std::vector<Cell> legal_moves() const {
        std::vector<Cell> moves;
        moves.reserve(board_->cells().size());
        for (Cell cell : board_->cells()) {
            if (is_legal(cell)) moves.push_back(cell);
        }
        return moves;
    }

    // Take the next seat's turn. A pass or an illegal move only ends it.
    void play(Cell cell) {
        if (is_over()) return;
        if (is_legal(cell)) {
            idle_ = 0;
            if (add_point(cell)) cascade(cell);
        } else {
            idle_++;
        }
        end_turn();
    }

    Game after(Cell cell) const {
        Game copy = *this;
        copy.play(cell);
        return copy;
    }

    // Play random legal moves until the game is over.
    void play_out(std::mt19937& random) {
        const auto& cells = board_->cells();
        std::uniform_int_distribution<std::size_t> any(0, cells.size() - 1);
        while (!is_over()) {
            Cell cell = cells[any(random)];
            if (is_legal(cell)) play(cell);
        }
    }

    bool operator==(const Game& other) const {
        return turn_ == other.turn_ && next_ == other.next_ && idle_ == other.idle_ &&
               opening_ == other.opening_ && alive_ == other.alive_ && piles_ == other.piles_ &&
               board_->cells() == other.board_->cells();
    }

private:
    struct Pile {
        std::uint8_t owner = 0, points = 0;

        bool operator==(Pile other) const { return owner == other.owner && points == other.points; }
    };

    void give(Cell cell, int seat) {
        held_[owner(cell)]--;
        held_[seat]++;
        piles_[cell].owner = static_cast<std::uint8_t>(seat);
    }

    // Give the mover a point there, and tell whether that is the one that fills the cell.
    bool add_point(Cell cell) {
        give(cell, next_);
        piles_[cell].points++;
        return missing(cell) == 0;
    }

    // Explode in waves: all cells that are full at the start of a wave go together.
    void cascade(Cell start) {
        thread_local std::vector<Cell> wave, following; // kept, so that a move allocates nothing
        wave.assign(1, start);
        // Without the stop, most winning moves would explode for ever.
        while (!wave.empty() && (opening_ || rivals_hold_a_cell())) {
            following.clear();
            for (Cell cell : wave) {
                piles_[cell].points -= static_cast<std::uint8_t>(board_->capacity(cell));
                if (points(cell) == 0) give(cell, 0);
            }
            for (Cell cell : wave) {
                for (Cell neighbour : board_->neighbours(cell)) {
                    if (add_point(neighbour)) following.push_back(neighbour);
                }
            }
            wave.swap(following);
        }
    }

    bool rivals_hold_a_cell() const {
        for (int seat = 1; seat <= MAX_SEATS; seat++) {
            if (seat != next_ && alive_[seat] && held_[seat] > 0) return true;
        }
        return false;
    }

    void end_turn() {
        // Nobody goes out until every seat has had a turn.
        opening_ = opening_ && seat_after(next_) > next_;
        int left = 0;
        for (int seat = 1; seat <= MAX_SEATS; seat++) {
            if (!alive_[seat]) continue;
            if (opening_ || held_[seat] > 0) {
                left++;
            } else {
                alive_[seat] = false;
            }
        }
        bool is_stalled = idle_ >= 3 * left;
        next_ = left < 2 || is_stalled ? 0 : seat_after(next_);
        turn_++;
    }

    int seat_after(int seat) const {
        do {
            seat = seat == MAX_SEATS ? 1 : seat + 1;
        } while (!alive_[seat]);
        return seat;
    }

    std::shared_ptr<const Board> board_;
    std::vector<Pile> piles_;
    std::array<int, MAX_SEATS + 1> held_{};
    std::bitset<MAX_SEATS + 1> alive_;
    int turn_, next_;
    int idle_;     // how many turns in a row have placed nothing
    bool opening_; // whether round one is still on
};
