// The page's time. It stands still while the visit waits for anything real, and jumps from timer to timer when it
// does not. So the same timers run, in the same order, however slow the machine or the network is.

const SOON = 3000; // A timer up to this long runs in every visit. Repeating ones run for this long.
const AFTERMATH = 1000; // What a timer sets off, such as an animation, is given this long.
const LONGEST = 12000; // For one page or one step. A page that looks unfinished gets all of it.
const PROMPT = 100; // A new timer up to this long is only the page giving way, and runs by itself.
const BACKSTOP = 10000; // A timer that is this late by the wall clock runs anyway: a request may wait for it.
const FRAME_MS = 16;
const SMOOTH_FRAMES = 60;

const real = {
  setTimeout: setTimeout.bind(window),
  clearTimeout: clearTimeout.bind(window),
  requestAnimationFrame: requestAnimationFrame.bind(window),
  now: performance.now.bind(performance),
};
const clock = { now: 0, horizon: SOON, end: LONGEST, patient: false, frozen: false, skew: 0, frames: 0, activity: 0, mutations: 0 };
const timers = new Map();
const runs = new Map();
let lastId = 0;

performance.now = () => real.now() + clock.skew;

function schedule(run, delay, { key, id = ++lastId, repeats = runs.has(key), prompt }) {
  prompt ??= repeats ? delay < 4 && runs.get(key) < 200 : delay <= PROMPT;
  const timer = { id, run, delay, key, repeats, due: clock.now + Math.max(delay, prompt ? 0 : 4), setAt: performance.now() };
  timer.handle = real.setTimeout(() => fire(timer), Math.min(prompt ? delay : delay + BACKSTOP, 2 ** 31 - 1));
  timers.set(id, timer);
  return id;
}

function cancel(id) {
  real.clearTimeout(timers.get(Number(id))?.handle);
  timers.delete(Number(id));
}

function fire(timer) {
  if (clock.frozen || timers.get(timer.id) !== timer) return;
  cancel(timer.id);
  runs.set(timer.key, (runs.get(timer.key) ?? 0) + 1);
  clock.skew += Math.max(0, timer.setAt + timer.delay - performance.now());
  clock.activity++;
  timer.run();
}

const milliseconds = (delay) => Math.max(0, Number(delay) | 0);
const callable = (callback) => (typeof callback === "function" ? callback : () => (0, eval)(String(callback)));

window.setTimeout = (callback, delay, ...given) => {
  const run = callable(callback);
  const key = `${milliseconds(delay)}:${Function.prototype.toString.call(run).slice(0, 200)}`;
  return schedule(() => run.apply(window, given), milliseconds(delay), { key });
};
window.setInterval = (callback, delay, ...given) => {
  const again = { key: "interval", id: ++lastId, repeats: true, prompt: false };
  const run = () => {
    schedule(run, milliseconds(delay), again);
    callable(callback).apply(window, given);
  };
  return schedule(run, milliseconds(delay), again);
};
window.clearTimeout = window.clearInterval = cancel;

// Frames come one by one for as long as a slide could take, and then in strides. So do those that only paint a canvas.
const frame = { callbacks: new Map(), timer: 0, mutations: 0, unchanged: 0 };

function drawFrame() {
  frame.unchanged = clock.mutations === frame.mutations ? frame.unchanged + 1 : 0;
  frame.mutations = clock.mutations;
  clock.frames++;
  const at = performance.now();
  for (const [id, callback] of [...frame.callbacks]) {
    try {
      if (frame.callbacks.delete(id)) callback(at);
    } catch (error) {
      reportError(error);
    }
  }
}

window.requestAnimationFrame = (callback) => {
  if (!timers.has(frame.timer)) {
    const stride = clock.frames > SMOOTH_FRAMES || frame.unchanged > 5 ? 10 : 1;
    frame.timer = schedule(drawFrame, FRAME_MS * stride, { key: "frame", repeats: true, prompt: clock.frames < 2 });
  }
  frame.callbacks.set(++lastId, callback);
  return lastId;
};
window.cancelAnimationFrame = (id) => void frame.callbacks.delete(id);
window.requestIdleCallback = (callback) => setTimeout(() => callback({ didTimeout: false, timeRemaining: () => 50 }), 1);
window.cancelIdleCallback = cancel;

// The timer that runs next, if any is due before the page's time is up.
function nextTimer() {
  const waiting = [...timers.values()].filter(({ delay, due }) => due <= clock.end && (delay <= SOON || clock.patient));
  const until = Math.max(clock.patient ? clock.end : clock.horizon, ...waiting.map(({ repeats, due }) => (repeats ? 0 : due)));
  return waiting.filter(({ due }) => due <= until).sort((a, b) => a.due - b.due || a.id - b.id)[0];
}

const allowAftermath = () => (clock.horizon = Math.max(clock.horizon, clock.now + AFTERMATH));

function jumpTo(timer) {
  clock.now = Math.max(clock.now, timer.due);
  if (!timer.repeats) allowAftermath();
  fire(timer);
}

// Runs each slow, repeating timer once more, so that a carousel or a ticker shows that it rotates.
trout.tick = () => {
  const slow = [...timers.values()].filter(({ repeats, delay }) => repeats && delay >= 1000 && delay <= 20000);
  slow.forEach((timer) => real.setTimeout(() => fire(timer)));
  return slow.length;
};

// After a step, a debounce that already ran at mount counts again.
trout.forgetTimers = () => runs.clear();
