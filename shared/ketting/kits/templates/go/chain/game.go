// Package chain has the rules of chain reaction. Seats are numbered from 1, and 0 is nobody.
package chain

import "math/rand"

// MaxSeats is the most seats that a game has.
const MaxSeats = 9

// A Game is one position. Play changes it, and After gives a changed copy.
type Game struct {
	Board *Board
	// Turn is the number of the turn to be played, from 1.
	Turn int
	// Next is the seat to move, or 0 once the game is over.
	Next int
	// Alive has the seats still in. Copies share it, so it is never changed.
	Alive []int

	opening bool // whether round one is still on
	idle    int  // how many turns in a row have placed nothing
	piles   []pile
	held    [MaxSeats + 1]int
}

type pile struct{ owner, points uint8 }

// NewGame sets up the position that Ketting has sent.
func NewGame(s State) *Game {
	board := NewBoard(s.Owners)
	g := &Game{Board: board, Turn: s.Turn, Next: s.Next, Alive: s.Alive}
	g.opening, g.idle, g.piles = s.Opening, s.Idle, make([]pile, board.Size())
	for _, cell := range board.Cells {
		x, y := board.XY(cell)
		g.piles[cell] = pile{owner: s.Owners[y-1][x-1] - '0', points: s.Points[y-1][x-1] - '0'}
		g.held[g.Owner(cell)]++
	}
	return g
}

// IsOver reports whether the game has ended.
func (g *Game) IsOver() bool { return g.Next == 0 }

// Winner is the last seat standing. It is 0 while the game goes on, and after a draw.
func (g *Game) Winner() int {
	if len(g.Alive) != 1 {
		return 0
	}
	return g.Alive[0]
}

// Owner is the seat that holds a cell.
func (g *Game) Owner(cell Cell) int { return int(g.piles[cell].owner) }

// Points is how many points lie on a cell.
func (g *Game) Points(cell Cell) int { return int(g.piles[cell].points) }

// Missing is how many more points a cell needs to explode.
func (g *Game) Missing(cell Cell) int { return g.Board.Capacity(cell) - g.Points(cell) }

// HeldBy is how many cells a seat holds.
func (g *Game) HeldBy(seat int) int { return g.held[seat] }

// IsLegal reports whether the next seat may place on a cell.
func (g *Game) IsLegal(cell Cell) bool {
	return !g.IsOver() && g.Board.IsOpen(cell) && (g.Owner(cell) == 0 || g.Owner(cell) == g.Next)
}

// LegalMoves lists where the next seat may place, in reading order.
func (g *Game) LegalMoves() []Cell {
	moves := make([]Cell, 0, len(g.Board.Cells))
	for _, cell := range g.Board.Cells {
		if g.IsLegal(cell) {
			moves = append(moves, cell)
		}
	}
	return moves
}

// Play takes the next seat's turn. A pass or an illegal move only ends it.
func (g *Game) Play(cell Cell) {
	if g.IsOver() {
		return
	}
	if g.IsLegal(cell) {
		g.idle = 0
		if g.addPoint(cell) {
			g.cascade(cell)
		}
	} else {
		g.idle++
	}
	g.endTurn()
}

// Clone makes a copy.
func (g *Game) Clone() *Game {
	clone := *g
	clone.piles = append([]pile(nil), g.piles...)
	return &clone
}

// After is a copy in which that move has been played.
func (g *Game) After(cell Cell) *Game {
	clone := g.Clone()
	clone.Play(cell)
	return clone
}

// PlayOut plays random legal moves until the game is over.
func (g *Game) PlayOut(random *rand.Rand) {
	cells := g.Board.Cells
	for !g.IsOver() {
		if cell := cells[random.Intn(len(cells))]; g.IsLegal(cell) {
			g.Play(cell)
		}
	}
}

func (g *Game) give(cell Cell, seat int) {
	g.held[g.Owner(cell)]--
	g.held[seat]++
	g.piles[cell].owner = uint8(seat)
}

// addPoint gives the mover a point there, and reports whether that is the one that fills the cell.
func (g *Game) addPoint(cell Cell) bool {
	g.give(cell, g.Next)
	g.piles[cell].points++
	return g.Missing(cell) == 0
}

// cascade explodes in waves: all cells that are full at the start of a wave go together.
func (g *Game) cascade(start Cell) {
	wave, following := append(make([]Cell, 0, 32), start), make([]Cell, 0, 32)
	// Without the stop, most winning moves would explode for ever.
	for len(wave) > 0 && (g.opening || g.rivalsHoldACell()) {
		for _, cell := range wave {
			g.piles[cell].points -= uint8(g.Board.Capacity(cell))
			if g.Points(cell) == 0 {
				g.give(cell, 0)
			}
		}
		for _, cell := range wave {
			for _, neighbour := range g.Board.Neighbours(cell) {
				if g.addPoint(neighbour) {
					following = append(following, neighbour)
				}
			}
		}
		wave, following = following, wave[:0]
	}
}

func (g *Game) rivalsHoldACell() bool {
	for _, seat := range g.Alive {
		if seat != g.Next && g.held[seat] > 0 {
			return true
		}
	}
	return false
}

func (g *Game) endTurn() {
	// Nobody goes out until every seat has had a turn.
	g.opening = g.opening && g.seatAfter(g.Next) > g.Next
	for _, seat := range g.Alive {
		if !g.opening && g.held[seat] == 0 {
			g.Alive = without(g.Alive, seat)
		}
	}
	if isStalled := g.idle >= 3*len(g.Alive); isStalled || len(g.Alive) < 2 {
		g.Next = 0
	} else {
		g.Next = g.seatAfter(g.Next)
	}
	g.Turn++
}

func (g *Game) seatAfter(mover int) int {
	for _, seat := range g.Alive {
		if seat > mover {
			return seat
		}
	}
	return g.Alive[0]
}

func without(seats []int, gone int) []int {
	left := make([]int, 0, len(seats))
	for _, seat := range seats {
		if seat != gone {
			left = append(left, seat)
		}
	}
	return left
}
