// Draws the page from the stored work. An element that can be clicked is updated and never made
// anew, because a click is lost if its element is replaced while the button is down.
const $ = selector => document.querySelector(selector);
const storedAnswers = document.querySelectorAll("template.stored-answer");

const view = {
  at: 0,  // the place of the answer in view
  drawn: null,  // the place of the answer that the page has in it
  isTypingMark: false,  // the box holds a mark that is not yet taken in
  message: "",  // about the last thing that the marker did
};
const current = () => desk.answers[view.at];
const rubricChoices = () => document.querySelectorAll(".rubric:not([hidden]) .choice");
const isTyping = () => view.isTypingMark || $("#typed").value.trim() !== "";
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

function show() {
  const works = desk.answers.map(workOn), unsaved = unsavedRows();
  showAnswer(works[view.at]);
  const ofQuestion = works.filter((_, i) => desk.answers[i].question === current().question);
  showRubric(works[view.at], ofQuestion);
  showComments(works[view.at], ofQuestion);
  showMark(works[view.at]);
  showList(works, unsaved);
  showProgress(works, unsaved);
}

// Only this answer is in the page, so the pictures of the others cost nothing.
function showAnswer(work) {
  const answer = current();
  if (view.drawn !== view.at) {
    view.drawn = view.at;
    $("#answer").replaceChildren(document.importNode(storedAnswers[view.at].content, true));
    $("#raw").textContent = answer.text;
    $("#answers").scrollTop = 0;
    for (const part of document.querySelectorAll("[data-question]")) part.hidden = part.dataset.question !== answer.question;
  }
  const state = work.isGiven ? ", marked" : isStarted(work) ? ", started" : "";
  setText($("#place"), `Answer ${view.at + 1} of ${desk.answers.length}${state}`);
  setText($("#name"), $("#named").checked ? `by ${answer.name}` : "");
  setText($("#note"), notesOn(answer).join(" "));
}

function notesOn(answer) {
  const row = shownRow(answer), { recorded, markedBy } = answer, notes = [answer.note];
  const knowsOfAll = Object.entries(answer.received).every(([browser, time]) => historyOf(row)[browser] >= time);
  if (hasMark(recorded) && (markedBy !== desk.marker || (row !== recorded && !knowsOfAll))) {
    notes.push(`On record: ${recorded.mark} of ${answer.outOf} from ${markedBy}.`);
  }
  if (row !== recorded && row.met && !ticksIn(row, answer).isWhole) {
    notes.push("The rubric has other items than when you marked this.");
  }
  return notes.filter(Boolean);
}

function showCarriers(choice, count, name) {
  const button = choice.querySelector(".carriers");
  setText(button, count);
  button.ariaLabel = `List the ${counted(count, "answer")} with ${name}`;
}

function showRubric(work, ofQuestion) {
  rubricChoices().forEach((choice, i) => {
    choice.dataset.item = i;
    choice.querySelector("input").checked = work.met.includes(i);
    setText(choice.querySelector("b"), Number(weightOf(current(), [i]).toFixed(2)));
    showCarriers(choice, ofQuestion.filter(other => other.met.includes(i)).length, `item ${i + 1}`);
  });
}

function newCommentChoice() {
  const label = element("label", {}, element("input", { type: "checkbox" }), element("kbd"), element("span", { dir: "auto" }));
  const carriers = element("button", { className: "carriers", title: "List the answers with this comment" });
  return element("div", { className: "choice" }, label, element("button", { className: "edit" }, "Edit"), carriers);
}

// The listed comments, and then any that somebody else put on this answer.
function showComments(work, ofQuestion) {
  const list = commentList(current().question), box = $("#comments");
  const recorded = current().markedBy === desk.marker ? [] : commentsIn(current().recorded);
  const others = [...recorded, ...work.comments].filter(text => !list.includes(text));
  const texts = [...list, ...new Set(others)];
  while (box.children.length < texts.length) box.append(newCommentChoice());
  while (box.children.length > texts.length) box.lastChild.remove();
  texts.forEach((text, i) => {
    const choice = box.children[i], key = i < list.length ? COMMENT_KEYS[i] : undefined;
    choice.hidden = text === null;
    choice.dataset.comment = text ?? "";
    choice.querySelector("input").checked = work.comments.includes(text);
    choice.querySelector("kbd").hidden = !key;
    setText(choice.querySelector("kbd"), key ?? "");
    setText(choice.querySelector("span"), text ?? "");
    showCarriers(choice, ofQuestion.filter(other => other.comments.includes(text)).length, "this comment");
  });
}

function showMark(work) {
  const answer = current(), parts = [];
  if (!view.isTypingMark) $("#points").value = markOf(answer, work);
  if (work.typed !== null) parts.push(`typed; ticks give ${worthOf(answer, work.met)}`);
  if (work.comments.length) parts.push(counted(work.comments.length, "comment"));
  setText($("#out-of"), `of ${answer.outOf}`);
  setText($("#given"), parts.join(" · "));
  $("#take-back").disabled = !work.isGiven;
}

function showProgress(works, unsaved) {
  const given = works.filter(work => work.isGiven).length;
  // The answer in view counts only once the marker has saved, and so may think it done.
  const started = works.filter((work, i) => isStarted(work) && (i !== view.at || !unsaved.length)).length;
  setText($("#count"), `${given} of ${works.length} marked`);
  Object.assign($("progress"), { max: works.length, value: given });
  const notices = [view.message, aboutSaving(given === works.length, unsaved)];
  if (started) notices.push(`Started, but not given a mark: ${counted(started, "answer")}.`);
  if (unstored.size) notices.push("This browser keeps no progress. Save the sheet before you close the page.");
  setText($("#notice"), notices.filter(Boolean).join(" "));
  $("#notice").className = started || unstored.size ? "bad" : "";
}

function aboutSaving(isFinished, unsaved) {
  const rows = ownRows();
  if (isTyping()) return "What you are typing is not in a sheet yet.";
  if (!rows.length) {
    return "This browser has no marks of yours for this file. If you gave some in another browser, or in a copy of "
      + "the page that had another name or place, save the sheet there, and choose “Load a sheet” here.";
  }
  if (unsaved.length && isFinished) return "All are marked. Save the sheet, and send it to your instructor.";
  if (unsaved.length) return `Not in a sheet yet: ${counted(unsaved.length, "answer")}.`;
  if (rows.every(isReceived)) return "Your instructor has read all the marks that you gave here.";
  return `Saved. All your marks are in ${latestSheet().name}. Send it to your instructor.`;
}
