// The marking page. `desk` holds the answers, and localStorage what the marker has done so far.
const COMMENT_KEYS = [..."qwertyuiop"];
const $ = selector => document.querySelector(selector);
const answerBoxes = document.querySelectorAll("#answers .prose");
const prefix = `logitlab-marking-1/${desk.assignment}/${desk.marker}/`;
const unstored = new Map();  // where the browser refuses to store anything

function load(key, fallback) {
  if (unstored.has(key)) return unstored.get(key);
  try { return JSON.parse(localStorage.getItem(prefix + key)) ?? fallback; } catch { return fallback; }
}

function store(key, value) {
  try { localStorage.setItem(prefix + key, JSON.stringify(value)); } catch { unstored.set(key, value); }
}

if (!load("browser")) store("browser", `page${crypto.getRandomValues(new Uint32Array(1))[0]}`);

// Each answer has an entry of its own, so two tabs cannot undo each other's work.
const workOn = row => load(row.id, { met: [], comments: [], points: null, edited: 0, isDone: false });
const commentsFor = row => load(`comments/${row.question}`, []);
const rubricOf = row => desk.rubrics[row.question];
const rubricBoxes = () => document.querySelectorAll(".rubric:not([hidden]) input");
const firstUnmarked = from => desk.answers.findIndex((row, i) => i >= from && !workOn(row).isDone);
const toggled = (list, item) => list.includes(item) ? list.filter(other => other !== item) : [...list, item];
let at = Math.max(firstUnmarked(0), 0);
let isTyping = false;  // the mark in the box was typed for this answer, and is not yet taken in

function worth(row, items) {
  const sum = rubric => rubric.reduce((total, [points]) => total + points, 0);
  const share = sum(rubricOf(row).filter((_, i) => items.includes(i))) / sum(rubricOf(row));
  return Math.min(Math.max(Number((share * row.out_of).toFixed(4)), 0), row.out_of);
}

function change(how) {
  const row = desk.answers[at], work = workOn(row), changed = { ...work, ...how(work) };
  if (JSON.stringify(changed) !== JSON.stringify(work)) {
    store(row.id, { ...changed, edited: Math.max(Date.now(), work.edited + 1) });
    store("isSaved", false);
  }
  show();
}

const toggleItem = i => change(work => ({ met: toggled(work.met, i).sort() }));
const toggleComment = text => change(work => ({ comments: toggled(work.comments, text) }));

function go(to) {
  if (!takeTyping()) return;
  document.activeElement.blur();
  at = Math.min(Math.max(to, 0), desk.answers.length - 1);
  show();
  if ($("#answers").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

function give() {
  if (!takeTyping()) return;
  change(() => ({ isDone: true }));
  go([firstUnmarked(at), firstUnmarked(0), at].find(i => i >= 0));
}

// Takes in what stands in the two boxes. False if the mark cannot be used.
function takeTyping() {
  const row = desk.answers[at], text = $("#typed").value.trim(), typed = $("#points").value.trim();
  const points = Number(typed.replace(",", ".")), isValid = points >= 0 && points <= row.out_of;
  $("#points").setCustomValidity(isValid ? "" : `Give a mark from 0 to ${row.out_of}.`);
  if (!$("#points").reportValidity()) return false;
  $("#typed").value = "";
  if (text && !commentsFor(row).includes(text)) store(`comments/${row.question}`, [...commentsFor(row), text]);
  change(work => ({
    comments: text && !work.comments.includes(text) ? [...work.comments, text] : work.comments,
    points: !isTyping ? work.points : typed === "" || points === worth(row, work.met) ? null : points,
  }));
  return true;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function commentChoice(row, text, i) {
  const isListed = commentsFor(row).includes(text), key = isListed && COMMENT_KEYS[i];
  const box = element("input", { type: "checkbox", checked: workOn(row).comments.includes(text) });
  box.onchange = () => { toggleComment(text); $("#comments").querySelectorAll("input")[i]?.focus(); };
  const forget = element("button", { ariaLabel: "Take this comment off the list", hidden: !isListed }, "×");
  forget.onclick = () => { store(`comments/${row.question}`, toggled(commentsFor(row), text)); show(); };
  const label = element("label", {}, box, key ? element("kbd", {}, key) : "", element("span", { dir: "auto" }, text));
  return element("div", { className: "choice" }, label, forget);
}

function show() {
  const row = desk.answers[at], work = workOn(row), total = desk.answers.length;
  const done = desk.answers.filter(other => workOn(other).isDone).length;
  answerBoxes.forEach((box, i) => { box.hidden = i !== at; });
  for (const part of document.querySelectorAll("[data-question]")) part.hidden = part.dataset.question !== row.question;
  rubricBoxes().forEach((box, i) => {
    box.checked = work.met.includes(i);
    box.onchange = () => toggleItem(i);
    box.parentNode.querySelector("b").textContent = Number(worth(row, [i]).toFixed(2));
  });
  const comments = [...new Set([...commentsFor(row), ...work.comments])];
  $("#comments").replaceChildren(...comments.map((text, i) => commentChoice(row, text, i)));
  $("#place").textContent = `Answer ${at + 1} of ${total}${work.isDone ? ", marked" : ""}`;
  $("#name").textContent = $("#named").checked ? `by ${row.name || row.student}` : "";
  $("#note").textContent = row.note;
  $("#raw").textContent = row.answer;
  $("#points").value = work.points ?? worth(row, work.met);
  isTyping = false;
  $("#out-of").textContent = `of ${row.out_of}${work.points === null ? "" : `, as typed. The items give ${worth(row, work.met)}`}`;
  $("#count").textContent = `${done} of ${total} marked`;
  Object.assign($("progress"), { max: total, value: done });
  $("#notice").textContent = [
    unstored.size ? "This browser keeps no progress. Save the sheet before you close the page." : "",
    done && load("isSaved") ? "Saved. Send the sheet from your downloads to your instructor." : "",
    done === total && !load("isSaved") ? "All are marked. Save the sheet, and send it to your instructor." : "",
  ].join(" ").trim();
}

function save() {
  if (!takeTyping()) return;
  const rows = [["question", "answer", "out_of", "mark", "comment", "met", "marker", "edited", "id"]];
  for (const row of desk.answers) {
    const work = workOn(row);
    if (!work.isDone) continue;
    const items = rubricOf(row).map(([, text], i) => `[${work.met.includes(i) ? "x" : " "}] ${text.replace(/\s+/g, " ").trim()}`);
    // A mark that was typed with no item ticked says nothing about the items.
    const met = work.points !== null && !work.met.length ? "" : items.join("\n");
    const mark = work.points ?? worth(row, work.met), edited = `${load("browser")}/${work.edited}/${mark}`;
    rows.push([row.question, row.answer, row.out_of, mark, work.comments.join("\n"), met, desk.marker, edited, row.id]);
  }
  // An apostrophe in front keeps a spreadsheet from running the text as a formula.
  const cell = value => `"${String(value).replace(/^(?=['\s]*[=+\-@].)/s, "'").replaceAll('"', '""')}"`;
  const sheet = new Blob(["\ufeff", ...rows.map(row => `${row.map(cell).join(",")}\r\n`)], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(sheet), download: `${desk.assignment}-marks-${desk.marker}.csv` }).click();
  store("isSaved", true);
  show();
}

addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const row = desk.answers[at], key = event.key.toLowerCase(), target = event.target;
  if (target.matches("#typed, #points")) {
    if (key === "enter" && target.id === "points") give();
    else if (["enter", "escape"].includes(key) && takeTyping()) target.blur();
    return;
  }
  if (key === "enter" && target.matches("button")) return;
  const digit = /^\d$/.exec(key)?.[0] ?? /^Digit(\d)$/.exec(event.code)?.[1];  // on AZERTY too
  const item = digit && (Number(digit) + 9) % 10, comment = commentsFor(row)[COMMENT_KEYS.indexOf(key)];
  const action = {
    enter: give, s: save, arrowleft: () => go(at - 1), arrowright: () => go(at + 1),
    c: () => $("#typed").focus(), m: () => { $("#points").focus(); $("#points").select(); },
  }[key] ?? (item < rubricOf(row).length ? () => toggleItem(item) : comment && (() => toggleComment(comment)));
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) action();  // a held Enter must not give many zeros
});
addEventListener("beforeunload", event => { if (unstored.size && !load("isSaved", true)) event.preventDefault(); });
addEventListener("storage", show);
$("#points").oninput = () => { isTyping = true; };
$("#points").onchange = takeTyping;
$("#named").onchange = show;
$("#next").onclick = event => { if (event.detail < 2) give(); };  // a double click must not give a zero
$("#back").onclick = () => go(at - 1);
$("#skip").onclick = () => go(at + 1);
$("#save").onclick = event => { save(); event.currentTarget.blur(); };
show();
