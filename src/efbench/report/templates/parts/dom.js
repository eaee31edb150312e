// Making elements. A corpus's text reaches a page only as text nodes.

const $ = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const folded = (text) => text.normalize().toLowerCase();

function element(name, properties, ...children) {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  const made = Object.assign(document.createElement(name), Object.fromEntries(given));
  made.append(...children);
  return made;
}

// Text whose direction does not disturb what stands around it.
const isolated = (text) => element("bdi", {}, text);
