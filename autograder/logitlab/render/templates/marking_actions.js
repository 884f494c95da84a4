// What the marker can do, and the keys and buttons that do it.
const toggled = (list, item) => list.includes(item) ? list.filter(other => other !== item) : [...list, item];
const firstUnmarked = places => places.find(i => !workOn(desk.answers[i]).isGiven);

// Wraps an action, so that the page is drawn after it.
const act = action => event => {
  view.message = "";
  action(event);
  show();
};

// Takes in a typed mark. False if it cannot be used. An empty box goes back to the ticks.
function takeMark() {
  if (!view.isTypingMark) return true;
  const answer = current(), text = $("#points").value.trim().replace(",", "."), points = rounded(Number(text));
  if (!/^\d*\.?\d*$/.test(text) || !(points <= answer.outOf)) {
    view.message = `Give a mark from 0 to ${answer.outOf}, or press Escape.`;
    $("#points").focus();
    return false;
  }
  view.isTypingMark = false;
  changeWork(answer, work => ({ typed: text === "" || points === worthOf(answer, work.met) ? null : points }));
  return true;
}

// Takes in what stands in the two boxes. False if the mark cannot be used.
function takeTyping() {
  if (!takeMark()) return false;
  const text = oneLine($("#typed").value);
  $("#typed").value = "";
  if (text) {
    listComment(current().question, text);
    changeWork(current(), work => ({ comments: [...new Set([...work.comments, text])] }));
    revealComment(text);
  }
  return true;
}

function toggleItem(item) {
  if (!takeMark()) return;
  changeWork(current(), work => ({ met: toggled(work.met, item).sort((a, b) => a - b) }));
  rubricChoices()[item].scrollIntoView({ block: "nearest" });
}

function toggleComment(text) {
  if (!takeMark()) return;
  changeWork(current(), work => ({ comments: toggled(work.comments, text) }));
  revealComment(text);
}

function revealComment(text) {
  show();
  [...$("#comments").children].find(choice => choice.dataset.comment === text)?.scrollIntoView({ block: "nearest" });
}

function go(to) {
  if (!takeTyping() || to === undefined) return;
  view.at = to;
  if (isNarrow()) showPanel("answer");
  $("#listed").children[to].scrollIntoView({ block: "nearest" });
}

const goBack = () => go(listedPlaces().findLast(i => i < view.at));
const goOn = () => go(listedPlaces().find(i => i > view.at));

// Goes on to the next answer of a filtered list, or else to the next that has no mark.
function give() {
  if (!takeTyping()) return;
  changeWork(current(), () => ({ isGiven: true }));
  const places = listedPlaces(), later = places.filter(i => i > view.at);
  go(places.length < desk.answers.length ? later[0] : firstUnmarked([...later, ...places]));
}

function takeBack() {
  if (takeTyping()) changeWork(current(), () => ({ isGiven: false }));
}

function save() {
  if (!takeTyping()) return;
  if (sheetRows().length) saveSheet();
  else view.message = "There is no mark to save yet.";
}

function jumpTo(place) {
  go(place);
  if (view.at !== place) return;
  if (/^\d+$/.test($("#search").value.trim())) $("#search").value = "";
  $("#answers").focus();
}

function listOnly(name) {
  setFilter(name);
  showPanel("list");
}

function editComment(text) {
  if (!takeTyping()) return;
  $("#editor").dataset.comment = $("#editor-text").value = text;
  setText($("#editor-reach"), `This comment is on ${counted(rowsWithComment(current().question, text).length, "answer")}.`);
  $("#editor").showModal();
}

// With null, withdraws the comment.
function closeEditor(newText) {
  const text = $("#editor").dataset.comment;
  if (newText === "") return;
  if (newText !== text) replaceComment(current().question, text, newText);
  if (filter === `comment/${text}`) filter = `comment/${newText}`;
  $("#editor").close();
}

const reword = () => closeEditor(oneLine($("#editor-text").value));

// Handwriting may be too small to read beside the rubric.
function enlarge(pictures) {
  $("#enlarged").replaceChildren(...[...pictures].map(picture => picture.cloneNode()));
  if (pictures.length) $("#enlarged").showModal();
}

function focusBox(selector) {
  $(selector).focus();
  $(selector).select();
}

function keyInBox(box, key) {
  if (key === "Escape") {
    if (box.id === "points") view.isTypingMark = false;
    else box.value = "";
  } else if (box.id === "search") {
    jumpTo(listedPlaces()[0]);
  } else if (box.id === "points") {
    give();
  } else {
    takeTyping();
  }
  if (key === "Escape" || !view.isTypingMark) $("#answers").focus();
}

const SHORTCUTS = {
  enter: give, arrowleft: goBack, arrowright: goOn, x: takeBack, s: save,
  c: () => focusBox("#typed"),
  m: () => focusBox("#points"),
  a: () => { showPanel("list"); focusBox("#search"); },
  v: () => { $("#as-typed").open = !$("#as-typed").open; },
  z: () => enlarge($("#answer").querySelectorAll("img")),
  escape: () => { setFilter(ALL); showPanel("answer"); },
};

function shortcutFor(event) {
  const key = event.key.toLowerCase();
  const digit = /^\d$/.exec(key)?.[0] ?? /^Digit(\d)$/.exec(event.code)?.[1];  // on AZERTY too
  const item = (Number(digit) + 9) % 10, comment = commentList(current().question)[COMMENT_KEYS.indexOf(key)];
  if (item < rubricOf(current()).length) return () => toggleItem(item);
  return comment ? () => toggleComment(comment) : SHORTCUTS[key];
}

addEventListener("keydown", event => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  // A held key must not give many zeros. Shift+Enter, meant as a new line, must not end a comment.
  if (key === "Enter" && (event.repeat || event.shiftKey)) {
    event.preventDefault();
  } else if ($("#enlarged").open) {
    if (key === "z") $("#enlarged").close();
  } else if ($("#editor").open) {
    if (key !== "Enter" || target.id !== "editor-text") return;
    event.preventDefault();
    act(reword)();
  } else if (target.matches("#typed, #points, #search")) {
    if (key !== "Enter" && key !== "Escape") return;
    event.preventDefault();
    act(() => keyInBox(target, key))();
  } else {
    const isForTarget = target.matches("select") || (key === "Enter" && target.matches("button, summary, a"));
    const shortcut = shortcutFor(event);
    if (isForTarget || !shortcut || (event.repeat && !key.startsWith("Arrow"))) return;
    event.preventDefault();
    $("#answers").focus();  // so that Enter next gives the mark, and ↓ scrolls the answer
    act(shortcut)();
  }
});

// The second click of a double click would give a zero, or meet a button that has just appeared.
const once = action => act(event => { if (event.detail < 2) action(); });

$("#next").onclick = once(give);
$("#take-back").onclick = once(takeBack);
$("#save").onclick = once(save);
$("#reword").onclick = once(reword);
$("#withdraw").onclick = once(() => closeEditor(null));
$("#cancel").onclick = once(() => $("#editor").close());
$("#back").onclick = act(goBack);
$("#skip").onclick = act(goOn);
$("#unfilter").onclick = act(() => setFilter(ALL));
$("#load").onclick = act(() => { if (takeTyping()) $("#sheet-file").click(); });
for (const panel of ["answer", "question", "list"]) $(`#show-${panel}`).onclick = () => showPanel(panel);

$("#answer").onclick = ({ target }) => enlarge(target.matches("img") ? [target] : []);
$("#enlarged").onclick = () => $("#enlarged").close();
$("#listed").onclick = act(({ target }) => {
  if (target.closest("button")) jumpTo(Number(target.closest("button").dataset.at));
});
$("#choices").onclick = event => {
  const { target } = event, { item, comment } = target.closest(".choice")?.dataset ?? {};
  if (target.matches("input")) act(() => comment ? toggleComment(comment) : toggleItem(Number(item)))();
  if (target.matches(".carriers")) act(() => listOnly(comment ? `comment/${comment}` : `met/${item}`))();
  if (target.matches(".edit")) act(() => editComment(comment))();
};
$("#sheet-file").onchange = async ({ target }) => {
  view.message = await loadSheet(target.files[0]);
  target.value = "";
  show();
};
$("#points").onfocus = () => $("#points").select();
$("#points").oninput = act(() => { view.isTypingMark = true; });
$("#filter").onchange = act(() => { filter = $("#filter").value; });
$("#typed").oninput = $("#search").oninput = $("#named").onchange = show;

// Another tab may have changed the stored work.
function catchUp() {
  takeOverOldProgress();
  show();
}
addEventListener("storage", catchUp);
addEventListener("focus", catchUp);
addEventListener("beforeunload", event => {
  if (isTyping() || (unstored.size && unsavedRows().length)) event.preventDefault();
});

takeOverOldProgress();
listOwnComments();
view.at = firstUnmarked([...desk.answers.keys()]) ?? 0;
showPanel("answer");
show();
