package chain

import "encoding/json"

// A State is what Ketting sends for each turn.
type State struct {
	Turn    int      `json:"turn"`
	Next    int      `json:"next"`
	Alive   []int    `json:"alive"`
	Opening bool     `json:"opening"`
	Idle    int      `json:"idle"`
	Owners  []string `json:"owners"`
	Points  []string `json:"points"`
	TimeMs  int64    `json:"time_ms"`
}

// ReadState reads a turn's line of JSON.
func ReadState(line string) (State, error) {
	var turn struct {
		State State `json:"state"`
	}
	err := json.Unmarshal([]byte(line), &turn)
	return turn.State, err
}
