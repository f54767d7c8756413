"use strict";

// The debate semantics of debate/qbaf/semantics.py. The browser tests compare the two.
function strengthsOf(debate, present) {
  const sum = (scores) => scores.reduce((total, score) => total + score, 0);
  const untouched = (scores) => scores.reduce((product, score) => product * (1 - score), 1);
  const bySum = (attackers, supporters) => sum(supporters) - sum(attackers);
  const byProduct = (attackers, supporters) => untouched(attackers) - untouched(supporters);
  const clipped = (energy) => Math.min(1, Math.max(0, energy));
  const quadratic = (energy) => Math.max(0, energy) ** 2 / (1 + Math.max(0, energy) ** 2);
  const [aggregate, pull] = {
    "df-quad": [byProduct, clipped],
    "quadratic-energy": [bySum, quadratic],
    linear: [bySum, clipped],
  }[debate.semantics];

  const bases = new Map(debate.arguments.map(({ id, base }) => [id, base]));
  const strengths = new Map();
  function strength(id) {
    if (!strengths.has(id)) {
      const parents = (edges) =>
        edges.filter(([from, to]) => to === id && present.has(from)).map(([from]) => strength(from));
      const base = bases.get(id);
      const energy = aggregate(parents(debate.attacks), parents(debate.supports));
      strengths.set(id, base - base * pull(-energy) + (1 - base) * pull(energy));
    }
    return strengths.get(id);
  }
  for (const id of bases.keys()) if (present.has(id)) strength(id);
  return strengths;
}

function scoreText(strength) {
  if (strength > 1e-9 && strength < 0.005) return "<0.01";
  // Eighths are the only exact ties. Python rounds them to even, and toFixed rounds them up.
  const roundsDown = strength === 0.125 || strength === 0.625;
  return Math.max(0, roundsDown ? strength - 0.001 : strength).toFixed(2);
}
