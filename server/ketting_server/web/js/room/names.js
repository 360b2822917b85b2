// What the players of a room are called on screen.

/**
 * In a group, a player goes by their name on its roster.
 * @param {{ name: string, listed_as?: string }} player
 */
export function shownName(player) {
  return player.listed_as ?? player.name;
}

/**
 * @template {{ name: string, listed_as?: string }} Player
 * @param {Player} player
 */
export function asShown(player) {
  return { ...player, name: shownName(player) };
}
