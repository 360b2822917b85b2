/// A cell is a number. A [`Board`] turns it into x and y, and back.
pub type Cell = usize;

/// The move (0, 0).
pub const PASS: Cell = 0;

/// Which cells are open, and which of them touch.
#[derive(Debug, PartialEq, Eq)]
pub struct Board {
    width: usize,
    height: usize,
    cells: Vec<Cell>,
    neighbours: Vec<Vec<Cell>>,
}

impl Board {
    /// The board in which each `X` of the rows is a wall.
    pub fn new(rows: &[String]) -> Self {
        let (width, height) = (rows[0].len(), rows.len());
        let mut board = Self {
            width,
            height,
            cells: Vec::new(),
            neighbours: Vec::new(),
        };
        let is_open = |&cell: &Cell| {
            let (x, y) = board.xy(cell);
            board.at(x, y) != PASS && rows[y - 1].as_bytes()[x - 1] != b'X'
        };
        let cells: Vec<Cell> = (0..board.size()).filter(is_open).collect();
        let mut neighbours = vec![Vec::new(); board.size()];
        for &cell in &cells {
            let around = [cell - (width + 1), cell - 1, cell + 1, cell + (width + 1)];
            neighbours[cell].extend(around.into_iter().filter(is_open));
        }
        (board.cells, board.neighbours) = (cells, neighbours);
        board
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The length of a vector that has room for every cell.
    pub fn size(&self) -> usize {
        (self.width + 1) * (self.height + 1)
    }

    /// The open cells, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cell in column x and row y, from (1, 1) at the top left. Off the board, it is [`PASS`].
    pub fn at(&self, x: usize, y: usize) -> Cell {
        if (1..=self.width).contains(&x) && (1..=self.height).contains(&y) {
            y * (self.width + 1) + x
        } else {
            PASS
        }
    }

    /// A cell's column and row.
    pub fn xy(&self, cell: Cell) -> (usize, usize) {
        (cell % (self.width + 1), cell / (self.width + 1))
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        cell < self.neighbours.len() && self.capacity(cell) > 0
    }

    /// The open cells above, left of, right of and below a cell.
    pub fn neighbours(&self, cell: Cell) -> &[Cell] {
        &self.neighbours[cell]
    }

    /// The number of points at which a cell explodes.
    pub fn capacity(&self, cell: Cell) -> i32 {
        self.neighbours[cell].len() as i32
    }
}
