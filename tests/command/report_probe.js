"use strict";
// Appended to a report, it writes what the browser made of the page into an element named `probe`.
addEventListener("load", () =>
  setTimeout(() => {
    /** @param {string} selector */
    const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
    /** Opaque pixels that are not grey are those of a series.
     * @param {HTMLCanvasElement} canvas */
    const coloured = (canvas) => {
      const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      let count = 0;
      for (let at = 0; at < pixels.length; at += 4) {
        if (pixels[at + 3] === 255 && Math.abs(pixels[at] - pixels[at + 2]) > 40 && pixels[at + 2] > 40) count += 1;
      }
      return count;
    };
    const probe = document.body.appendChild(document.createElement("output"));
    probe.id = "probe";
    probe.textContent = encodeURIComponent(
      JSON.stringify({
        coloured: [...document.querySelectorAll("canvas")].map(coloured),
        requests: performance.getEntriesByType("resource").map((entry) => entry.name),
        verdict: texts("h1")[0],
        boxes: texts(".box > b"),
        queues: texts(".queue > b"),
        legend: texts(".u-label"),
        ranked: texts("ol code"),
        links: (document.querySelector("path")?.getAttribute("d") ?? "").split("C").length - 1,
        scripts: document.scripts.length,
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
      })
    );
  })
);
