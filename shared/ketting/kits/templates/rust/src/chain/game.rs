use std::mem;
use std::sync::Arc;

use crate::{Board, Cell, Random, State};

pub type Seat = usize;

pub const MAX_SEATS: usize = 9;

/// One position. [`Game::play`] changes it, and [`Game::after`] gives a changed copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    board: Arc<Board>,
    piles: Vec<Pile>,
    held: [usize; MAX_SEATS + 1],
    alive: Vec<Seat>,
    turn: u32,
    next: Seat,
    /// How many turns in a row have placed nothing.
    idle: usize,
    /// Whether round one is still on.
    opening: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Pile {
    owner: u8,
    points: u8,
}

impl Game {
    /// The position that Ketting has sent.
    pub fn new(state: &State) -> Self {
        let board = Board::new(&state.owners);
        let mut piles = vec![Pile::default(); board.size()];
        let mut held = [0; MAX_SEATS + 1];
        for &cell in board.cells() {
            let (x, y) = board.xy(cell);
            let digit = |rows: &[String]| rows[y - 1].as_bytes()[x - 1] - b'0';
            let (owner, points) = (digit(&state.owners), digit(&state.points));
            piles[cell] = Pile { owner, points };
            held[usize::from(owner)] += 1;
        }
        Self {
            board: Arc::new(board),
            piles,
            held,
            alive: state.alive.clone(),
            turn: state.turn,
            next: state.next,
            idle: state.idle,
            opening: state.opening,
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The number of the turn to be played, from 1.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The seat to move, or 0 once the game is over.
    pub fn next(&self) -> Seat {
        self.next
    }

    pub fn is_over(&self) -> bool {
        self.next == 0
    }

    /// The seats still in.
    pub fn alive(&self) -> &[Seat] {
        &self.alive
    }

    /// The last seat standing. There is none while the game goes on, or after a draw.
    pub fn winner(&self) -> Option<Seat> {
        match self.alive[..] {
            [seat] => Some(seat),
            _ => None,
        }
    }

    pub fn owner(&self, cell: Cell) -> Seat {
        self.piles[cell].owner.into()
    }

    pub fn points(&self, cell: Cell) -> i32 {
        self.piles[cell].points.into()
    }

    /// How many more points a cell needs to explode.
    pub fn missing(&self, cell: Cell) -> i32 {
        self.board.capacity(cell) - self.points(cell)
    }

    /// How many cells a seat holds.
    pub fn held_by(&self, seat: Seat) -> usize {
        self.held[seat]
    }

    pub fn is_legal(&self, cell: Cell) -> bool {
        !self.is_over() && self.board.is_open(cell) && [0, self.next].contains(&self.owner(cell))
    }

    /// Where the next seat may place, in reading order.
    pub fn legal_moves(&self) -> Vec<Cell> {
        let mut moves = self.board.cells().to_vec();
        moves.retain(|&cell| self.is_legal(cell));
        moves
    }

    /// Takes the next seat's turn. A pass or an illegal move only ends it.
    pub fn play(&mut self, cell: Cell) {
        if self.is_over() {
            return;
        }
        if self.is_legal(cell) {
            self.idle = 0;
            if self.add_point(cell) {
                self.cascade(cell);
            }
        } else {
            self.idle += 1;
        }
        self.end_turn();
    }

    /// A copy in which that move has been played.
    #[must_use]
    pub fn after(&self, cell: Cell) -> Self {
        let mut copy = self.clone();
        copy.play(cell);
        copy
    }

    /// Plays random legal moves until the game is over.
    pub fn play_out(&mut self, random: &mut Random) {
        while !self.is_over() {
            let cells = self.board.cells();
            let cell = cells[random.below(cells.len())];
            if self.is_legal(cell) {
                self.play(cell);
            }
        }
    }

    fn give(&mut self, cell: Cell, seat: Seat) {
        self.held[self.owner(cell)] -= 1;
        self.held[seat] += 1;
        self.piles[cell].owner = seat as u8;
    }

    /// Gives the mover a point there, and tells whether that is the one that fills the cell.
    fn add_point(&mut self, cell: Cell) -> bool {
        self.give(cell, self.next);
        self.piles[cell].points += 1;
        self.missing(cell) == 0
    }

    /// Explodes in waves: all cells that are full at the start of a wave go together.
    fn cascade(&mut self, start: Cell) {
        let board = Arc::clone(&self.board);
        let (mut wave, mut following) = (vec![start], Vec::new());
        // Without the stop, most winning moves would explode for ever.
        while !wave.is_empty() && (self.opening || self.rivals_hold_a_cell()) {
            for &cell in &wave {
                self.piles[cell].points -= board.capacity(cell) as u8;
                if self.points(cell) == 0 {
                    self.give(cell, 0);
                }
            }
            for cell in wave.drain(..) {
                for &neighbour in board.neighbours(cell) {
                    if self.add_point(neighbour) {
                        following.push(neighbour);
                    }
                }
            }
            mem::swap(&mut wave, &mut following);
        }
    }

    fn rivals_hold_a_cell(&self) -> bool {
        let holds_a_cell = |&seat: &Seat| seat != self.next && self.held[seat] > 0;
        self.alive.iter().any(holds_a_cell)
    }

    fn end_turn(&mut self) {
        // Nobody goes out until every seat has had a turn.
        self.opening = self.opening && self.seat_after(self.next) > self.next;
        if !self.opening {
            self.alive.retain(|&seat| self.held[seat] > 0);
        }
        let is_stalled = self.idle >= 3 * self.alive.len();
        self.next = if self.alive.len() < 2 || is_stalled {
            0
        } else {
            self.seat_after(self.next)
        };
        self.turn += 1;
    }

    fn seat_after(&self, mover: Seat) -> Seat {
        let later = self.alive.iter().find(|&&seat| seat > mover);
        *later.unwrap_or(&self.alive[0])
    }
}
