// The filter by mix. Rows that name no mix, such as a crash at the start, always show.
for (const button of document.querySelectorAll(".filter button")) {
  button.addEventListener("click", () => {
    const mix = Number(button.dataset.mix ?? -1);
    for (const other of button.parentNode.children) {
      other.setAttribute("aria-pressed", other === button);
    }
    for (const row of document.querySelectorAll("[data-mixes]")) {
      const names = JSON.parse(row.dataset.mixes);
      row.hidden = mix >= 0 && names.length > 0 && !names.includes(mixNames[mix]);
    }
    document.dispatchEvent(new CustomEvent("mixchosen", { detail: mix }));
  });
}
