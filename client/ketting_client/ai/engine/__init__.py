"""The compiled engine: the rules, a value and a policy network, alpha-beta and MCTS."""
