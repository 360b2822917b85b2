package main

import (
	"math"
	"math/rand"
	"time"

	"bot/chain"
)

var random = rand.New(rand.NewSource(time.Now().UnixNano()))

// choose is your bot: it returns the move for game.Next, within that time.
// It tries each move, and takes the one that leaves it the most safe points.
func choose(game *chain.Game, limit time.Duration) chain.Cell {
	deadline := time.Now().Add(limit * 3 / 4)
	moves := game.LegalMoves()
	random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })

	best, bestScore := moves[0], math.MinInt
	for _, move := range moves {
		if value := score(game.After(move), game.Next); value > bestScore {
			best, bestScore = move, value
		}
		if time.Now().After(deadline) {
			break
		}
	}
	return best
}

// score says how good a position is for a seat: the higher, the better.
func score(game *chain.Game, me int) int {
	if game.Winner() == me {
		return math.MaxInt
	}
	total := 0
	for _, cell := range game.Board.Cells {
		if game.Owner(cell) == me && isSafe(game, cell) {
			// Edges and corners explode sooner, so they are worth more.
			total += game.Points(cell) + 4 - game.Board.Capacity(cell)
		}
	}
	return total
}

// isSafe reports whether a cell would explode before any rival's cell next to it.
func isSafe(game *chain.Game, cell chain.Cell) bool {
	for _, other := range game.Board.Neighbours(cell) {
		isRivals := game.Owner(other) != 0 && game.Owner(other) != game.Owner(cell)
		if isRivals && game.Missing(other) <= game.Missing(cell) {
			return false
		}
	}
	return true
}
