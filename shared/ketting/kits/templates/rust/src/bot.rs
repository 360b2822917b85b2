//! Your bot. It tries each move, and takes the one that leaves it the most safe points.

use std::time::{Duration, Instant};

use chain::{Cell, Game, Random, Seat};

/// What the bot remembers from turn to turn.
#[derive(Default)]
pub struct Bot {
    random: Random,
}

impl Bot {
    /// The move for `game.next()`, within that time.
    pub fn choose(&mut self, game: &Game, time: Duration) -> Cell {
        let deadline = Instant::now() + time * 3 / 4;
        let mut moves = game.legal_moves();
        self.random.shuffle(&mut moves);

        let (mut best, mut best_score) = (moves[0], i32::MIN);
        for cell in moves {
            let value = score(&game.after(cell), game.next());
            if value > best_score {
                (best, best_score) = (cell, value);
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        best
    }
}

/// How good a position is for a seat: the higher, the better.
fn score(game: &Game, me: Seat) -> i32 {
    if game.winner() == Some(me) {
        return i32::MAX;
    }
    let cells = game.board().cells().iter();
    cells
        .filter(|&&cell| game.owner(cell) == me && is_safe(game, cell))
        // Edges and corners explode sooner, so they are worth more.
        .map(|&cell| game.points(cell) + 4 - game.board().capacity(cell))
        .sum()
}

/// A cell is safe if it would explode before any rival's cell next to it.
fn is_safe(game: &Game, cell: Cell) -> bool {
    game.board().neighbours(cell).iter().all(|&other| {
        let is_rivals = game.owner(other) != 0 && game.owner(other) != game.owner(cell);
        !is_rivals || game.missing(other) > game.missing(cell)
    })
}
