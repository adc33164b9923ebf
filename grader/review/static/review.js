// Saves forms, and works the pages from the keyboard. An element with data-key is that key's target.
// A new page takes the place of the body, which is several times as quick as a browser's own navigation.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const words = { ...document.body.dataset };
let busy = false; // while a form is being saved, or the next page is on its way

// ---- Going to another page.

async function show(address, isNew = false) {
  busy = true;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    if (!page.querySelector("nav")) throw new Error("another server has this port now");
    history.replaceState({ scrolled: scrollY }, "");
    if (isNew) history.pushState(null, "", address);
    document.title = page.title;
    document.body.replaceWith(page.body);
    setUp();
  } catch {
    tell(words.noServer, "error");
  }
  busy = false;
}

async function go(address) {
  await show(address, true);
  scrollTo(0, 0);
}

function setUp() {
  setUpWalks();
  fold(true);
  if ($("#comparing")) setTimeout(() => $("#comparing") && show(location.href), 1000);
}

function tell(text, style = "") {
  const status = Object.assign($("#status"), { value: text, className: style });
  if (!style) setTimeout(() => (status.value = ""), 2000);
}

const typedFields = () => $$(".decision input:not([type])").filter((field) => field.value !== field.defaultValue);

addEventListener("popstate", async ({ state }) => {
  await show(location.href);
  scrollTo(0, state?.scrolled ?? 0);
});
addEventListener("beforeunload", (event) => typedFields().length && event.preventDefault());

// ---- Saving. "Saved" is shown only once the server has answered so.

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

async function save(form, thenNext) {
  if (busy) return;
  busy = true;
  const failure = await failureOf(form);
  busy = false;
  if (failure) {
    Object.assign(form.querySelector(".error"), { hidden: false, textContent: `${words.unsaved} ${failure}` });
    return;
  }
  const unsaved = typedFields().filter((field) => field.form !== form);
  if (thenNext && !unsaved.length) await go($("#next").href);
  else await showAgain(unsaved);
  if (!$("#status").value) tell(`✓ ${words.saved}`);
}

// The same page, with all that the instructor had done on it but not saved.
async function showAgain(unsaved) {
  const line = $$("#files .line").indexOf($(".current"));
  const [scrolled, sideScrolled] = [scrollY, $(".side")?.scrollTop];
  const states = { "#files details": "open", "#team input": "checked" };
  const kept = Object.entries(states).map(([selector, name]) => [selector, name, $$(selector).map((one) => one[name])]);
  await show(location.href);
  for (const [selector, name, values] of kept) $$(selector).forEach((one, index) => (one[name] = values[index]));
  for (const { form, name, value } of unsaved) $(`[name=do][value=${form.do.value}]`).form[name].value = value;
  moveTo($$("#files .line")[line]);
  if ($("#comment")?.reason.value) openComment();
  if (sideScrolled) $(".side").scrollTop = sideScrolled;
  scrollTo(0, scrolled);
}

addEventListener("submit", (event) => {
  if (!event.target.matches(".decision, .upload")) return;
  event.preventDefault();
  save(event.target, event.submitter?.hasAttribute("data-then-next"));
});

// ---- Comments. There is one form, which goes to the current line.

function moveTo(line) {
  $(".current")?.classList.remove("current");
  line?.classList.add("current");
}

function openComment() {
  const [form, line] = [$("#comment"), $(".current")];
  if (line) line.after(form);
  else $("#home").append(form);
  form.line.value = line ? `${line.closest(".code").dataset.file}:${line.dataset.line}` : "";
  form.reason.placeholder = form.reason.dataset[line ? "line" : "whole"];
  form.reason.focus();
}

function commentOn(line) {
  if (!getSelection().isCollapsed) return; // the code is being copied
  moveTo(line);
  openComment();
}

function useAgain(old) {
  for (const name of ["reason", "kind", "points"]) old.form[name].value = old.dataset[name];
  old.form.reason.focus();
}

addEventListener("input", ({ target }) => {
  if (!target.matches("#comment [name=reason]")) return;
  for (const old of $$(".again button")) old.hidden = !old.dataset.reason.toLowerCase().includes(target.value.toLowerCase());
});

// ---- The mouse.

function fold(hidden) {
  for (const row of $$(".folded")) row.hidden = hidden;
  if ($(".folded")) $(".folder").hidden = !hidden;
}

function follow(link, event) {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
  event.preventDefault();
  if (!busy && (!typedFields().length || confirm(words.discard))) go(link.href);
}

const CLICKS = {
  "a:not([download])": follow,
  "#files .line": commentOn,
  ".again button": useAgain,
  "#unfold": () => fold(false),
  "#show-keys": () => $("#keys").showModal(),
  "#tick-all": (all) => $$("[name=student]").forEach((box) => (box.checked = all.checked)),
};

addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(CLICKS)) {
    const element = event.target.closest(selector);
    if (element) return act(element, event);
  }
});

// ---- The keyboard.

function step(things, current, by) {
  const at = things.indexOf(current);
  return things[at < 0 ? 0 : Math.max(0, Math.min(at + by, things.length - 1))];
}

function moveLine(by) {
  const lines = $$("#files [open] .line");
  const failing = $(".current") ? null : lines.find((line) => line.matches(".failing, .slip"));
  moveTo(failing ?? step(lines, $(".current"), by));
  $(".current")?.scrollIntoView({ block: "nearest" });
}

function press(target) {
  if (target.closest("#comment")) openComment();
  if (!target.matches("input")) return target.click();
  target.focus();
  target.select();
}

function leave() {
  if ($(".current")) {
    moveTo(null);
    openComment();
  }
  document.activeElement.blur();
}

function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
  if (key === "Escape") return leave;
  if (key === "Enter" && (ctrlKey || metaKey) && target.form?.matches(".decision")) return () => save(target.form, Boolean($("#next")));
  const isTyping = target.matches("input:not([type=checkbox]), select") || (key === "Enter" && target.matches("a, button, summary"));
  if (isTyping || ctrlKey || metaKey || altKey) return null;
  const keyed = $$("[data-key]").find((element) => element.dataset.key === key);
  if (keyed) return () => press(keyed);
  const by = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[key];
  if (by && $(".item")) return () => step($$(".item"), document.activeElement, by).focus();
  return by && key.startsWith("Arrow") && $("#files") ? () => moveLine(by) : null;
}

addEventListener("keydown", (event) => {
  const action = !busy && !event.isComposing && !$("#keys").open && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});

setUp();
