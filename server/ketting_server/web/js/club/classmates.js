// Challenging the other members of a group, who go by the names on its roster.

import { distinctName } from "../group/names.js";
import { t } from "../language/text.js";
import { button, h, icon } from "../ui/dom.js";
import { openChallengeForm } from "./challenge-form.js";

/** @param {import("../group/following.js").FollowedGroup} group */
export function classChallenge(group) {
  const open = () => {
    const { members } = group.now;
    const offered = members
      .filter(({ status }) => status === "in")
      .map((member) => ({ name: member.name ?? "", listed_as: distinctName(member, members) }));
    return openChallengeForm([], { offered });
  };
  return h("div.actions", button([icon("swords"), t("Challenge somebody")], open));
}
