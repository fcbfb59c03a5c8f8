// Draws `data` on the map. The level is drawn once into a layer, so playback costs little.
const byId = (id) => document.getElementById(id);
const canvas = byId("map");
const layer = document.createElement("canvas");
const [across, up] = data.axes;
const PIN_RADIUS = 11;
const PLAYBACK_SPEED = 3;
const state = { mix: -1, floor: -1, episode: null, playing: false, x: 0, y: 0, scale: 1 };

const style = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
const screenX = (x) => canvas.clientWidth / 2 + (x - state.x) * state.scale;
const screenY = (y) => canvas.clientHeight / 2 - (y - state.y) * state.scale;
const onScreen = (point) => [screenX(point[across]), screenY(point[up])];
const inMix = (mix) => state.mix < 0 || mix === state.mix;
const rowOf = (pin) => byId(`entry-${pin.id}`);

function onFloor(point) {
  const floor = data.floors.slice(1).filter((height) => point[1] > height - data.near / 4).length;
  return state.floor < 0 || floor === state.floor;
}

function visiblePins() {
  return data.pins.filter((pin) => pin.position && onFloor(pin.position) && !rowOf(pin).hidden);
}

function prepare(surface) {
  surface.width = canvas.clientWidth * devicePixelRatio;
  surface.height = canvas.clientHeight * devicePixelRatio;
  const pen = surface.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

function fillCell(pen, column, row) {
  // Whole pixels, or seams would show between the cells.
  const [left, right] = [column, column + 1].map((x) => Math.round(screenX(x * data.cell)));
  const [bottom, top] = [row, row + 1].map((y) => Math.round(screenY(y * data.cell)));
  pen.fillRect(left, top, Math.max(right - left, 1), Math.max(bottom - top, 1));
}

function drawHeat(pen) {
  const cells = new Map();
  let most = 0;
  for (const [mix, floor, column, row, count] of data.heat) {
    const key = `${column},${row}`;
    if (!cells.has(key)) cells.set(key, { column, row, count: 0 });
    if (inMix(mix) && (state.floor < 0 || floor === state.floor)) {
      most = Math.max(most, (cells.get(key).count += count));
    }
  }
  pen.fillStyle = style("rule");
  for (const cell of cells.values()) fillCell(pen, cell.column, cell.row);
  const shown = byId("show-heat").checked;
  byId("heat-key").textContent = shown ? `Strongest colour: ${most.toLocaleString("en")} visits` : "";
  pen.fillStyle = state.mix < 0 ? style("accent") : data.mixes[state.mix].colour;
  for (const cell of shown ? cells.values() : []) {
    pen.globalAlpha = cell.count ? Math.sqrt(cell.count / most) * 0.9 : 0;
    fillCell(pen, cell.column, cell.row);
  }
}

function strokePath(pen, points, isShown) {
  pen.beginPath();
  points.forEach((point, index) => {
    const joined = index > 0 && isShown(point) && isShown(points[index - 1]);
    pen[joined ? "lineTo" : "moveTo"](...onScreen(point));
  });
  pen.stroke();
}

function drawEpisodes(pen) {
  const episodes = data.episodes.slice(0, data.sampled).filter((episode) => inMix(episode.mix));
  pen.globalAlpha = Math.max(0.2, Math.min(0.8, 20 / episodes.length));
  for (const episode of byId("show-paths").checked ? episodes : []) {
    pen.strokeStyle = data.mixes[episode.mix].colour;
    strokePath(pen, episode.path, onFloor);
  }
  pen.globalAlpha = 0.8;
  pen.strokeStyle = style("ink");
  pen.lineWidth = 1.5;
  for (const { trouble, completed } of byId("show-failures").checked ? episodes : []) {
    if (completed || !trouble || !onFloor(trouble)) continue;
    const [x, y] = onScreen(trouble);
    pen.stroke(new Path2D(`M${x - 3} ${y - 3}l6 6m0 -6l-6 6`));
  }
}

function drawScale(pen) {
  const length = 10 ** Math.floor(Math.log10(canvas.clientWidth / 3 / state.scale));
  const bottom = canvas.clientHeight - 10;
  pen.globalAlpha = 1;
  pen.fillStyle = style("muted");
  pen.fillRect(10, bottom, length * state.scale, 2);
  pen.font = "11px sans-serif";
  pen.fillText(`${length} · ${"xyz"[across]} → ${"xyz"[up]} ↑`, 10, bottom - 5);
}

function drawLevel() {
  const pen = prepare(layer);
  drawHeat(pen);
  drawEpisodes(pen);
  drawScale(pen);
  draw();
}

function dot(pen, [x, y], radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
  pen.strokeStyle = style("card");
  pen.lineWidth = 2;
  pen.stroke();
}

function draw() {
  if (!layer.width || !layer.height) return; // As in a CI page's hidden frame.
  const pen = prepare(canvas);
  pen.drawImage(layer, 0, 0, canvas.clientWidth, canvas.clientHeight);
  const walked = state.episode ? walkedSoFar(state.episode) : [];
  for (const [width, colour] of [[5, style("card")], [2.5, style("ink")]]) {
    pen.lineWidth = width;
    pen.strokeStyle = colour;
    strokePath(pen, walked, () => true);
  }
  pen.font = "bold 12px sans-serif";
  pen.textAlign = "center";
  for (const pin of visiblePins().reverse()) {
    const [x, y] = onScreen(pin.position);
    dot(pen, [x, y], PIN_RADIUS + (rowOf(pin).open ? 3 : 0), style(pin.note ? "warn" : "bad"));
    pen.fillStyle = style("card");
    pen.fillText(pin.label, x, y + 4);
  }
  if (walked.length) dot(pen, onScreen(walked.at(-1)), 6, data.mixes[state.episode.mix].colour);
}

// Playback

function walkedSoFar({ path, stride }) {
  const seconds = Number(byId("time").value);
  byId("clock").textContent = `${seconds.toFixed(1)} s`;
  const progress = Math.min(seconds / (stride * data.secondsPerDecision), path.length - 1);
  const last = Math.floor(progress);
  if (last + 1 >= path.length) return path;
  const between = path[last].map((at, axis) => at + (path[last + 1][axis] - at) * (progress - last));
  return [...path.slice(0, last + 1), between];
}

function listEpisodes() {
  const options = [new Option("Choose an episode", "")];
  data.episodes.forEach((episode, index) => {
    const pin = data.pins.find((candidate) => candidate.episode === index);
    if (!pin && (index >= data.sampled || !inMix(episode.mix))) return;
    const label = pin ? `Example of ${pin.label}` : episode.completed ? "Completed" : "Not completed";
    const name = data.mixes[episode.mix].name;
    options.push(new Option(`${label} · ${name} · ${episode.seconds.toFixed(1)} s`, index));
  });
  byId("episode").replaceChildren(...options);
  chooseEpisode("");
}

function chooseEpisode(index) {
  state.episode = data.episodes[index] ?? null;
  byId("episode").value = index;
  byId("time").max = state.episode?.seconds ?? 0;
  byId("time").value = 0;
  byId("clock").textContent = "";
  byId("play").disabled = !state.episode;
  setPlaying(Boolean(state.episode));
}

function setPlaying(playing) {
  cancelAnimationFrame(state.frame);
  state.playing = playing;
  byId("play").textContent = playing ? "Pause" : "Play";
  const time = byId("time");
  const isOver = () => Number(time.value) >= Number(time.max) - 1e-6;
  if (playing && isOver()) time.value = 0;
  const [began, from] = [performance.now(), Number(time.value)];
  const advance = () => {
    time.value = from + ((performance.now() - began) / 1000) * PLAYBACK_SPEED;
    draw();
    if (isOver()) setPlaying(false);
    else state.frame = requestAnimationFrame(advance);
  };
  if (playing) advance();
}

// Zooming, panning and pointing

function fit() {
  const [left, bottom, right, top] = data.bounds;
  state.x = (left + right) / 2;
  state.y = (bottom + top) / 2;
  const room = [canvas.clientWidth / (right - left), canvas.clientHeight / (top - bottom)];
  state.scale = 0.92 * Math.min(...room);
  drawLevel();
}

function zoom(factor) {
  state.scale *= factor;
  drawLevel();
}

function pinUnder({ offsetX, offsetY }) {
  return visiblePins().find((pin) => {
    const [x, y] = onScreen(pin.position);
    return Math.hypot(x - offsetX, y - offsetY) <= PIN_RADIUS;
  });
}

canvas.addEventListener("pointermove", (event) => {
  if (event.buttons) {
    state.x -= event.movementX / state.scale;
    state.y += event.movementY / state.scale;
    drawLevel();
  }
  const x = state.x + (event.offsetX - canvas.clientWidth / 2) / state.scale;
  const y = state.y - (event.offsetY - canvas.clientHeight / 2) / state.scale;
  byId("pointer").textContent = `${"xyz"[across]} ${x.toFixed(1)}, ${"xyz"[up]} ${y.toFixed(1)}`;
  const pin = pinUnder(event);
  canvas.title = pin?.title ?? "";
  canvas.style.cursor = pin ? "pointer" : "";
});
canvas.addEventListener("click", (event) => {
  const pin = pinUnder(event);
  if (!pin) return;
  rowOf(pin).open = true;
  rowOf(pin).scrollIntoView({ block: "nearest" });
});

for (const pin of data.pins) {
  rowOf(pin).addEventListener("toggle", draw);
  rowOf(pin).querySelector("[data-play]")?.addEventListener("click", () => {
    canvas.scrollIntoView({ block: "nearest" });
    chooseEpisode(pin.episode);
  });
}
for (const id of ["show-heat", "show-paths", "show-failures"]) byId(id).onchange = drawLevel;
byId("floor").onchange = (event) => {
  state.floor = Number(event.target.value);
  drawLevel();
};
byId("episode").onchange = (event) => {
  chooseEpisode(event.target.value);
  draw();
};
byId("time").oninput = () => {
  setPlaying(false);
  draw();
};
byId("play").onclick = () => setPlaying(!state.playing);
byId("zoom-in").onclick = () => zoom(1.6);
byId("zoom-out").onclick = () => zoom(1 / 1.6);
byId("zoom-fit").onclick = fit;
document.addEventListener("mixchosen", (event) => {
  state.mix = event.detail;
  listEpisodes();
  drawLevel();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawLevel);
new ResizeObserver(fit).observe(canvas);
listEpisodes();
fit();
