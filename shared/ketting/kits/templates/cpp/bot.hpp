#pragma once

#include <chrono>

#include "game.hpp"

// The move for `game.next()`, within that time.
Cell choose(const Game& game, std::chrono::milliseconds time);
