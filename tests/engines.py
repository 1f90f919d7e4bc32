"""Runs an exported file as a game would: JavaScript under Node, C under gcc, and C# under Mono."""

import os
import shutil
import subprocess
from pathlib import Path
from string import Template

import numpy as np
import pytest

from neurogames.exports.engines.names import owner_name

# Each reads lines of: 1 to start a game, the features, and the legal flags.
# The `watcher` gives the outputs, and the `actor` the action.
_JAVASCRIPT = """
const Policy = require("./$file"), watcher = new Policy(), actor = new Policy();
for (const line of require("fs").readFileSync(0, "utf8").trim().split("\\n")) {
  const row = line.split(" ").map(Number), observation = row.slice(1, 1 + $inputs), legal = row.slice(1 + $inputs);
  if (row[0]) { watcher.reset(); actor.reset(); }
  const result = actor.$main(observation$mask);
  console.log([...watcher.outputs(observation), ...($is_array ? result : [result])].map(Number).join(" "));
}
"""
_C = """
#include <stdio.h>
#include "$file"
int main(void) {
  static ${owner}_policy watcher, actor;
  float start, flag, observation[$inputs];
  bool legal[$outputs];
  while (scanf("%f", &start) == 1) {
    for (int i = 0; i < $inputs; i++) if (scanf("%f", observation + i) != 1) return 1;
    for (int i = 0; i < $outputs; i++) { if (scanf("%f", &flag) != 1) return 1; legal[i] = flag; }
    (void)legal;
    if (start) { ${owner}_reset(&watcher); ${owner}_reset(&actor); }
    const float *outputs = ${owner}_outputs(&watcher, observation);
    for (int i = 0; i < $outputs; i++) printf("%.9g ", outputs[i]);
    $result_type result = ${owner}_$main(&actor, observation$mask);
    for (int i = 0; i < $parts; i++) printf("%.9g ", (double)result$index);
    puts("");
  }
}
"""
_C_SHARP = """
using System; using System.Linq;
class Game { static void Main() {
  System.Threading.Thread.CurrentThread.CurrentCulture = System.Globalization.CultureInfo.InvariantCulture;
  var watcher = new ${Owner}Policy(); var actor = new ${Owner}Policy();
  for (string line; (line = Console.ReadLine()) != null;) {
    var row = line.Split(' ').Select(float.Parse).ToArray();
    var observation = row.Skip(1).Take($inputs).ToArray();
    var legal = row.Skip(1 + $inputs).Select(flag => flag > 0).ToArray();
    if (row[0] > 0 && legal != null) { watcher.Reset(); actor.Reset(); }
    foreach (var output in watcher.Outputs(observation)) Console.Write(output.ToString("R") + " ");
    var result = actor.$Main(observation$mask);
    for (int i = 0; i < $parts; i++) Console.Write(Convert.ToDouble(result$index).ToString("R") + " ");
    Console.WriteLine();
  }
} }
"""
_STRICT_C = "-std=c99 -Wall -Wextra -Werror -pedantic"
_WAYS = {
    ".js": (_JAVASCRIPT, "", "node game.js"),
    ".c": (_C, f"gcc {_STRICT_C} game.c -o game -lm", "./game"),
    ".cs": (_C_SHARP, "mcs -warnaserror game.cs $file -out:game.exe", "mono game.exe"),
}
RUNNABLE = tuple(_WAYS)
_C_RESULTS = {"discrete": "int", "value": "double", "buttons": "const bool *", "multi_discrete": "const int *"}


def run_export(file, interface, episodes, legal=None):
    """Returns the outputs and the actions, [episodes, steps, ...]; or [all steps, ...] if the lengths differ."""
    source, build, start = _WAYS[file.suffix]
    if not shutil.which((build or start).split()[0]) and "CI" not in os.environ:
        pytest.skip(f"needs {(build or start).split()[0]}")
    kind, outputs, owner = interface.kind, len(interface.actions), owner_name(file.stem)
    is_array, main = kind not in ("discrete", "value"), kind if kind in ("value", "outputs") else "act"
    blanks = {
        **{
            "file": file.name,
            "owner": owner,
            "Owner": owner.title().replace("_", ""),
            "main": main,
            "Main": main.title(),
        },
        **{"inputs": len(interface.features), "outputs": outputs, "mask": ", legal" if kind == "discrete" else ""},
        **{"is_array": int(is_array), "index": "[i]" * is_array, "result_type": _C_RESULTS.get(kind, "const float *")},
        "parts": len(interface.options) or (outputs if is_array else 1),
    }
    Path(file.parent, f"game{file.suffix}").write_text(Template(source).substitute(blanks))
    if build:
        subprocess.run(Template(build).substitute(blanks).split(), cwd=file.parent, check=True)
    rows = np.concatenate([np.c_[np.arange(len(episode)) == 0, episode] for episode in episodes])
    rows = np.c_[rows, np.ones((len(rows), outputs)) if legal is None else np.concatenate(legal)]
    lines = "".join(" ".join(f"{number:.9g}" for number in row) + "\n" for row in rows)
    printed = subprocess.check_output(start.split(), input=lines, text=True, cwd=file.parent)
    results = np.array([line.split() for line in printed.splitlines()], float)
    if len(set(map(len, episodes))) == 1:
        results = results.reshape(len(episodes), -1, results.shape[-1])
    return results[..., :outputs], results[..., outputs:]
