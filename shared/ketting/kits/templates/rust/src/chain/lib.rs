//! The rules of chain reaction. Seats are numbered from 1, and 0 is nobody.

mod board;
mod game;
mod random;
mod state;

pub use board::{Board, Cell, PASS};
pub use game::{Game, Seat, MAX_SEATS};
pub use random::Random;
pub use state::State;
