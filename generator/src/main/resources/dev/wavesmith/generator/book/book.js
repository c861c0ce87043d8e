// The search box and the processor filter. contents.js gives FAMILIES and TOPICS.
"use strict";

const MAX_RESULTS = 40;
const root = document.body.dataset.root;
const search = document.getElementById("search");
const results = document.getElementById("results");
const processor = document.getElementById("processor");

function isChosen(processors) {
  return !processor.value || processors === "*" || processors.split(" ").includes(processor.value);
}

// The choice travels in the address, since pages from a disk share no storage in some browsers.
function withChoice(address) {
  const url = new URL(address, location.href);
  url.search = processor.value ? "on=" + processor.value : "";
  return url.href;
}

const links = [...document.querySelectorAll("a[href]")].filter((link) => !link.search);

function applyFilter() {
  for (const element of document.querySelectorAll("[data-on]")) {
    element.hidden = !isChosen(element.dataset.on);
  }
  for (const section of document.querySelectorAll("section.table")) {
    const count = section.querySelectorAll("tbody tr:not([hidden])").length;
    section.querySelector(".count").textContent = count;
    section.hidden = count === 0 && !section.querySelector("h1");
  }
  for (const notice of document.querySelectorAll("[data-only]")) {
    notice.hidden = isChosen(notice.dataset.only);
  }
  for (const link of links) {
    link.href = withChoice(link.href);
  }
}

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// Each word must be in the name, the kind or the summary; a match in the name ranks first.
function matches(query) {
  const words = query.split(/\s+/);
  const rank = (name) => (name === query ? 0 : name.startsWith(query) ? 1 : name.includes(words[0]) ? 2 : 3);
  return TOPICS.filter(([name, kind, , summary, on]) => {
    const text = `${name} ${kind} ${summary}`.toLowerCase();
    return isChosen(on) && words.every((word) => text.includes(word));
  }).sort(([a], [b]) => rank(a.toLowerCase()) - rank(b.toLowerCase()));
}

function showResults() {
  const query = search.value.trim().toLowerCase();
  const found = query ? matches(query) : [];
  results.hidden = !query;
  results.replaceChildren(
    ...found.slice(0, MAX_RESULTS).map(([name, kind, href, summary]) => {
      const link = Object.assign(element("a", "", ""), { href: withChoice(root + href) });
      link.append(element("span", "name", name), element("span", "kind", kind), element("span", "code", summary));
      return link;
    }),
  );
  if (found.length === 0 || found.length > MAX_RESULTS) {
    results.append(element("p", "", found.length ? `${found.length - MAX_RESULTS} more` : "Nothing matches."));
  }
}

for (const [family, members] of Object.entries(FAMILIES)) {
  const group = Object.assign(document.createElement("optgroup"), { label: family });
  group.append(...members.map((name) => new Option(name, name)));
  processor.append(group);
}
const wanted = new URLSearchParams(location.search).get("on");
processor.value = Object.values(FAMILIES).flat().includes(wanted) ? wanted : "";
applyFilter();

processor.addEventListener("change", () => {
  history.replaceState(null, "", withChoice(location.href));
  applyFilter();
  showResults();
});
search.addEventListener("input", showResults);
document.addEventListener("click", (event) => {
  results.hidden = !search.value.trim() || !event.target.closest(".tools");
});
document.addEventListener("keydown", (event) => {
  const stops = [search, ...results.querySelectorAll("a")];
  const at = stops.indexOf(document.activeElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "/" && at !== 0) {
    event.preventDefault();
    search.focus();
  } else if (step && at >= 0) {
    event.preventDefault();
    stops[at + step]?.focus();
  } else if (event.key === "Enter" && at === 0) {
    stops[1]?.click();
  } else if (event.key === "Escape") {
    search.value = "";
    showResults();
  }
});
