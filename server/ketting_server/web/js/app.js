// What outlives a view: one connection, and what it knows.

import { socketAddress } from "./net/addresses.js";
import { Connection } from "./net/connection.js";
import { Rooms } from "./net/rooms.js";
import { Session } from "./net/session.js";
import { Tournaments } from "./net/tournaments.js";

export const connection = new Connection(socketAddress(location.href));
export const session = new Session(connection);
export const rooms = new Rooms(connection, session);
export const tournaments = new Tournaments(connection, session);
