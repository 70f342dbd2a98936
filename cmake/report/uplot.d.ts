// The part of uPlot's interface that page.js uses.
declare class uPlot {
  constructor(options: uPlot.Options, data: [number[], ...(number | null)[][]], target: HTMLElement);
  readonly ctx: CanvasRenderingContext2D;
  readonly bbox: { left: number; top: number; width: number; height: number };
  valToPos(value: number, scale: string, inCanvasPixels: boolean): number;
  setSize(size: { width: number; height: number }): void;
  static tzDate(date: Date, zone: string): Date;
}

declare namespace uPlot {
  type Paint = () => string;

  interface Axis {
    stroke: Paint;
    font: string;
    grid: { stroke: Paint; width: number };
    ticks: { show: boolean };
    space: number;
    size: number;
    values: ((plot: uPlot, ticks: number[]) => string[]) | (number | string | null)[][];
  }

  interface Series {
    label: string;
    value: string | ((plot: uPlot, value: number | null, series: number, index: number | null) => string);
    stroke?: Paint;
    fill?: Paint;
    width?: number;
    dash?: number[];
    spanGaps?: boolean;
    points?: { show: boolean };
  }

  interface Options {
    width: number;
    height: number;
    class: string;
    pxAlign: boolean;
    tzDate: (seconds: number) => Date;
    padding: [number, number, number, number];
    cursor: { y: boolean };
    legend: { markers: { width: number; fill: (plot: uPlot, series: number) => string } };
    scales: { x: { time: boolean }; y: { range: (plot: uPlot, low: number, high: number) => [number, number] } };
    axes: Axis[];
    series: Series[];
    hooks: Record<"drawClear" | "draw", ((plot: uPlot) => void)[]>;
  }
}
