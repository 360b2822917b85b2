// The tab's title: the view's own, unless something needs you.

let title = "";
let alert = "";

export function setTitle(text) {
  title = text;
  show();
}

export function setAlert(text) {
  alert = text && `● ${text}`;
  show();
}

function show() {
  document.title = [alert || title, "Ketting"].filter(Boolean).join(" · ");
}
