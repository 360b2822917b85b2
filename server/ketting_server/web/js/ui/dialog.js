import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { button, h, iconButton, singly } from "./dom.js";
import { sentence } from "./format.js";

/** Input that can't be used, with the reason for a person. */
export class InvalidInput extends Error {}

/**
 * Open a dialog, and resolve to what it is closed with; undefined if it is dismissed.
 *
 * `render(close, signal)` gives its content. The signal aborts when it closes.
 * @param {AbortSignal} [until] closes it
 */
export function openDialog(title, render, classes = "", until = undefined) {
  return new Promise((resolve) => {
    const controller = new AbortController();
    const close = (result) => {
      controller.abort();
      dialog.close();
      dialog.remove();
      resolve(result);
    };
    const dialog = h(
      `dialog${classes}`,
      { "aria-label": title, onclose: () => close() },
      h(
        "header",
        h("h2", title),
        iconButton("close", t("Close"), () => close()),
      ),
      render(close, controller.signal),
    );
    document.body.append(dialog);
    dialog.showModal();
    until?.addEventListener("abort", () => close(), { signal: controller.signal });
  });
}

/** @param {AbortSignal} [until] closes it */
export function confirm(title, consequence, action, classes = "", until = undefined) {
  const render = (close) => {
    const cancel = button(t("Cancel"), () => close(false));
    cancel.autofocus = true;
    const proceed = button(action, () => close(true), ".danger");
    return [h("p", consequence), h("footer", cancel, proceed)];
  };
  return openDialog(title, render, classes, until);
}

/** A form that runs `submit`, and stays filled in if that is refused. */
export function form(content, action, submit) {
  const problem = h("p.problem", { role: "alert" });
  const attempt = singly(async () => {
    problem.textContent = "";
    try {
      await submit();
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
      problem.textContent = sentence(error.message);
    }
  });
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(event);
  };
  const oninput = () => problem.replaceChildren();
  return h(
    "form.stack",
    { onsubmit, oninput },
    content,
    h("footer", problem, h("button.primary", action)),
  );
}
