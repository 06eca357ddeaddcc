// Synthesised sounds.

export class Sound {
  /** @type {AudioContext | undefined} */
  #context;

  /** A stone on wood: a bright tick over the board's short, low knock. */
  stone() {
    const detune = 0.95 + Math.random() / 10;
    this.#note(2300 * detune, 0, 0.025, 0.16);
    this.#note(940 * detune, 0, 0.05, 0.22);
    this.#note(310 * detune, 0, 0.09, 0.25);
  }

  /** @param {boolean} isWin a rising chord for a win, two falling notes for a draw */
  end(isWin) {
    const pitches = isWin ? [523.25, 659.25, 783.99, 1046.5] : [587.33, 440];
    pitches.forEach((pitch, i) => this.#note(pitch, 0.15 + i * 0.11, 0.9, 0.12));
  }

  /**
   * @param {number} hertz
   * @param {number} delay in seconds
   * @param {number} length in seconds
   * @param {number} volume 0 to 1
   */
  #note(hertz, delay, length, volume) {
    // Before a first click or key the browser would hold the notes back, then play them all at once.
    if (navigator.userActivation?.hasBeenActive === false) return;
    const context = (this.#context ??= new AudioContext());
    if (context.state === "suspended") context.resume();
    const start = context.currentTime + delay;
    const tone = new OscillatorNode(context, { frequency: hertz });
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.002);
    envelope.gain.exponentialRampToValueAtTime(0.0001, start + length);
    tone.connect(envelope).connect(context.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}
