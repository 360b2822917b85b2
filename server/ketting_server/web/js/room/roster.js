// A room together with what its group knows: the pupils' names, and who organises it.

import { connection, rooms, session } from "../app.js";
import { ListedNames, listedNames } from "../group/names.js";
import { isHall } from "../net/mirror.js";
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
  const following = isHall(room.now) ? null : listedNames(room.now.group, signal);
  const [followed, group] = await Promise.all([following, groupOf(room)]);
  const organisers = [group.organiser, ...(group.co_organisers ?? [])];
  room.organises = !room.now.tournament && organisers.includes(session.name);
  const names = followed ?? (await namesInHall(room, group.members, signal));
  names.on("change", () => room.useNames(names), signal);
  room.useNames(names);
  const { lesson, lineup, seat } = room.now;
  const isPupil = lesson && !lineup && !room.organises && !room.isRemoved;
  // If the last seat has just gone, they look on.
  if (isPupil && !seat && hasFreeSeat(room)) await room.request("join").catch(() => {});
  return room;
}

/**
 * A hall's pupils don't read the whole roster again for each classmate who comes in.
 * @param {Room} room
 * @param {import("../group/types.js").Member[]} members
 * @param {AbortSignal} signal
 */
async function namesInHall(room, members, signal) {
  if (room.organises) return listedNames(room.now.group, signal);
  const names = new ListedNames();
  names.learn(members);
  const onChange = async (/** @type {{ type: string }} */ { type }) =>
    ["started", "ended"].includes(type) && names.learn((await groupOf(room)).members);
  room.on("change", onChange, signal);
  return names;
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
