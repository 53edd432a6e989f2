// A hidden tab gets no frames, and may be ended at any time. So the frame that is due is played as it is hidden.

/**
 * Call it before the program starts.
 * @param {() => void} before
 * @param {() => void} after
 */
export function playALastFrameWhenHidden(before, after) {
  /** @type {Map<number, FrameRequestCallback>} */
  const due = new Map();
  const request = requestAnimationFrame.bind(window);
  const cancel = cancelAnimationFrame.bind(window);
  window.requestAnimationFrame = (play) => {
    const id = request((time) => {
      due.delete(id);
      play(time);
    });
    due.set(id, play);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    due.delete(id);
    cancel(id);
  };
  const hide = () => {
    before();
    for (const [id, play] of [...due]) {
      cancelAnimationFrame(id);
      play(performance.now());
    }
    after();
  };
  document.addEventListener("visibilitychange", () => document.hidden && hide());
  addEventListener("pagehide", hide);
}
