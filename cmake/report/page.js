"use strict";

/** @typedef {{label: string, colour: number, dashed: boolean, lag_s: (number | null)[]}} Series */
/** @typedef {{from_s: number, to_s: number, label: string}} Band */
/** @typedef {{stacked: boolean, dated: boolean, times_s: number[], series: Series[], bands: Band[]}} Chart */
/** @typedef {{seconds: number, symbol: string}} Unit */

/** @param {string} name */
const styled = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();

/** @param {number} most @returns {Unit} */
function unitFor(most) {
  if (most >= 7200) return { seconds: 3600, symbol: "h" };
  return most >= 1 || most === 0 ? { seconds: 1, symbol: "s" } : { seconds: 0.001, symbol: "ms" };
}

/** @param {number} seconds @param {Unit} unit */
const spanText = (seconds, unit = unitFor(Math.abs(seconds))) =>
  `${Number((seconds / unit.seconds).toPrecision(4))} ${unit.symbol}`;

/** @param {(number | null)[]} values */
const highest = (values) => Math.max(...values.map((value) => value ?? -Infinity));

/** Shades the bands, or writes their labels.
 * @param {uPlot} plot @param {Band[]} bands @param {Unit} unit @param {boolean} labels */
function drawBands(plot, bands, unit, labels) {
  const { ctx, bbox } = plot;
  const pixel = devicePixelRatio;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, 0, bbox.width, bbox.top + bbox.height);
  ctx.clip();
  ctx.fillStyle = styled(labels ? "--unknown" : "--band");
  ctx.font = `600 ${11 * pixel}px ${styled("--sans")}`;
  ctx.textAlign = "left";
  ctx.textBaseline = "top";
  bands.forEach((band, index) => {
    const [from, to] = [band.from_s, band.to_s].map((time) => plot.valToPos(time / unit.seconds, "x", true));
    if (!labels) return ctx.fillRect(from, bbox.top, Math.max(to - from, 2 * pixel), bbox.height);
    if (to < bbox.left || from > bbox.left + bbox.width || bands.length > 9) return;
    const last = bbox.left + bbox.width - ctx.measureText(band.label).width;
    const left = Math.max(bbox.left, Math.min(from, last - 8 * pixel)) + 4 * pixel;
    ctx.fillText(band.label, left, bbox.top + (4 + 14 * (index % 3)) * pixel);
  });
  ctx.restore();
}

/** @param {HTMLElement} holder @param {Chart} chart */
function drawChart(holder, chart) {
  const sums = chart.times_s.map(() => 0);
  const lines = chart.series.map((series) => ({
    ...series,
    drawn: chart.stacked ? series.lag_s.map((lag, at) => (sums[at] += lag ?? 0)) : series.lag_s,
  }));
  if (chart.stacked) lines.reverse(); // each area is painted over the taller one
  const lag = unitFor(highest(lines.map((line) => highest(line.drawn))));
  const time = unitFor(chart.dated ? 1 : highest(chart.times_s));
  /** @param {Unit | null} unit @returns {uPlot.Axis} */
  const axis = (unit) => ({
    stroke: () => styled("--soft"),
    font: `12px ${styled("--sans")}`,
    grid: { stroke: () => styled("--line"), width: 1 },
    ticks: { show: false },
    space: unit === lag ? 40 : 80,
    size: unit === lag ? 62 : unit ? 30 : 46,
    values: unit
      ? (_, ticks) => ticks.map((tick) => spanText(tick * unit.seconds, unit))
      : [[86400, "{MMM} {D}", "\n{YYYY}"], [60, "{HH}:{mm}", "\n{MMM} {D}", null, "\n{MMM} {D}"], [0, "{HH}:{mm}:{ss}"]],
  });
  const size = () => ({ width: holder.clientWidth, height: 250 });

  /** @type {uPlot.Options} */
  const options = {
    ...size(),
    class: chart.stacked ? "stacked" : "lines",
    pxAlign: false,
    tzDate: (seconds) => uPlot.tzDate(new Date(1000 * seconds), "Etc/UTC"), // as the host's clock showed it
    padding: [8, 24, 0, 0],
    cursor: { y: false },
    legend: { markers: { width: 0, fill: (_, index) => `var(--colour-${lines[index - 1].colour})` } },
    scales: { x: { time: chart.dated }, y: { range: (_, low, high) => [Math.min(0, low), 1.25 * high || 1] } },
    axes: [axis(chart.dated ? null : time), axis(lag)],
    series: [
      { label: "At", value: chart.dated ? "{YYYY}-{MM}-{DD} {HH}:{mm}:{ss}" : (_, at) => spanText((at ?? 0) * time.seconds) },
      ...lines.map((line) => {
        const colour = () => styled(`--colour-${line.colour}`);
        /** @type {uPlot.Series} */
        const series = {
          label: line.label,
          stroke: colour,
          fill: chart.stacked ? colour : undefined,
          width: chart.stacked ? 0 : line === lines[0] ? 2.5 : 1.5,
          dash: line.dashed ? [6 * devicePixelRatio, 4 * devicePixelRatio] : undefined,
          spanGaps: true,
          points: { show: !chart.stacked && !line.dashed && line.lag_s.filter((each) => each !== null).length < 40 },
          value: (_, __, ___, at) => {
            const seconds = at === null ? highest(line.lag_s) : line.lag_s[at];
            return seconds === null ? "none" : (at === null ? "peak " : "") + spanText(seconds);
          },
        };
        return series;
      }),
    ],
    hooks: {
      drawClear: [(plot) => drawBands(plot, chart.bands, time, false)],
      draw: [(plot) => drawBands(plot, chart.bands, time, true)],
    },
  };
  const times = chart.times_s.map((at) => at / time.seconds);
  const plot = new uPlot(options, [times, ...lines.map((line) => line.drawn.map((y) => y && y / lag.seconds))], holder);
  new ResizeObserver(() => plot.setSize(size())).observe(holder);
}

/** Links run to the right on a wide screen, and down on a narrow one.
 * @param {HTMLElement} topology */
function drawLinks(topology) {
  const boxes = [...topology.querySelectorAll("div")];
  const paths = ["", ""];
  for (const to of boxes) {
    for (const index of to.dataset.from?.match(/\d+/g) ?? []) {
      const from = boxes[Number(index)];
      const down = to.offsetLeft < from.offsetLeft + from.offsetWidth || matchMedia("(max-width: 720px)").matches;
      /** A point on the near or the far edge, moved along the flow and across it.
       * @param {HTMLElement} box @param {number} edge @param {number} along */
      const point = (box, edge, along, across = 0) =>
        down
          ? [box.offsetLeft + box.offsetWidth / 2 + across, box.offsetTop + edge * box.offsetHeight + along]
          : [box.offsetLeft + edge * box.offsetWidth + along, box.offsetTop + box.offsetHeight / 2 + across];
      const tip = point(to, 0, -2);
      paths[Number(to.classList.contains("guessed"))] +=
        `M${point(from, 1, 0)}C${point(from, 1, 16)} ${point(to, 0, -24)} ${point(to, 0, -8)}L${tip}`;
      paths[0] += `M${point(to, 0, -7, -4)}L${tip}L${point(to, 0, -7, 4)}`;
    }
  }
  topology.querySelectorAll("path").forEach((path, index) => path.setAttribute("d", paths[index]));
}

/** @type {Chart[]} */
const charts = JSON.parse(document.getElementById("data")?.textContent ?? "[]");
/** @type {NodeListOf<HTMLElement>} */
const holders = document.querySelectorAll(".chart");
holders.forEach((holder, index) => drawChart(holder, charts[index]));

/** @type {HTMLElement | null} */
const topology = document.querySelector(".topology");
if (topology) {
  drawLinks(topology);
  new ResizeObserver(() => drawLinks(topology)).observe(topology);
}
