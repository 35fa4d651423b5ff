const byId = (id) => document.getElementById(id);
const folds = [...document.querySelectorAll("details")];
const setAll = (open) => folds.forEach((fold) => (fold.open = open));

document.querySelector("nav").hidden = false;
byId("unfold").onclick = () => setAll(true);
byId("fold").onclick = () => setAll(false);
byId("print").onclick = () => print();
byId("formal").onchange = () =>
  document.body.classList.toggle("zl-informal", !byId("formal").checked);
byId("formal").onchange();

// Paper cannot unfold.
let wasOpen = [];
addEventListener("beforeprint", () => {
  wasOpen = folds.map((fold) => fold.open);
  setAll(true);
});
addEventListener("afterprint", () => folds.forEach((fold, n) => (fold.open = wasOpen[n])));

// "see above" may point into a folded branch.
addEventListener("click", (event) => {
  const link = event.target.closest("a");
  for (let at = link && byId(link.hash.slice(1)); at; at = at.parentElement) {
    if (at.tagName === "DETAILS") at.open = true;
  }
});
