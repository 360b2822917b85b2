// Starts what takes round trips, while the rest of the page is still on its way.
//
// All that this imports is in the page's first file, so it has to stay small.

import "./language/choice.js";
import { socketAddress } from "./net/addresses.js";
import { keyring } from "./net/keyring.js";

export const socket = new WebSocket(socketAddress(location.href));

keyring.lookForCopy();
