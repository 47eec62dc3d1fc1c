// Follows RULE, which the page defines before this. Nothing here needs a browser.

/**
 * A record's path, as far as the columns that pass `isGiven` lead. `wanted` names the columns that
 * the next question needs, and `unreadable` those whose values rule out any answer.
 */
const follow = (() => {
  const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
  const CODE = /^-?\d{1,15}([.,]\d{1,2}|\.\d+)?$/;

  // As in SQL, each of these gives null if any of its arguments is null.
  const CALLS = {
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    div: (a, b) => a / b,
    neg: (a) => -a,
    abs: Math.abs,
    floor: Math.floor,
    eq: (a, b) => a === b,
    neq: (a, b) => a !== b,
    lt: (a, b) => a < b,
    lte: (a, b) => a <= b,
    gt: (a, b) => a > b,
    gte: (a, b) => a >= b,
    not: (a) => !a,
    between: (a, low, high) => low <= a && a <= high,
    in: (a, ...listed) => listed.includes(a),
    dpipe: (a, b) => `${a}${b}`,
    length: (text) => text.length,
    trim: (text) => text.trim(),
    replace: (text, old, other) => (old ? text.split(old).join(other) : text),
    strposition: (text, part) => text.indexOf(part) + 1,
    substring: (text, start, length) => text.substring(start - 1, start - 1 + length),
    number: (text) => (NUMBER.test(text) ? Number(text) : null),
    whole: (text) => (/^\d+$/.test(text) ? Number(text) : null),
  };

  const CALLS_ON_NULL = {
    is: (a) => a === null,
    coalesce: (a, b) => (a === null ? b : a),
    and: (a, b) => (a === false || b === false ? false : a && b),
    or: (a, b) => a || b || (a === null ? null : b),
  };

  function evaluate(expression, steps) {
    if (!Array.isArray(expression)) return expression;
    const name = expression[0];
    const parts = expression.slice(1);
    if (name === "step") return steps[parts[0]];
    if (name === "case") {
      let at = 0;
      while (at < parts.length - 1 && !evaluate(parts[at], steps)) at += 2;
      return evaluate(parts[Math.min(at + 1, parts.length - 1)], steps);
    }
    const values = parts.map((part) => evaluate(part, steps));
    if (name in CALLS_ON_NULL) return CALLS_ON_NULL[name](...values);
    const result = values.includes(null) ? null : CALLS[name](...values);
    return typeof result === "number" && !Number.isFinite(result) ? null : result;
  }

  function run(listed, steps) {
    for (const step of listed) steps[step[0]] = evaluate(step[1], steps);
    return steps;
  }

  /** The first of the pairs that has this key. */
  const pairOf = (pairs, key) => pairs.find((pair) => pair[0] === key);

  function cellOf(record, how) {
    const key = Object.keys(record).find((name) => name === how.inputs[0] || name === how.heading);
    const cell = key === undefined ? null : record[key];
    const isBlank = cell === null || cell === undefined || Number.isNaN(cell);
    const typed = isBlank ? "" : String(cell);
    const text = typed.replace(/\s+/g, " ").trim().toLowerCase();
    return { typed, text, stored: Number.isFinite(cell) ? cell : null };
  }

  const READERS = {
    quantity(how, record) {
      const { text, stored } = cellOf(record, how);
      const steps = run(how.steps, { text, stored });
      const understood = "understood" in steps ? steps.understood : steps.value;
      const isUnreadable = understood === null && !how.blanks.includes(text);
      return { value: steps.value, isUnreadable: isUnreadable && how.ifUnreadable !== null };
    },

    category(how, record) {
      let { typed, text } = cellOf(record, how);
      if (how.steps) typed = text = run(how.steps, { text }).value;
      const code = CODE.test(text) ? Number(Number(text.replace(",", ".")).toFixed(9)) : null;
      const found =
        pairOf(how.exact, how.trims ? typed.trim() : typed) ||
        pairOf(how.loose, text) ||
        pairOf(how.numbers, code);
      if (found) return { value: found[1], text };
      return { value: how.blanks.includes(text) ? null : 0, text };
    },

    matched(how, record, earlier) {
      const value = earlier[how.source].value;
      const found = pairOf(how.results, value);
      return { value: value === null ? null : found ? found[1] : how.otherwise };
    },

    derived(how, record, earlier) {
      const steps = { text0: earlier[how.sources[0]].text };
      how.sources.forEach((source, at) => (steps[`in${at}`] = earlier[source].value));
      for (const pair of how.found) steps[`found${pair[0]}`] = earlier[pair[1]].value;
      return { value: run(how.steps, steps).value };
    },
  };

  /** True or false, or null if the check leaves it to the next one. */
  function verdict(check, value) {
    if (value === null) return null;
    if (!check.yes) return (check.threshold === null || value <= check.threshold) === check.yesIfLow;
    return check.yes.includes(value) ? true : check.no.includes(value) ? false : null;
  }

  /** The child that a split sends the record to, or else the columns that it is waiting for. */
  function ask(split, values, lacking) {
    for (const question of split.questions) {
      let says = null;
      for (const check of question.checks) {
        const wanted = lacking(RULE.values[check.value]);
        if (wanted.length) return { wanted };
        says = verdict(check, values[check.value].value);
        if (says !== null) break;
      }
      if (says === null ? question.otherwise : says) return { child: question.child };
    }
    return { child: split.last };
  }

  return (record, isGiven) => {
    const values = [];
    const notes = new Set();
    const unreadable = [];
    for (const how of RULE.values) {
      const read = READERS[how.kind](how, record, values);
      values.push(read);
      if (read.isUnreadable) {
        unreadable.push(how.inputs[0]);
        notes.add(how.ifUnreadable);
      } else if (read.value === 0 && how.ifZero && how.inputs.every(isGiven)) {
        notes.add(how.ifZero);
      }
    }
    const lacking = (how) => how.inputs.filter((name) => !isGiven(name) || unreadable.includes(name));
    const path = [0];
    let node = RULE.nodes[0];
    let wanted = [];
    while (node.questions && !wanted.length) {
      const next = ask(node, values, lacking);
      if (next.wanted) {
        wanted = next.wanted;
      } else {
        path.push(next.child);
        node = RULE.nodes[next.child];
      }
    }
    const hasAnswer = !wanted.length && !unreadable.length;
    const prediction = hasAnswer ? node.prediction : null;
    const leaf = hasAnswer ? node.leaf : null;
    return { prediction, leaf, path, wanted, unreadable, notes: Array.from(notes) };
  };
})();

/**
 * The tree's answer for an object of raw column names and their values. A column that is left out
 * is blank. If a value cannot be read, both the prediction and the leaf are null.
 */
function predict(record) {
  const { prediction, leaf } = follow(record, () => true);
  return { prediction, leaf };
}
