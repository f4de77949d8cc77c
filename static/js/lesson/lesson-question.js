/**
 * A question from templates/lesson_blocks.html. A plain one explains itself once answered;
 * a "predict, then look" waits until the learner has looked.
 */
class LessonQuestion extends HTMLElement {
  connectedCallback() {
    const choices = [...this.querySelectorAll("button")];
    const look = this.querySelector("a.look");
    for (const choice of choices) {
      choice.addEventListener("click", () => {
        for (const other of choices) other.ariaPressed = String(other === choice);
        this.dataset.verdict = choice.hasAttribute("data-right") ? "right" : "wrong";
        if (!look) this.#explain();
      });
    }
    look?.addEventListener("click", () => this.#explain());
  }

  #explain() {
    this.classList.add("explained");
  }
}

customElements.define("lesson-question", LessonQuestion);
