for (const box of document.querySelectorAll(".wrong-tasks")) {
  const [words, step] = box.querySelectorAll("input, select");
  const tasks = [...box.querySelectorAll("article")];
  box.addEventListener("input", () => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    for (const task of tasks) {
      const text = task.textContent.toLowerCase();
      const inStep = !step.value || task.dataset.phase === step.value;
      task.hidden = !inStep || !wanted.every((word) => text.includes(word));
    }
    box.querySelector("output").value = `${tasks.filter((task) => !task.hidden).length} shown`;
  });
}
