package chain

// A Cell is a number. A Board turns it into x and y, and back.
type Cell int

// Pass is the move (0, 0).
const Pass Cell = 0

// A Board says which cells are open, and which of them touch.
type Board struct {
	Width, Height int
	// Cells are the open ones, in reading order.
	Cells      []Cell
	neighbours [][]Cell
}

// NewBoard makes the board in which each 'X' of the rows is a wall.
func NewBoard(rows []string) *Board {
	b := &Board{Width: len(rows[0]), Height: len(rows)}
	b.neighbours = make([][]Cell, b.Size())
	isOpen := func(x, y int) bool { return b.At(x, y) != Pass && rows[y-1][x-1] != 'X' }
	for y := 1; y <= b.Height; y++ {
		for x := 1; x <= b.Width; x++ {
			if !isOpen(x, y) {
				continue
			}
			cell := b.At(x, y)
			b.Cells = append(b.Cells, cell)
			for _, to := range [...]struct{ x, y int }{{x, y - 1}, {x - 1, y}, {x + 1, y}, {x, y + 1}} {
				if isOpen(to.x, to.y) {
					b.neighbours[cell] = append(b.neighbours[cell], b.At(to.x, to.y))
				}
			}
		}
	}
	return b
}

// Size is the length of a slice that has room for every cell.
func (b *Board) Size() int { return (b.Width + 1) * (b.Height + 1) }

// At is the cell in column x and row y, from (1, 1) at the top left. Off the board, it is Pass.
func (b *Board) At(x, y int) Cell {
	if x < 1 || x > b.Width || y < 1 || y > b.Height {
		return Pass
	}
	return Cell(y*(b.Width+1) + x)
}

// XY is a cell's column and row.
func (b *Board) XY(cell Cell) (x, y int) {
	return int(cell) % (b.Width + 1), int(cell) / (b.Width + 1)
}

// IsOpen reports whether a cell is on the board and no wall.
func (b *Board) IsOpen(cell Cell) bool {
	return cell > 0 && int(cell) < len(b.neighbours) && b.Capacity(cell) > 0
}

// Neighbours are the open cells above, left of, right of and below a cell.
func (b *Board) Neighbours(cell Cell) []Cell { return b.neighbours[cell] }

// Capacity is the number of points at which a cell explodes.
func (b *Board) Capacity(cell Cell) int { return len(b.neighbours[cell]) }
