// A room together with what its group knows: the pupils' names, and who organises it.

import { connection, rooms, session } from "../app.js";
import { listedNames } from "../group/names.js";
import { hasFreeSeat } from "../race/progress.js";

/** @import { Room } from "../race/types.js" */

/**
 * The room with this id, kept up to date until `signal` aborts. A pupil gets a seat in a lesson.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function viewRoom(id, signal) {
  /** @type {Room} */
  const room = await rooms.view(id, signal);
  if (signal.aborted || !room.now.group) return room;
  const [names, group] = await Promise.all([listedNames(room.now.group, signal), groupOf(room)]);
  const organisers = [group.organiser, ...(group.co_organisers ?? [])];
  room.organises = !room.now.tournament && organisers.includes(session.name);
  names.on("change", () => room.useNames(names), signal);
  room.useNames(names);
  const { lesson, lineup, seat } = room.now;
  const isPupil = lesson && !lineup && !room.organises && !room.isRemoved;
  // If the last seat has just gone, they look on.
  if (isPupil && !seat && hasFreeSeat(room)) await room.request("join").catch(() => {});
  return room;
}

/**
 * The pupils' student numbers by their players' names; null for a room without a group.
 * @param {{ now: { group?: string } }} room or a tournament
 * @returns {Promise<Map<string, string | undefined> | null>}
 */
export async function studentNumbers(room) {
  if (!room.now.group) return null;
  /** @type {{ members: { name?: string, stand_in?: string, student_id?: string }[] }} */
  const { members } = await groupOf(room);
  return new Map(members.map((each) => [each.name ?? each.stand_in ?? "", each.student_id]));
}

/** @param {{ now: { group?: string } }} room */
function groupOf({ now }) {
  return connection.request("get_group", { group: now.group });
}
