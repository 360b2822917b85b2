// The players of a chain-reaction game, with what each of them holds.

import { t } from "../language/text.js";
import { seatRows, seatTable } from "../room/seats.js";
import { h, live } from "../ui/dom.js";
import { clockFace } from "../ui/format.js";
import { holdings } from "./position.js";

const COLUMNS = [
  { title: t("Cells"), kind: ".number", cell: (row) => row.cells },
  { title: t("Orbs"), kind: ".number", cell: (row) => row.points },
];
const BANK = { title: t("Bank"), kind: ".number", cell: (row) => row.bank };

export function chainSeats() {
  const element = h("section.card.seats");
  const showRows = live(element, (rows) =>
    seatTable(rows, rows[0].bank ? [...COLUMNS, BANK] : COLUMNS),
  );
  const show = (room, position, { alive, next, banks }) => {
    const held = holdings(position, room.players.length);
    const describe = (seat) => ({
      ...held[seat - 1],
      bank: banks && clockFace(banks[seat - 1]),
      out: !alive.includes(seat),
      moving: seat === next,
    });
    showRows(seatRows(room, describe));
  };
  return { element, show };
}
