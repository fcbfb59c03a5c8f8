const find = (selector) => document.querySelector(selector);
const video = find("video");
const choices = [...document.querySelectorAll("#question button")];
const respondent = crypto.getRandomValues(new Uint32Array(2)).join("");
const answers = { format: 1, page: survey.page, respondent, opinions: {} };

function show(id) {
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== id;
}

function clicked(buttons) {
  return new Promise((resolve) => {
    for (const button of buttons) button.onclick = () => resolve(button.value);
  });
}

function shuffled(items) {
  const ranked = items.map((item) => [Math.random(), item]);
  return ranked.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

function allowAnswer(allowed) {
  for (const button of choices) button.disabled = !allowed;
  find("#hint").textContent = allowed ? "Do you agree?" : "Watch the clip to its end.";
}

async function askPart(statement, wording, number) {
  for (const line of document.querySelectorAll("[data-part]")) {
    line.hidden = line.dataset.part !== statement;
  }
  show("introduction");
  await clicked([find("#begin")]);
  window.onbeforeunload = (event) => event.preventDefault();
  show("question");
  find("#statement").textContent = wording;
  answers.opinions[statement] = {};
  for (const [place, [id, address]] of shuffled(survey.clips).entries()) {
    find("#place").textContent =
      `Part ${number} of ${survey.parts.length}, clip ${place + 1} of ${survey.clips.length}`;
    allowAnswer(false);
    video.src = address;
    video.play();
    answers.opinions[statement][id] = await clicked(choices);
  }
  video.pause();
}

function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(answers)], { type: "application/json" }));
  link.download = `answers-${respondent}.json`;
  link.click();
  window.onbeforeunload = null;
}

async function ask() {
  for (const [index, part] of survey.parts.entries()) await askPart(...part, index + 1);
  show("end");
}

video.onended = () => allowAnswer(true);
video.onerror = () => (find("#hint").textContent = "This browser cannot play the clip. Try another.");
find("#save").onclick = save;
ask();
