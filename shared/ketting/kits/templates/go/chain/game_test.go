package chain

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

// TestVectors holds the rules to Ketting's own. The top of vectors.txt explains its lines.
func TestVectors(t *testing.T) {
	vectors, err := os.ReadFile("testdata/vectors.txt")
	if err != nil {
		t.Fatal(err)
	}
	var game *Game
	for index, line := range strings.Split(string(vectors), "\n") {
		var got, want any
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "from":
			game = readGame(t, rest)
		case "play":
			for _, cell := range readCells(game.Board, rest) {
				game.Play(cell)
			}
		case "gives":
			got, want = game, readGame(t, rest)
		case "legal":
			got, want = game.LegalMoves(), readCells(game.Board, rest)
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("The rules differ at line %d of vectors.txt:\ngot  %v\nwant %v", index+1, got, want)
		}
	}
}

func readGame(t *testing.T, text string) *Game {
	t.Helper()
	state, err := ReadState(text)
	if err != nil {
		t.Fatal(err)
	}
	return NewGame(state)
}

func readCells(board *Board, text string) []Cell {
	cells, numbers := []Cell{}, strings.NewReader(text)
	for {
		var x, y int
		if _, err := fmt.Fscan(numbers, &x, &y); err != nil {
			return cells
		}
		cells = append(cells, board.At(x, y))
	}
}
