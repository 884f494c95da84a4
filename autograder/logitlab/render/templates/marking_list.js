// The list of all answers, and which of them it shows. The arrow keys step through those only.
const EXCERPT_LENGTH = 80;
const ALL = "all";

let filter = ALL;  // the name of one of `filters()`

$("#listed").append(...desk.answers.map((_, i) => {
  const button = element("button", {}, element("b", {}, String(i + 1)), element("bdi"), element("span"));
  button.dataset.at = i;
  return button;
}));

// By name: a label, and a test of the work on an answer.
function filters(works, unsaved) {
  const unsavedKeys = new Set(unsaved.map(keyOf)), { question } = current();
  const all = new Map([
    [ALL, ["All answers", () => true]],
    ["unmarked", ["Not marked", work => !work.isGiven]],
    ["started", ["Started, but not given a mark", isStarted]],
    ["unsaved", ["Not in a sheet yet", (_, answer) => unsavedKeys.has(keyOf(answer.recorded))]],
  ]);
  const add = (name, label, test) => all.set(name, [label, (work, answer) => answer.question === question && test(work)]);
  rubricOf(current()).forEach((_, i) => {
    add(`met/${i}`, `With item ${i + 1}`, work => work.met.includes(i));
    add(`missed/${i}`, `Marked without item ${i + 1}`, work => work.isGiven && !work.met.includes(i));
  });
  const inUse = works.filter((_, i) => desk.answers[i].question === question).flatMap(work => work.comments);
  for (const text of new Set([...commentList(question).filter(Boolean), ...inUse])) {
    add(`comment/${text}`, `With “${text.slice(0, EXCERPT_LENGTH)}”`, work => work.comments.includes(text));
  }
  return all;
}

// A number finds the answer with that number. Anything else is looked for in the text.
function isFound(answer, i, words) {
  if (/^\d+$/.test(words)) return Number(words) === i + 1;
  return !words || `${answer.text} ${$("#named").checked ? answer.name : ""}`.toLowerCase().includes(words);
}

function showList(works, unsaved) {
  const known = filters(works, unsaved), words = $("#search").value.trim().toLowerCase();
  if (!known.has(filter)) filter = ALL;
  if ([...$("#filter").options].map(option => option.value).join("\n") !== [...known.keys()].join("\n")) {
    $("#filter").replaceChildren(...[...known].map(([value, [label]]) => element("option", { value }, label)));
  }
  $("#filter").value = filter;
  const [label, test] = known.get(filter);
  desk.answers.forEach((answer, i) => {
    const button = $("#listed").children[i], [, excerpt, mark] = button.children, work = works[i];
    button.hidden = !(test(work, answer) && isFound(answer, i, words));
    button.ariaCurrent = i === view.at;
    setText(excerpt, $("#named").checked ? answer.name : answer.text.slice(0, EXCERPT_LENGTH));
    setText(mark, work.isGiven ? markOf(answer, work) : isStarted(work) ? "started" : "–");
  });
  $("#unfilter").hidden = filter === ALL && !words;
  setText($("#unfilter"), `✕ Only ${listedPlaces().length}: ${filter === ALL ? `“${words}”` : label}`);
}

const listedPlaces = () => [...$("#listed").children].filter(button => !button.hidden).map(button => Number(button.dataset.at));

// On a narrow screen, one of "answer", "question" and "list" is in view. On a wide one, the answer always is.
function showPanel(panel) {
  $("main").dataset.panel = panel;
  const pressed = panel === "answer" && !isNarrow() ? "question" : panel;
  for (const name of ["answer", "question", "list"]) $(`#show-${name}`).ariaPressed = name === pressed;
  if (panel === "list") $("#listed").children[view.at].scrollIntoView({ block: "nearest" });
}

const isNarrow = () => $("#show-answer").offsetParent !== null;

function setFilter(name) {
  filter = name;
  $("#search").value = "";
}
