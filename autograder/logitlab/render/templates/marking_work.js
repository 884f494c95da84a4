// The marker's work on one answer, and how it is read from and written to a row of the sheet.
//
// Work is { met, typed, comments, isGiven }: the places of the ticked items, a mark that was typed
// in place of their sum or null, the comments' texts, and whether the mark has been given.
const TAKEN_BACK = "unmarked";

const rubricOf = answer => desk.rubrics[answer.question];
const rounded = points => Number(points.toFixed(4));
const hasMark = row => row.mark !== "" && row.mark !== TAKEN_BACK;
const commentsIn = row => row.comment.split("\n").filter(Boolean);
const isStarted = work => !work.isGiven && (work.met.length > 0 || work.typed !== null || work.comments.length > 0);

function weightOf(answer, items) {
  const sum = rubric => rubric.reduce((total, [points]) => total + points, 0);
  return sum(rubricOf(answer).filter((_, i) => items.includes(i))) / sum(rubricOf(answer)) * answer.outOf;
}

const worthOf = (answer, items) => Math.min(Math.max(rounded(weightOf(answer, items)), 0), answer.outOf);
const markOf = (answer, work) => work.typed ?? worthOf(answer, work.met);

// Whether over half of each item's words are in the other too.
function isRewording(before, after) {
  const [old, now] = [before, after].map(text => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)));
  return 2 * [...old].filter(word => now.has(word)).length > Math.max(old.size, now.size);
}

// The places of the ticked items in the present rubric, by the rules of sheets/marks/ticks.py.
// `isWhole` is false if the rubric has an item that the marker never saw.
function ticksIn(row, answer) {
  const lines = row.met.split("\n").filter(Boolean);
  const seen = lines.map(line => line.slice("[x] ".length)), items = rubricOf(answer).map(([, text]) => text);
  const reworded = [...items.keys()].filter(i => seen[i] !== items[i]);
  const hasMoved = reworded.some(i => items.includes(seen[i]) || seen.includes(items[i]));
  const isInPlace = seen.length === items.length && !hasMoved && reworded.length <= items.length / 2
    && reworded.every(i => isRewording(seen[i], items[i]));
  const lineOf = i => lines[isInPlace ? i : seen.indexOf(items[i])];
  return { met: [...items.keys()].filter(i => lineOf(i)?.startsWith("[x]")), isWhole: items.every((_, i) => lineOf(i)) };
}

function workIn(row, answer) {
  const { met, isWhole } = ticksIn(row, answer);
  const points = hasMark(row) ? Number(row.mark) : row.typed ?? null;
  const scaled = points === null ? null : rounded(points / scaleOf(row) * answer.outOf);
  // The sheets of version 0.2.0 do not say whether a mark follows its ticks.
  const follows = row.follows_ticks ? row.follows_ticks === "yes" : Math.abs(scaled - worthOf(answer, met)) < 0.001;
  return { met, typed: follows && isWhole ? null : scaled, comments: commentsIn(row), isGiven: hasMark(row) };
}

// `wasGiven` makes a row without a mark take the earlier mark back.
function rowFor(work, answer, wasGiven) {
  const lines = rubricOf(answer).map(([, text], i) => `[${work.met.includes(i) ? "x" : " "}] ${text}`);
  const saysNothingOfItems = !work.met.length && (work.typed !== null || !work.isGiven);
  const noMark = wasGiven ? TAKEN_BACK : "";
  return {
    id: answer.recorded.id,
    mark: work.isGiven ? String(markOf(answer, work)) : noMark,
    typed: work.typed,
    comment: work.comments.join("\n"),
    met: saysNothingOfItems ? "" : lines.join("\n"),
    follows_ticks: work.typed === null ? "yes" : "no",
  };
}

// The marker's own row, until the instructor has read it. From then on the record knows better.
function shownRow(answer) {
  const own = ownRow(keyOf(answer.recorded));
  if (!own) return answer.recorded;
  if (hasMark(answer.recorded) && own.mark === "") return answer.recorded;
  const isOnlyStarted = !hasMark(own) && !hasMark(answer.recorded);
  return isReceived(own) && !isOnlyStarted ? answer.recorded : own;
}

const workOn = answer => workIn(shownRow(answer), answer);
const historyOn = answer => joinHistories(historyOf(ownRow(keyOf(answer.recorded))), answer.received);

// `how` takes the work, and returns the parts of it that change.
function changeWork(answer, how) {
  const shown = shownRow(answer), work = workIn(shown, answer), changed = { ...work, ...how(work) };
  if (JSON.stringify(changed) === JSON.stringify(work)) return;
  storeEdit(rowFor(changed, answer, shown.mark !== ""), historyOn(answer));
}

// Pages of version 0.2.0 kept their progress under other keys.
function takeOverOldProgress() {
  const prefix = `logitlab-marking-1/${desk.assignment}/${desk.marker}/`;
  for (const fullKey of storageKeys(`${prefix}v2/`)) {
    const id = fullKey.slice(prefix.length), old = readStorage(fullKey), answer = answerByKey.get(keyOf({ id }));
    if (!answer || !old) continue;
    const work = { met: old.met, typed: old.points, comments: old.comments, isGiven: old.isDone };
    const row = { ...rowFor(work, { ...answer, outOf: scaleOf({ id }) }, false), id };
    mergeRow({ ...row, edited: `${readStorage(`${prefix}browser`)}/${old.edited}/${row.mark}`, edited_after: "" });
  }
  for (const question of Object.keys(desk.rubrics)) {
    const listed = readStorage(`${prefix}comments/${question}`);
    if (listed && !load(`comments/${question}`)) store(`comments/${question}`, listed);
  }
}
