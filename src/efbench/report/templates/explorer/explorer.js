// The explorer's controls: which layer, system and view are shown.

const hasSeveral = ({ layer }) => layer.outputs.length > 1;
const VIEWS = [
  { title: "Confusions", show: confusionsView },
  { title: "Tags", show: tagsView, applies: ({ layer }) => layer.name !== "lemma" },
  { title: "Features", show: featuresView, applies: ({ layerOfFeatures }) => layerOfFeatures >= 0 },
  { title: "Words", show: wordsView },
  { title: "Breakdown", show: breakdownView },
  { title: "Two systems", show: pairView, applies: hasSeveral },
  { title: "Agreement", show: agreementView, applies: hasSeveral },
  { title: "Tokenisation", show: tokenisationView, applies: ({ miscuts }) => miscuts.length },
];

// A page may hold many explorers. The first starts at once, unless it is folded away.
function startWhenNear(root) {
  if (root === document.querySelector(".explorer") && !root.closest("details:not([open])")) return start(root);
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      start(root);
    },
    { rootMargin: "100%" },
  );
  observer.observe(root);
}

function start(root) {
  const data = JSON.parse(root.querySelector("script[type='application/json']").textContent);
  const layers = [];
  const state = {
    text: new PageText(data.text),
    miscuts: data.miscuts.map(([system, kind, word, length, gold, given]) => ({ system, kind, word, length, gold, given })),
    layerOfFeatures: data.layers.findIndex(hasFeatures),
    view: VIEWS[0],
  };

  const layerChoice = element("select", { ariaLabel: "Layer", onchange: chooseLayer }, ...data.layers.map(({ name }) => new Option(name)));
  const systemChoice = element("select", { ariaLabel: "System", onchange: () => chooseSystems(Number(systemChoice.value)) });
  const rivalChoice = element("select", { ariaLabel: "Other system", onchange: () => chooseSystems(state.output.number, Number(rivalChoice.value)) });
  const rivalLabel = element("label", {}, "against ", rivalChoice);
  const total = element("span", {});
  const tabs = element("div", { className: "tabs" }, ...VIEWS.map((view) => element("button", { onclick: () => chooseView(view) }, view.title)));
  const viewPane = element("div", { className: "view" });
  const examplePane = element("div", { className: "examples" });

  function chooseLayer() {
    const number = layerChoice.selectedIndex;
    state.layer = layers[number] ??= new Layer(data.layers[number], data.systems);
    if (state.view.show === featuresView && !state.layer.hasFeatures) state.view = VIEWS[0];
    chooseSystems(state.output?.number, state.rival?.number);
  }

  // By default, the best system against the best of the other taggers.
  function chooseSystems(number, rivalNumber = state.rival?.number) {
    const { ranked, taggers, scored } = state.layer;
    state.output = ranked.find((output) => output.number === number) ?? ranked[0];
    const others = ranked.filter((output) => output !== state.output);
    state.rival = others.find((output) => output.number === rivalNumber) ?? others.find((output) => taggers.includes(output)) ?? others[0];
    const optionFor = (output, chosen) => {
      const accuracy = 100 - share(output.errors.length, scored.length);
      return new Option(`${output.name} (${accuracy.toFixed(2)}%)`, output.number, false, output === chosen);
    };
    systemChoice.replaceChildren(...ranked.map((output) => optionFor(output, state.output)));
    rivalChoice.replaceChildren(...others.map((output) => optionFor(output, state.rival)));
    const errors = { words: state.output.errors, title: `All errors of ${state.output.name}` };
    total.replaceChildren("Errors: ", countButton(errors.words, errors.title), ` among ${counted(scored.length)} words`);
    showExamples(errors);
    chooseView(state.view);
  }

  function chooseView(wanted) {
    const applies = (view) => !view.applies || view.applies(state);
    state.view = applies(wanted) ? wanted : VIEWS[0];
    if (state.view.show === featuresView && !state.layer.hasFeatures) {
      layerChoice.selectedIndex = state.layerOfFeatures;
      return chooseLayer();
    }
    VIEWS.forEach((view, place) => {
      tabs.children[place].hidden = !applies(view);
      tabs.children[place].setAttribute("aria-pressed", view === state.view);
    });
    rivalLabel.hidden = state.view.show !== pairView;
    viewPane.replaceChildren(...state.view.show({ ...state, width: viewPane.clientWidth }));
    viewPane.scrollTo(0, 0);
  }

  function showExamples(chosen) {
    examplePane.replaceChildren(...examplesOf(chosen, state));
    examplePane.scrollTo(0, 0);
  }

  root.addEventListener("choose", ({ target, detail }) => {
    root.querySelector(".chosen")?.classList.remove("chosen");
    target.classList.add("chosen");
    showExamples(detail);
    examplePane.scrollIntoView({ block: "nearest" });
  });

  const { nWords } = state.text;
  const sample =
    `This is a random sample of sentences, with ${counted(nWords)} of the ${counted(data.allWords)} words. ` +
    "All counts and percentages in the explorer are of the sample.";
  const hint = element("span", { className: "soft" }, "Click a count for its sentences, or a heading to sort.");
  root.append(
    element("p", { className: "sample", hidden: nWords === data.allWords }, nWords < data.allWords ? sample : ""),
    element("div", { className: "controls" }, element("label", { hidden: data.layers.length < 2 }, "Layer ", layerChoice), element("label", {}, "System ", systemChoice), rivalLabel, total, hint),
    tabs,
    element("div", { className: "panes" }, viewPane, examplePane),
  );
  chooseLayer();
}
