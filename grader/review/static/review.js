// Saves forms in place, and works the pages from the keyboard. An element with data-key is that key's target.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const words = document.body.dataset;
const comment = $("#comment");
let busy = false; // while a form is being saved, or the next page is on its way
let line = null; // the line of code under the cursor

// ---- Saving. "Saved" is shown only by the page that follows the server's answer.

function fieldsOf(form) {
  if (form.matches(".upload")) return new FormData(form);
  const fields = new URLSearchParams(new FormData(form));
  for (const box of $$("[name=student]")) if (box.type === "hidden" || box.checked) fields.append("student", box.value);
  return fields;
}

async function failureOf(form) {
  try {
    const answer = await fetch(form.action, { method: "POST", body: fieldsOf(form) });
    return answer.ok ? "" : (await answer.json()).error;
  } catch {
    return words.noServer;
  }
}

const typedIn = (form) => [...form.querySelectorAll("input:not([type])")].filter((field) => field.value !== field.defaultValue);

async function save(form, thenNext) {
  if (busy) return;
  busy = true;
  const failure = await failureOf(form);
  if (failure) {
    Object.assign(form.querySelector(".error"), { hidden: false, textContent: `${words.unsaved} ${failure}` });
    busy = false;
    return;
  }
  // What was typed into another form stays there, so the page stays too.
  const others = $$(".decision").filter((other) => other !== form);
  const typed = others.flatMap((other) => typedIn(other).map((field) => [other.do.value, field.name, field.value]));
  const leaving = thenNext && !typed.length;
  const place = leaving ? {} : { typed, line: $$("#files .line").indexOf(line), side: $(".side")?.scrollTop };
  sessionStorage.saved = JSON.stringify(place);
  if (leaving) location.assign($("#next").href);
  else location.reload();
}

function restore() {
  if (!sessionStorage.saved) return;
  const { typed = [], line = -1, side } = JSON.parse(sessionStorage.saved);
  sessionStorage.removeItem("saved");
  $("#status").value = `✓ ${words.saved}`;
  setTimeout(() => ($("#status").value = ""), 2000);
  for (const [action, name, value] of typed) $(`[name=do][value=${action}]`).form.elements[name].value = value;
  if (line >= 0) moveTo($$("#files .line")[line]);
  if (comment?.reason.value) openComment();
  if (side) $(".side").scrollTop = side;
}

for (const form of $$(".decision, .upload")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    save(form, event.submitter?.hasAttribute("data-then-next"));
  };
}

addEventListener("beforeunload", (event) => {
  if (!busy && $$(".decision").some((form) => typedIn(form).length)) event.preventDefault();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

// ---- Comments. There is one form, which goes to the line that it is about.

function moveTo(next) {
  line?.classList.remove("current");
  line = next;
  line?.classList.add("current");
}

function openComment() {
  if (line) line.after(comment);
  else $("#home").append(comment);
  comment.line.value = line ? `${line.closest(".code").dataset.file}:${line.dataset.line}` : "";
  comment.reason.placeholder = comment.reason.dataset[line ? "line" : "whole"];
  comment.reason.focus();
}

function closeComment() {
  moveTo(null);
  openComment();
  comment.reason.blur();
}

function offerComments() {
  const typed = comment.reason.value.toLowerCase();
  for (const old of $$(".again button")) old.hidden = !old.dataset.reason.toLowerCase().includes(typed);
}

if (comment) {
  $("#files").onclick = ({ target }) => {
    if (!target.closest(".line") || !getSelection().isCollapsed) return;
    moveTo(target.closest(".line"));
    openComment();
  };
  comment.reason.oninput = offerComments;
  for (const old of $$(".again button")) {
    old.onclick = () => {
      for (const name of ["reason", "kind", "points"]) comment[name].value = old.dataset[name];
      comment.reason.focus();
    };
  }
}

// ---- The rest of the pages.

function fold(hidden) {
  for (const row of $$(".folded")) row.hidden = hidden;
  $(".folder").hidden = !hidden;
}

if ($(".folded")) {
  fold(true);
  $("#unfold").onclick = () => fold(false);
}
if ($("#tick-all")) $("#tick-all").onchange = ({ target }) => $$("[name=student]").forEach((box) => (box.checked = target.checked));
if ($("#comparing")) setTimeout(() => location.reload(), 1000);
$("#show-keys").onclick = () => $("#keys").showModal();

// ---- The keyboard.

function step(things, current, by) {
  const at = things.indexOf(current);
  return things[at < 0 ? 0 : Math.max(0, Math.min(at + by, things.length - 1))];
}

function moveLine(by) {
  const lines = $$("#files [open] .line");
  moveTo(line ? step(lines, line, by) : (lines.find((one) => one.matches(".failing, .slip")) ?? lines[0]));
  line?.scrollIntoView({ block: "nearest" });
}

function press(target) {
  if (comment?.contains(target)) openComment();
  if (!target.matches("input")) return target.click();
  target.focus();
  target.select();
}

function actionFor(key) {
  const target = $$("[data-key]").find((element) => element.dataset.key === key);
  if (target) return () => press(target);
  const by = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[key];
  if (by && $(".item")) return () => step($$(".item"), document.activeElement, by).focus();
  if (by && key.startsWith("Arrow") && $("#files")) return () => moveLine(by);
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || $("#keys").open) return;
  if (key === "Escape") return comment ? (closeComment(), target.blur()) : target.blur();
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form?.matches(".decision")) {
    event.preventDefault();
    return save(target.form, Boolean($("#next")));
  }
  const isTyping = target.matches("input:not([type=checkbox]), select") || (key === "Enter" && target.matches("a, button, summary"));
  const action = !(busy || isTyping || event.ctrlKey || event.metaKey || event.altKey) && actionFor(key);
  if (action) {
    event.preventDefault();
    action();
  }
});

restore();
