// What a bench's passes add up to. With one run for each task, these are `bench/statistics.rs`'s.

const Z_95 = 1.959964;

/** @typedef {ReturnType<typeof armScores>[0]} ArmScore */

/**
 * @param {BenchJob["arms"]} arms The first is the baseline.
 * @param {{passes: boolean[], calls: number}[]} results
 */
function armScores(arms, results) {
  const baseline = results[0].passes;
  return results.map(({ passes, calls }, index) => {
    const wins = passes.filter((pass, task) => pass && !baseline[task]).length;
    const losses = passes.filter((pass, task) => !pass && baseline[task]).length;
    const accuracy = passes.filter(Boolean).length / passes.length;
    const p = signTest(wins, losses);
    return {
      label: arms[index].scaffold,
      accuracy,
      interval: wilsonInterval(accuracy, passes.length),
      calls: calls / passes.length,
      wins,
      losses,
      p,
      // Bonferroni: the rivals share the 5%.
      couldBeChance: p * (arms.length - 1) >= 0.05,
    };
  });
}

/**
 * @param {number} share
 * @param {number} tasks
 */
function wilsonInterval(share, tasks) {
  const pull = Z_95 ** 2 / tasks;
  const margin = Z_95 * Math.sqrt((share * (1 - share)) / tasks + pull / (4 * tasks));
  return [-margin, margin].map((by) =>
    Math.min(1, Math.max(0, (share + pull / 2 + by) / (1 + pull))),
  );
}

/**
 * The two-sided p-value: how often a fair coin would give a result this uneven.
 * @param {number} wins
 * @param {number} losses
 */
function signTest(wins, losses) {
  const tosses = wins + losses;
  let [chance, tail] = [0.5 ** tosses, 0];
  for (let heads = 0; heads <= Math.min(wins, losses); heads++) {
    tail += chance;
    chance *= (tosses - heads) / (heads + 1);
  }
  return Math.min(1, 2 * tail);
}

/**
 * @param {ArmScore[]} scores
 * @param {number} tasks
 */
function benchVerdict([, ...rivals], tasks) {
  const sentences = rivals.map(({ label, wins, losses, couldBeChance }) => {
    const meaning = couldBeChance
      ? t("which could be chance")
      : t("which is unlikely to be chance");
    return t("{label} won {wins} and lost {losses}, {meaning}.", { label, wins, losses, meaning });
  });
  const bar = t("With {rivals}, the bar is a p-value under {p}.", {
    rivals: counted(rivals.length, "rival"),
    p: Number((0.05 / rivals.length).toFixed(4)),
  });
  return `${t("Against one call, on {tasks}:", { tasks: counted(tasks, "task") })} ${sentences.join(" ")} ${bar}`;
}
