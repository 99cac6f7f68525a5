// Hands the page the sandbox's replies in the order of their requests, each once it has dealt with the last.
// Two replies that race would otherwise leave it in one state or another, by how busy the machine is.

const MOST_TURNS = 100;

async function untilDealtWith() {
  const end = begin("a reply to be dealt with");
  for (let turns = 0, seen = -1; turns < MOST_TURNS; turns++) {
    const isBusy = work.size > 1 || [...timers.values()].some(({ delay }) => delay < 4);
    if (!isBusy && seen === clock.activity) break;
    seen = clock.activity;
    await (isBusy ? new Promise((done) => real.setTimeout(done)) : inTurn());
    await inTurn();
  }
  end();
}

if (visit.moment) {
  const { fetch } = window;
  let turn = Promise.resolve();
  window.fetch = (...given) => {
    const reply = fetch.apply(window, given);
    if (!/\/(rest|auth|storage)\/v1\//.test(given[0]?.url ?? given[0])) return reply;
    const whole = reply.then((response) => response.clone().arrayBuffer()).catch(() => {});
    const ready = turn.then(() => whole);
    turn = ready.then(untilDealtWith);
    return ready.then(() => reply);
  };
}
