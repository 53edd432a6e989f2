// Plays the program's sounds. A browser allows that only after a click or a key.

const SAMPLE_RATE = 44100;
const MOST_VOICES = 24;

export class Speaker {
  /** @type {AudioBuffer[]} */
  #sounds = [];
  /** @type {AudioNode | undefined} */
  #output;
  #voices = 0;

  constructor() {
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, () => this.#wake(), { capture: true });
    }
  }

  #wake() {
    if (!this.#output) {
      const context = new AudioContext();
      // A battle would clip without it.
      this.#output = new DynamicsCompressorNode(context, { threshold: -6 });
      this.#output.connect(context.destination);
    }
    /** @type {AudioContext} */ (this.#output.context).resume();
  }

  /**
   * @param {number} number
   * @param {Float32Array<ArrayBuffer>} samples
   */
  load(number, samples) {
    this.#sounds[number] = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    this.#sounds[number].copyToChannel(samples, 0);
  }

  /**
   * @param {number} number
   * @param {number} left
   * @param {number} right
   */
  play(number, left, right) {
    const context = this.#output?.context;
    if (!this.#output || context?.state !== "running" || this.#voices >= MOST_VOICES) return;
    const voice = new AudioBufferSourceNode(context, { buffer: this.#sounds[number] });
    const stereo = new ChannelMergerNode(context, { numberOfInputs: 2 });
    [left, right].forEach((gain, channel) => voice.connect(new GainNode(context, { gain })).connect(stereo, 0, channel));
    stereo.connect(this.#output);
    this.#voices++;
    voice.onended = () => {
      this.#voices--;
      stereo.disconnect();
    };
    voice.start();
  }
}
