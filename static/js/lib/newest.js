/** @import { ApiError } from "./api.js" */

const AT_ONCE = 2; // one slow answer does not hold up the next, and a slow server is not flooded

/**
 * Asks questions as fast as they come, and never reports an answer after a newer one.
 * @template Question, Answer
 */
export class Newest {
  #asked = 0;
  #reported = 0;
  #underWay = 0;
  /** @type {Question | null} */
  #waiting = null;

  /**
   * @param {(question: Question) => Promise<Answer>} send
   * @param {(question: Question, answer: Answer) => void} onAnswer
   * @param {(error: ApiError) => void} onError called only for the latest question
   */
  constructor(send, onAnswer, onError) {
    this.send = send;
    this.onAnswer = onAnswer;
    this.onError = onError;
  }

  /** Is the latest question still open? */
  get busy() {
    return this.#reported < this.#asked;
  }

  /** @param {Question} question */
  ask(question) {
    this.#asked += 1;
    this.#waiting = question;
    this.#sendWaiting();
  }

  #sendWaiting() {
    const question = this.#waiting;
    if (question === null || this.#underWay >= AT_ONCE) return;
    const turn = this.#asked;
    this.#waiting = null;
    this.#underWay += 1;
    this.send(question).then(
      (answer) => this.#finish(turn, turn > this.#reported, () => this.onAnswer(question, answer)),
      (error) => this.#finish(turn, turn === this.#asked, () => this.onError(error)),
    );
  }

  /** @param {number} turn @param {boolean} wanted @param {() => void} report */
  #finish(turn, wanted, report) {
    this.#underWay -= 1;
    this.#sendWaiting();
    if (!wanted) return;
    this.#reported = turn;
    report();
  }
}
