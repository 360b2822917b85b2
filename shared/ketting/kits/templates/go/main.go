// Bot talks to Ketting: a line of JSON comes in for each turn, and "x y" goes out.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"time"

	"bot/chain"
)

func main() {
	// What the bot prints goes to standard error, so that it is no answer.
	answers := os.Stdout
	os.Stdout = os.Stderr

	fmt.Fprintln(answers, "ready")
	for turns := bufio.NewScanner(os.Stdin); turns.Scan(); {
		state, err := chain.ReadState(turns.Text())
		if err != nil {
			log.Fatal(err)
		}
		game := chain.NewGame(state)
		x, y := game.Board.XY(choose(game, time.Duration(state.TimeMs)*time.Millisecond))
		fmt.Fprintln(answers, x, y)
	}
}
